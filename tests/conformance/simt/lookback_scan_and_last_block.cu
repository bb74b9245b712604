// A single-pass scan by decoupled look-back; the last block to finish sees every block's fenced
// result.
#include "../check.h"

const int TILES = 120, TILE = 64;
const u64 PARTIAL = 1ull << 32, COMPLETE = 2ull << 32;
__device__ u32 next_tile, finished;

__global__ void scan(u64 *status, u32 *out, volatile u32 *ends, u32 *sum_of_ends)
{
    __shared__ u32 s[TILE], tile, before;
    int t = threadIdx.x;
    if (t == 0)
        tile = atomicInc(&next_tile, TILES - 1); // a tile only waits for tiles that have started
    __syncthreads();
    s[t] = mix(tile * TILE + t) % 100;
    for (int d = 1; d < TILE; d *= 2) {
        __syncthreads();
        u32 add = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += add;
    }
    if (t == TILE - 1) {
        atomicExch(status + tile, PARTIAL | s[t]);
        u32 sum = 0;
        for (int k = (int)tile - 1, spins = 0; k >= 0 && spins < SPIN_LIMIT; spins++) {
            u64 word = atomicAdd(status + k, 0);
            sum += (u32)word;
            if (word & COMPLETE)
                break;
            if (word & PARTIAL)
                k--;
        }
        atomicExch(status + tile, COMPLETE | (sum + s[t]));
        before = sum;
    }
    __syncthreads();
    out[tile * TILE + t] = before + s[t];
    if (t != TILE - 1)
        return;
    ends[tile] = before + s[t];
    __threadfence();
    if (atomicInc(&finished, TILES - 1) == TILES - 1) {
        __threadfence();
        for (int k = 0; k < TILES; k++)
            *sum_of_ends += ends[k];
    }
}

int main()
{
    u32 running = 0, want_sum = 0;
    auto want = table<u32>(TILES * TILE, [&](int i) { return running += mix(i) % 100; });
    for (int k = 1; k <= TILES; k++)
        want_sum += want[k * TILE - 1];
    for (int repeat = 0; repeat < 3; repeat++) {
        Dev<u64> status(TILES);
        Dev<u32> out(TILES * TILE), ends(TILES), sum(1);
        scan<<<TILES, TILE>>>(status, out, ends.p, sum);
        SAME(out.host(), want);
        EQ(sum.host()[0], want_sum);
    }
    return done();
}
