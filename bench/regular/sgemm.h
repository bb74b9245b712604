/* The input and the check that sgemm.cu shares with its twins. */
#include "../bench.h"

#define TILE 16
#define N 768
#define BYTES (N * N * sizeof(float))

static float *a, *b, *c;

static void make_input(void)
{
    a = NEW(float, (N * N)), b = NEW(float, (N * N)), c = NEW(float, (N * N));
    for (int i = 0; i < N * N; i++)
        a[i] = rndf(-1, 1), b[i] = rndf(-1, 1);
}

static int result_ok(void)
{
    for (int i = 0; i < N * N; i += 61) {
        double want = 0;
        for (int k = 0; k < N; k++)
            want += (double)a[i / N * N + k] * b[k * N + i % N];
        if (!within(c[i], want, 1e-3))
            return 0;
    }
    return 1;
}
