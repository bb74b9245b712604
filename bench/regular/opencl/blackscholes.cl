/* The kernels of ../blackscholes.cu, line for line. */
/* Abramowitz and Stegun, formula 26.2.17. */
float normal_cdf(float d)
{
    float t = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float poly =
        t * (0.31938153f +
             t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * poly;
    return d > 0.0f ? 1.0f - tail : tail;
}

__kernel void blackscholes(__global const float *spot, __global const float *strike,
                           __global const float *years, __global float *call, __global float *put,
                           float r, float v, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = v * sqrt(t);
    float d1 = (log(s / k) + (r + 0.5f * v * v) * t) / spread;
    float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
    float now = k * exp(-r * t);
    call[i] = s * n1 - now * n2;
    put[i] = now * (1.0f - n2) - s * (1.0f - n1);
}
