/* The input and the check that regtile.cu shares with its twins. */
#include "../bench.h"

#define TILE 64
#define DEPTH 16
#define PATCH 4
#define THREADS (TILE / PATCH * (TILE / PATCH))
#define ROWS 1024
#define COLUMNS 960
#define INNER 896
#define BYTES (ROWS * COLUMNS * sizeof(float))

static float *a, *b, *c;

static void make_input(void)
{
    a = NEW(float, (ROWS * INNER)), b = NEW(float, (INNER * COLUMNS)),
    c = NEW(float, (ROWS * COLUMNS));
    for (int i = 0; i < ROWS * INNER; i++)
        a[i] = rndf(-1, 1);
    for (int i = 0; i < INNER * COLUMNS; i++)
        b[i] = rndf(-1, 1);
}

static int result_ok(void)
{
    for (int i = 0; i < ROWS * COLUMNS; i += 101) {
        const float *row = a + i / COLUMNS * INNER, *column = b + i % COLUMNS;
        double want = 0;
        for (int k = 0; k < INNER; k++)
            want += (double)row[k] * column[k * COLUMNS];
        if (!within(c[i], want, 1e-3))
            return 0;
    }
    return 1;
}
