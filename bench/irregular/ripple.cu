/* Damped waves on a torus in 16-bit fixed point, one launch a step: wrapped indices. */
#include "ripple.h"

/* `next` holds the heights of the step before `now`. */
__global__ void ripple(const short *now, short *next, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    int left = (x + w - 1) % w, right = (x + 1) % w;
    int up = (y + h - 1) % h, down = (y + 1) % h;
    int neighbours = now[y * w + left] + now[y * w + right] + now[up * w + x] + now[down * w + x];
    int height = (neighbours >> 1) - next[y * w + x];
    next[y * w + x] = (short)(height - (height >> 7));
}

int main(void)
{
    double ms;
    make_input();
    short *d_u = device_array<short>(W * H), *d_v = device_array<short>(W * H);
    dim3 grid((W + 31) / 32, (H + 7) / 8), block(32, 8);
    BEST_OF_5(ms, (upload(d_u, first, BYTES), upload(d_v, first, BYTES)), {
        for (int step = 0; step < STEPS; step += 2) {
            ripple<<<grid, block>>>(d_u, d_v, W, H);
            ripple<<<grid, block>>>(d_v, d_u, W, H);
        }
        finish();
    });
    download(last, d_u, BYTES);
    return report("ripple", ms, result_ok());
}
