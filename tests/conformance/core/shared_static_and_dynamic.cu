// Static and dynamic shared memory do not overlap, extern arrays alias, and 64 KiB can be opted in
// to.
#include "../check.h"

extern __shared__ __align__(16) unsigned char raw[];
extern __shared__ u32 words[];

__device__ __noinline__ u32 *scratch()
{
    __shared__ u32 inner[70];
    return inner;
}

__global__ void fill(int n, u32 *out)
{
    __shared__ char odd[3];
    __shared__ double wide[70];
    int t = threadIdx.x, b = blockIdx.x;
    if (t < 3)
        odd[t] = t + b;
    wide[t] = t * 0.5;
    scratch()[t] = 1000 * b + t;
    for (int i = t; i < n; i += 70)
        words[i] = mix(i + b);
    __syncthreads();
    EXPECT((void *)raw == (void *)words, true);
    EXPECT((size_t)raw % 16, 0);
    u32 sum = odd[t % 3] + (u32)(2 * wide[69 - t]) + scratch()[(t + 1) % 70];
    for (int i = 69 - t; i < n; i += 70)
        sum += raw[4 * i + 2];
    out[b * 70 + t] = sum;
}

int main()
{
    CK(cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    for (int n : {1, 777, 16384, 5}) {
        Dev<u32> out(5 * 70);
        fill<<<5, 70, 4 * n>>>(n, out);
        SAME(out.host(), table<u32>(5 * 70, [&](int g) {
                 int b = g / 70, t = g % 70;
                 u32 sum = t % 3 + b + 69 - t + 1000 * b + (t + 1) % 70;
                 for (int i = 69 - t; i < n; i += 70)
                     sum += mix(i + b) >> 16 & 255;
                 return sum;
             }));
    }
    device_checks();
    return done();
}
