/* Heat diffusion with a 2-D 5-point stencil, 16x16 blocks, one launch a step. */
#include "stencil.h"

__global__ void stencil(const float *in, float *out, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < w - 1 && y > 0 && y < h - 1) {
        int i = y * w + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
    }
}

int main(void)
{
    double ms;
    make_input();
    float *d_u = device_array<float>(W * H), *d_v = device_array<float>(W * H, first);
    dim3 grid((W + 15) / 16, (H + 15) / 16), block(16, 16);
    BEST_OF_5(ms, upload(d_u, first, BYTES), {
        for (int step = 0; step < STEPS; step += 2) {
            stencil<<<grid, block>>>(d_u, d_v, W, H);
            stencil<<<grid, block>>>(d_v, d_u, W, H);
        }
        finish();
    });
    download(last, d_u, BYTES);
    return report("stencil", ms, result_ok());
}
