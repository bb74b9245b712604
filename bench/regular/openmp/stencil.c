/* OpenMP twin of ../stencil.cu: same input and check, loops as written for a CPU. */
#include "../stencil.h"

static void stencil(const float *in, float *out, int w, int h)
{
#pragma omp parallel for
    for (int y = 1; y < h - 1; y++) {
#pragma omp simd
        for (int x = 1; x < w - 1; x++) {
            int i = y * w + x;
            out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
        }
    }
}

int main(void)
{
    double ms;
    make_input();
    float *other = NEW(float, (W * H));
    memcpy(other, first, BYTES);
    BEST_OF_5(ms, memcpy(last, first, BYTES), {
        for (int step = 0; step < STEPS; step += 2) {
            stencil(last, other, W, H);
            stencil(other, last, W, H);
        }
    });
    return report("stencil", ms, result_ok());
}
