/* European call and put prices, one thread an option. */
#include "blackscholes.h"

/* Abramowitz and Stegun, formula 26.2.17. */
__device__ float normal_cdf(float d)
{
    float t = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float poly =
        t * (0.31938153f +
             t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * poly;
    return d > 0.0f ? 1.0f - tail : tail;
}

__global__ void blackscholes(const float *spot, const float *strike, const float *years,
                             float *call, float *put, float r, float v, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = v * sqrtf(t);
    float d1 = (logf(s / k) + (r + 0.5f * v * v) * t) / spread;
    float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
    float now = k * expf(-r * t);
    call[i] = s * n1 - now * n2;
    put[i] = now * (1.0f - n2) - s * (1.0f - n1);
}

int main(void)
{
    double ms;
    make_input();
    float *d_spot = device_array<float>(N, spot), *d_strike = device_array<float>(N, strike);
    float *d_years = device_array<float>(N, years);
    float *d_call = device_array<float>(N), *d_put = device_array<float>(N);
    BEST_OF_5(ms, (spoil(d_call, BYTES), spoil(d_put, BYTES)), {
        blackscholes<<<(N + 127) / 128, 128>>>(d_spot, d_strike, d_years, d_call, d_put, RATE,
                                               VOLATILITY, N);
        finish();
    });
    download(call, d_call, BYTES);
    download(put, d_put, BYTES);
    return report("blackscholes", ms, result_ok());
}
