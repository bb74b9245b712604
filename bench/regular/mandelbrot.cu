/* Escape-time Mandelbrot set: a loop whose trip count differs from thread to thread. */
#include "mandelbrot.h"

__global__ void mandelbrot(int *image, int w, int h, float x0, float y0, float step, int limit)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    float cr = x0 + x * step, ci = y0 + y * step;
    float zr = 0.0f, zi = 0.0f;
    int n = 0;
    while (n < limit && zr * zr + zi * zi <= 4.0f) {
        float t = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = t;
        n++;
    }
    image[y * w + x] = n;
}

int main(void)
{
    double ms;
    make_input();
    int *d_image = device_array<int>(W * H);
    dim3 grid((W + 15) / 16, (H + 15) / 16), block(16, 16);
    BEST_OF_5(ms, spoil(d_image, BYTES), {
        mandelbrot<<<grid, block>>>(d_image, W, H, X0, Y0, STEP, LIMIT);
        finish();
    });
    download(image, d_image, BYTES);
    return report("mandelbrot", ms, result_ok());
}
