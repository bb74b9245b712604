/* The measure and the check that idle.cu shares with its twin. */
#include "../bench.h"

#include <unistd.h>

#define BLOCK 256
#define N (1 << 22) /* enough to wake every worker */
#define BYTES (N * sizeof(int))

static int numbers[N];

static double busy_ms_in_a_second(void)
{
    clock_t before = clock();
    sleep(1);
    return (double)(clock() - before) * 1e3 / CLOCKS_PER_SEC;
}

static int result_ok(void)
{
    for (int i = 0; i < N; i++)
        if (numbers[i] != i)
            return 0;
    return 1;
}
