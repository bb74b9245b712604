/* The input and the check that reduce.cu shares with its twins. */
#include "../bench.h"

#define BLOCK 256
#define N 24000011
#define PASSES 4
#define GRID 1024

static float *in, total;

/* Multiples of 1/8 around zero: every order of summation gives the exact sum. */
static void make_input(void)
{
    in = NEW(float, N);
    for (int i = 0; i < N; i++)
        in[i] = (float)(2 * (int)(rnd() >> 28) - 15) * 0.125f;
}

static int result_ok(void)
{
    double want = 0;
    for (int i = 0; i < N; i++)
        want += in[i];
    return total == want;
}
