/* The input and the check that bitonic.cu shares with its twins. */
#include "../bench.h"

#define RUN 512
#define RUNS 2048
#define N (RUN * RUNS)
#define BYTES (N * sizeof(int))

static int *in, *out;

static void make_input(void)
{
    in = NEW(int, N), out = NEW(int, N);
    for (int i = 0; i < N; i++)
        in[i] = (int)(rnd() >> 1);
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int result_ok(void)
{
    for (int run = 0; run < RUNS; run++)
        qsort(in + run * RUN, RUN, sizeof(int), ascending);
    return !memcmp(out, in, BYTES);
}
