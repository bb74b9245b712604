// Shuffles honour widths, out-of-range lanes, 64-bit values and partial masks, even from different
// branches.
#include "../check.h"

__global__ void shuffles()
{
    int lane = threadIdx.x % 32, v = 100 + lane;
    for (int w = 1; w <= 32; w *= 2) {
        int base = lane & -w, pos = lane - base;
        for (int d : {0, 1, 3, 9, 31}) {
            EXPECT(__shfl_sync(FULL, v, lane + d, w), 100 + base + (pos + d) % w);
            EXPECT(__shfl_up_sync(FULL, v, d, w), pos >= d ? v - d : v);
            EXPECT(__shfl_down_sync(FULL, v, d, w), pos + d < w ? v + d : v);
            // xor may reach into an earlier group, but not into a later one
            EXPECT(__shfl_xor_sync(FULL, v, d, w), (lane ^ d) < base + w ? 100 + (lane ^ d) : v);
        }
    }
    EXPECT(__shfl_xor_sync(FULL, (u64)lane << 40 | lane, 5), (u64)(lane ^ 5) << 40 | (lane ^ 5));
    EXPECT(__shfl_sync(FULL, lane + 0x1p-40, 7) == 7 + 0x1p-40, true);
    if (lane % 3 == 0)
        EXPECT(__shfl_sync(0x49249249, v, 30 - lane), 130 - lane);
    u32 half = lane < 16 ? 0xffff : 0xffff0000; // two masks in one instruction
    EXPECT(__shfl_xor_sync(half, v, 15), 100 + (lane ^ 15));
}
// Both arms name the whole warp, so the two shuffles meet.
__global__ void across_branches(int *out)
{
    int lane = threadIdx.x;
    if (lane & 1)
        out[lane] = __shfl_xor_sync(FULL, lane * 10, 1);
    else
        out[lane] = 1000 + __shfl_xor_sync(FULL, lane * 7, 3);
}

int main()
{
    shuffles<<<2, 64>>>();
    device_checks();
    Dev<int> out(32);
    across_branches<<<1, 32>>>(out);
    SAME(out.host(),
         table<int>(32, [](int l) { return l & 1 ? (l ^ 1) * 7 : 1000 + (l ^ 3) * 10; }));
    return done();
}
