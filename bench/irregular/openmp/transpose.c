/* OpenMP twin of ../transpose.cu: same input and check, loops as written for a CPU. */
#include "../transpose.h"

static void transpose(const float *restrict in, float *restrict out, int w, int h)
{
#pragma omp parallel for
    for (int left = 0; left < w; left += TILE)
        for (int top = 0; top < h; top += TILE) {
            int right = lesser(left + TILE, w), bottom = lesser(top + TILE, h);
            for (int x = left; x < right; x++)
                for (int y = top; y < bottom; y++)
                    out[x * h + y] = in[y * w + x];
        }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, (memset(turned, 0xff, BYTES), memset(back, 0xff, BYTES)), {
        transpose(in, turned, W, H);
        transpose(turned, back, H, W);
    });
    return report("transpose", ms, result_ok());
}
