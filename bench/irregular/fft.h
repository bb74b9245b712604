/* The input and the check that fft.cu shares with its twins. */
#include "../bench.h"

#define LOG_POINTS 9
#define POINTS (1 << LOG_POINTS)
#define BATCH 8000
#define N (POINTS * BATCH)
#define BYTES (2 * N * sizeof(float))

static float *in, *out, twiddles[POINTS]; /* pairs of a real and an imaginary part */

static void make_input(void)
{
    in = NEW(float, 2 * N), out = NEW(float, 2 * N);
    for (int i = 0; i < 2 * N; i++)
        in[i] = rndf(-1, 1);
    for (int k = 0; k < POINTS / 2; k++) {
        twiddles[2 * k] = (float)cos(-2 * M_PI * k / POINTS);
        twiddles[2 * k + 1] = (float)sin(-2 * M_PI * k / POINTS);
    }
}

/* About one frequency of each signal, from the definition. */
static int result_ok(void)
{
    for (int i = 0; i < N; i += POINTS - 1) {
        const float *signal = in + 2 * (i - i % POINTS);
        double angle = -2 * M_PI * (i % POINTS) / POINTS, c = cos(angle), s = sin(angle);
        double re = 0, im = 0;
        for (int j = POINTS - 1; j >= 0; j--) {
            double turned = re * c - im * s;
            im = re * s + im * c + signal[2 * j + 1], re = turned + signal[2 * j];
        }
        if (!within(out[2 * i], re, 1e-3) || !within(out[2 * i + 1], im, 1e-3))
            return 0;
    }
    return 1;
}
