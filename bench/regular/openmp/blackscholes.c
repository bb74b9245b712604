/* OpenMP twin of ../blackscholes.cu: same input and check, loops as written for a CPU. */
#include "../blackscholes.h"

/* Abramowitz and Stegun, formula 26.2.17. */
static inline float normal_cdf(float d)
{
    float t = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float poly =
        t * (0.31938153f +
             t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * poly;
    return d > 0.0f ? 1.0f - tail : tail;
}

static void blackscholes(const float *spot, const float *strike, const float *years, float *call,
                         float *put, float r, float v, int n)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        float s = spot[i], k = strike[i], t = years[i];
        float spread = v * sqrtf(t);
        float d1 = (logf(s / k) + (r + 0.5f * v * v) * t) / spread;
        float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
        float now = k * expf(-r * t);
        call[i] = s * n1 - now * n2;
        put[i] = now * (1.0f - n2) - s * (1.0f - n1);
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, (memset(call, 0xff, BYTES), memset(put, 0xff, BYTES)),
              blackscholes(spot, strike, years, call, put, RATE, VOLATILITY, N));
    return report("blackscholes", ms, result_ok());
}
