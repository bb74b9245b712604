/* OpenMP twin of ../mandelbrot.cu: same input and check, loops as written for a CPU. */
#include "../mandelbrot.h"

static void mandelbrot(int *image, int w, int h, float x0, float y0, float step, int limit)
{
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < h; y++) {
#pragma omp simd
        for (int x = 0; x < w; x++) {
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
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(image, 0xff, BYTES), mandelbrot(image, W, H, X0, Y0, STEP, LIMIT));
    return report("mandelbrot", ms, result_ok());
}
