/* OpenMP twin of ../blur.cu: same input and check, loops as written for a CPU. */
#include "../blur.h"

/* Only the columns at the edges clamp, so that the loop over the others is vectorised. */
static void blur(const unsigned char *restrict in, unsigned char *restrict out,
                 const int *restrict weights, int w, int h)
{
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        const unsigned char *rows[SIDE];
        for (int j = 0; j < SIDE; j++)
            rows[j] = in + clamped(y + j - RADIUS, 0, h - 1) * w;
        unsigned char *row = out + y * w;
        int end = w - RADIUS;
#pragma omp simd
        for (int x = RADIUS; x < end; x++) {
            int sum = 0;
#pragma GCC unroll 5
            for (int j = 0; j < SIDE; j++)
#pragma GCC unroll 5
                for (int i = 0; i < SIDE; i++)
                    sum += weights[j * SIDE + i] * rows[j][x + i - RADIUS];
            row[x] = (unsigned char)((sum + 128) >> 8);
        }
        for (int x = 0; x < RADIUS; x++) {
            row[x] = (unsigned char)blurred_pixel(x, y);
            row[end + x] = (unsigned char)blurred_pixel(end + x, y);
        }
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(out, 0xff, BYTES), blur(in, out, weights, W, H));
    return report("blur", ms, result_ok());
}
