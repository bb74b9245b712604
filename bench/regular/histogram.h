/* The input and the check that histogram.cu shares with its twins. */
#include "../bench.h"

#define BINS 256
#define N 48000017
#define GRID 480

static unsigned char *data;
static unsigned int bins[BINS];

/* The mean of two random bytes: a triangular distribution. */
static void make_input(void)
{
    data = NEW(unsigned char, N);
    for (int i = 0; i < N; i++) {
        uint32_t r = rnd();
        data[i] = (unsigned char)(((r >> 24) + (r >> 16 & 255)) / 2);
    }
}

static int result_ok(void)
{
    unsigned int want[BINS] = {0};
    for (int i = 0; i < N; i++)
        want[data[i]]++;
    return !memcmp(bins, want, sizeof want);
}
