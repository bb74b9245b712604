/* OpenMP twin of ../ripple.cu: same input and check, loops as written for a CPU. */
#include "../ripple.h"

static void ripple(const short *restrict now, short *restrict next, int w, int h)
{
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        const short *row = now + y * w;
        const short *up = now + (y + h - 1) % h * w, *down = now + (y + 1) % h * w;
        short *out = next + y * w;
        int end = w - 1;
        out[0] = next_height(row[end] + row[1] + up[0] + down[0], out[0]);
#pragma omp simd
        for (int x = 1; x < end; x++)
            out[x] = next_height(row[x - 1] + row[x + 1] + up[x] + down[x], out[x]);
        out[end] = next_height(row[end - 1] + row[0] + up[end] + down[end], out[end]);
    }
}

int main(void)
{
    double ms;
    make_input();
    short *other = NEW(short, (W * H));
    BEST_OF_5(ms, (memcpy(last, first, BYTES), memcpy(other, first, BYTES)), {
        for (int step = 0; step < STEPS; step += 2) {
            ripple(last, other, W, H);
            ripple(other, last, W, H);
        }
    });
    return report("ripple", ms, result_ok());
}
