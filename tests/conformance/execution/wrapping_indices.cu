// A 32-bit index that wraps between neighbouring lanes of a warp is still extended lane by lane.
#include "../check.h"

// Lanes on one side of the wrap are switched off.
__global__ void shift(const u32 *in, u32 *out, u32 back, int high)
{
    u32 t = threadIdx.x;
    if (t >= back)
        out[t] = in[t - back];
    int near_the_top = (int)(t + high);
    if (near_the_top >= 0)
        out[64 + t] = (in - high)[near_the_top];
}

// Both sides are active, so the array spans more than 2^32 elements.
__global__ void straddle(char *bytes, u32 first)
{
    bytes[first + threadIdx.x] = (char)(1 + threadIdx.x);
}

int main()
{
    Dev<u32> in(table<u32>(64, mix)), out(128);
    shift<<<1, 64>>>(in, out, 3, INT32_MAX - 11);
    SAME(out.host(), table<u32>(128, [](int i) {
             if (i < 64)
                 return i >= 3 ? mix(i - 3) : 0;
             return i - 64 <= 11 ? mix(i - 64) : 0;
         }));

    char *bytes, low[24], high[8];
    CK(cudaMalloc(&bytes, (1ull << 32) + 64));
    straddle<<<1, 32>>>(bytes, FULL - 7);
    CK(cudaMemcpy(high, bytes + FULL - 7, sizeof high, cudaMemcpyDeviceToHost));
    CK(cudaMemcpy(low, bytes, sizeof low, cudaMemcpyDeviceToHost));
    for (int t = 0; t < 32; t++)
        EQ(t < 8 ? high[t] : low[t - 8], 1 + t);
    return done();
}
