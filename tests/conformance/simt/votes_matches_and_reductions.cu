// Ballot, match, reduce and the counting barriers, with full masks, partial masks and a partial
// last warp.
// flags: -arch=sm_80
#include "../check.h"

__device__ int value(int t)
{
    return (int)(mix(t) % 7) - 3;
}

__global__ void collectives()
{
    int t = threadIdx.x, lane = t % 32, first = t - lane, lanes = min(32, (int)blockDim.x - first),
        v = value(t);
    for (u32 pattern : {FULL, 0x8421f00du}) {
        u32 mask = pattern & FULL >> (32 - lanes), positive = 0, same = 0, bits = 0, umax = 0;
        int sum = 0, low = 99, all_same;
        if (!(mask >> lane & 1))
            continue;
        for (int l = 0; l < 32; l++)
            if (mask >> l & 1) {
                int x = value(first + l);
                positive |= (u32)(x > 0) << l, same |= (u32)(x == v) << l;
                sum += x, low = min(low, x), umax = max(umax, (u32)x), bits ^= mix(l);
            }
        EXPECT(__ballot_sync(mask, v > 0), positive);
        EXPECT(!!__any_sync(mask, v > 0), positive != 0);
        EXPECT(!!__all_sync(mask, v > 0), positive == mask);
        EXPECT(!!__all_sync(mask, 2), true);
        EXPECT(__match_any_sync(mask, v), same);
        EXPECT(__match_any_sync(mask, (u64)v << 32), same);
        EXPECT(__match_all_sync(mask, first, &all_same), mask);
        EXPECT(!!all_same, true);
        EXPECT(__match_all_sync(mask, lane, &all_same), 0);
        EXPECT(all_same, 0);
        EXPECT(__reduce_add_sync(mask, v), sum);
        EXPECT(__reduce_min_sync(mask, v), low);
        EXPECT(__reduce_max_sync(mask, (u32)v), umax);
        EXPECT(__reduce_xor_sync(mask, mix(lane)), bits);
    }
    for (int k = 1; k < 5; k++)
        EXPECT(__syncthreads_count(t % k ? 0 : 6), (blockDim.x + k - 1) / k);
    EXPECT(!!__syncthreads_and(t + 1), true);
    EXPECT(!!__syncthreads_and(t != blockDim.x - 1), false);
    EXPECT(!!__syncthreads_or(t == blockDim.x - 1), true);
    EXPECT(!!__syncthreads_or(t >= blockDim.x), false);
}

int main()
{
    for (int threads : {32, 77, 256})
        collectives<<<2, threads>>>();
    device_checks();
    return done();
}
