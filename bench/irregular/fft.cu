/* Radix-2 FFT of one signal a block: bit-reversed and butterfly indices into shared memory. */
#include "fft.h"

__global__ void fft(const float2 *in, float2 *out, const float2 *twiddles)
{
    __shared__ float2 data[POINTS];
    int tid = threadIdx.x, base = blockIdx.x * POINTS;
    for (int i = tid; i < POINTS; i += POINTS / 2)
        data[__brev(i) >> (32 - LOG_POINTS)] = in[base + i];
    __syncthreads();

    for (int stage = 0; stage < LOG_POINTS; stage++) {
        int span = 1 << stage, k = tid & (span - 1);
        int i = 2 * (tid - k) + k;
        float2 w = twiddles[k << (LOG_POINTS - 1 - stage)];
        float2 a = data[i], b = data[i + span];
        float2 t = make_float2(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
        data[i] = make_float2(a.x + t.x, a.y + t.y);
        data[i + span] = make_float2(a.x - t.x, a.y - t.y);
        __syncthreads();
    }
    for (int i = tid; i < POINTS; i += POINTS / 2)
        out[base + i] = data[i];
}

int main(void)
{
    double ms;
    make_input();
    float2 *d_in = device_array<float2>(N, in), *d_out = device_array<float2>(N);
    float2 *d_twiddles = device_array<float2>(POINTS / 2, twiddles);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        fft<<<BATCH, POINTS / 2>>>(d_in, d_out, d_twiddles);
        finish();
    });
    download(out, d_out, BYTES);
    return report("fft", ms, result_ok());
}
