/* Sum of an array: a grid-stride loop, then a tree in shared memory. */
#include "reduce.h"

__global__ void reduce(const float *in, float *out, int n)
{
    __shared__ float partial[BLOCK];
    int tid = threadIdx.x;

    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + tid; i < n; i += blockDim.x * gridDim.x)
        sum += in[i];
    partial[tid] = sum;
    __syncthreads();

    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s)
            partial[tid] += partial[tid + s];
        __syncthreads();
    }
    if (tid == 0)
        out[blockIdx.x] = partial[0];
}

int main(void)
{
    double ms;
    make_input();
    float *d_in = device_array<float>(N, in);
    float *d_sums = device_array<float>(GRID), *d_total = device_array<float>(1);
    BEST_OF_5(ms, (spoil(d_sums, GRID * sizeof(float)), spoil(d_total, sizeof(float))), {
        for (int pass = 0; pass < PASSES; pass++) {
            reduce<<<GRID, BLOCK>>>(d_in, d_sums, N);
            reduce<<<1, BLOCK>>>(d_sums, d_total, GRID);
        }
        finish();
    });
    download(&total, d_total, sizeof(float));
    return report("reduce", ms, result_ok());
}
