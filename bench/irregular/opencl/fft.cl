/* The kernels of ../fft.cu, line for line. */
#define LOG_POINTS 9
#define POINTS (1 << LOG_POINTS)

/* OpenCL C 1.2 has no bit reversal. */
uint reverse_bits(uint v)
{
    v = (v & 0x55555555) << 1 | (v >> 1 & 0x55555555);
    v = (v & 0x33333333) << 2 | (v >> 2 & 0x33333333);
    v = (v & 0x0f0f0f0f) << 4 | (v >> 4 & 0x0f0f0f0f);
    v = (v & 0x00ff00ff) << 8 | (v >> 8 & 0x00ff00ff);
    return v << 16 | v >> 16;
}

__kernel void fft(__global const float2 *in, __global float2 *out, __global const float2 *twiddles)
{
    __local float2 data[POINTS];
    int tid = get_local_id(0), base = get_group_id(0) * POINTS;
    for (int i = tid; i < POINTS; i += POINTS / 2)
        data[reverse_bits(i) >> (32 - LOG_POINTS)] = in[base + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stage = 0; stage < LOG_POINTS; stage++) {
        int span = 1 << stage, k = tid & (span - 1);
        int i = 2 * (tid - k) + k;
        float2 w = twiddles[k << (LOG_POINTS - 1 - stage)];
        float2 a = data[i], b = data[i + span];
        float2 t = (float2)(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
        data[i] = (float2)(a.x + t.x, a.y + t.y);
        data[i + span] = (float2)(a.x - t.x, a.y - t.y);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = tid; i < POINTS; i += POINTS / 2)
        out[base + i] = data[i];
}
