/* The input and the check that triad.cu shares with its twins. */
#include "../bench.h"

#define N 16000037
#define BYTES (N * sizeof(float))
#define PASSES 2
#define SCALE 3.0f

static float *a, *b, *c;

static void make_input(void)
{
    a = NEW(float, N), b = NEW(float, N), c = NEW(float, N);
    for (int i = 0; i < N; i++)
        b[i] = rndf(0, 1), c[i] = rndf(0, 1);
}

static int result_ok(void)
{
    for (int i = 0; i < N; i++)
        if (!within(a[i], b[i] + SCALE * c[i], 1e-5))
            return 0;
    return 1;
}
