/* The input and the check that scan.cu shares with its twins. */
#include "../bench.h"

#define BLOCK 256
#define CHUNK (2 * BLOCK)
#define N 20000003
#define BYTES (N * sizeof(int))
#define CHUNKS(n) (((n) + CHUNK - 1) / CHUNK)
#define LEVELS 3 /* of sums of chunks, until one chunk holds them all */

static int *in, *out;

static void make_input(void)
{
    in = NEW(int, N), out = NEW(int, N);
    for (int i = 0; i < N; i++)
        in[i] = (int)(rnd() >> 26);
}

static int result_ok(void)
{
    for (int i = 0, sum = 0; i < N; sum += in[i++])
        if (out[i] != sum)
            return 0;
    return 1;
}
