/* A 5x5 filter over an 8-bit image, with indices clamped at the edges. */
#include "blur.h"

__global__ void blur(const unsigned char *in, unsigned char *out, const int *weights, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int sx = min(max(x + dx, 0), w - 1);
            int sy = min(max(y + dy, 0), h - 1);
            sum += weights[(dy + RADIUS) * SIDE + dx + RADIUS] * in[sy * w + sx];
        }
    }
    out[y * w + x] = (unsigned char)((sum + 128) >> 8);
}

int main(void)
{
    double ms;
    make_input();
    unsigned char *d_in = device_array<unsigned char>(W * H, in);
    unsigned char *d_out = device_array<unsigned char>(W * H);
    int *d_weights = device_array<int>(SIDE * SIDE, weights);
    dim3 grid((W + 15) / 16, (H + 15) / 16), block(16, 16);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        blur<<<grid, block>>>(d_in, d_out, d_weights, W, H);
        finish();
    });
    download(out, d_out, BYTES);
    return report("blur", ms, result_ok());
}
