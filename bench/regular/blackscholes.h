/* The input and the check that blackscholes.cu shares with its twins. */
#include "../bench.h"

#define N 6000011
#define BYTES (N * sizeof(float))
#define RATE 0.02f
#define VOLATILITY 0.30f

static float *spot, *strike, *years, *call, *put;

static void make_input(void)
{
    spot = NEW(float, N), strike = NEW(float, N), years = NEW(float, N);
    call = NEW(float, N), put = NEW(float, N);
    for (int i = 0; i < N; i++)
        spot[i] = rndf(10, 50), strike[i] = rndf(10, 50), years[i] = rndf(0.25f, 5);
}

static int result_ok(void)
{
    for (int i = N - 1; i >= 0; i -= 37) {
        double s = spot[i], k = strike[i], t = years[i], r = RATE, v = VOLATILITY;
        double d1 = (log(s / k) + (r + 0.5 * v * v) * t) / (v * sqrt(t)), d2 = d1 - v * sqrt(t);
        double now = k * exp(-r * t);
        double want = 0.5 * (s * erfc(-d1 / sqrt(2.0)) - now * erfc(-d2 / sqrt(2.0)));
        if (!within(call[i], want, 1e-4) || !within(put[i], want - s + now, 1e-4))
            return 0;
    }
    return 1;
}
