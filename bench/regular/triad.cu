/* STREAM triad, one thread an element. */
#include "triad.h"

__global__ void triad(float *a, const float *b, const float *c, float scale, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + scale * c[i];
}

int main(void)
{
    double ms;
    make_input();
    float *d_a = device_array<float>(N);
    float *d_b = device_array<float>(N, b), *d_c = device_array<float>(N, c);
    BEST_OF_5(ms, spoil(d_a, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            triad<<<(N + 255) / 256, 256>>>(d_a, d_b, d_c, SCALE, N);
        finish();
    });
    download(a, d_a, BYTES);
    return report("triad", ms, result_ok());
}
