/* OpenMP twin of ../regtile.cu: same input and check, loops as written for a CPU. */
#include "../regtile.h"

/* PATCH rows of C at a time, so that each row of B is read once for all of them. */
static void regtile(const float *restrict a, const float *restrict b, float *restrict c)
{
#pragma omp parallel for
    for (int top = 0; top < ROWS; top += PATCH) {
        float *rows = c + top * COLUMNS;
        memset(rows, 0, PATCH * COLUMNS * sizeof(float));
        for (int t = 0; t < INNER; t += 2) {
            float first[PATCH], second[PATCH];
            for (int i = 0; i < PATCH; i++)
                first[i] = a[(top + i) * INNER + t], second[i] = a[(top + i) * INNER + t + 1];
#pragma omp simd
            for (int j = 0; j < COLUMNS; j++) {
                float upper = b[t * COLUMNS + j], lower = b[(t + 1) * COLUMNS + j];
                for (int i = 0; i < PATCH; i++)
                    rows[i * COLUMNS + j] =
                        rows[i * COLUMNS + j] + first[i] * upper + second[i] * lower;
            }
        }
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(c, 0xff, BYTES), regtile(a, b, c));
    return report("regtile", ms, result_ok());
}
