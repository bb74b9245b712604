// Two warps stream data through a small shared ring with no block barrier, in either warp order.
#include "../check.h"

const int BATCHES = 50, SLOTS = 3;

__device__ bool wait_for(int *counter, int at_least)
{
    int spins = 0;
    if (threadIdx.x % 32 == 0) {
        while (atomicAdd(counter, 0) < at_least && ++spins < SPIN_LIMIT) {
        }
        __threadfence_block();
    }
    __syncwarp();
    return __all_sync(FULL, spins < SPIN_LIMIT);
}
__device__ void advance(int *counter)
{
    __syncwarp();
    if (threadIdx.x % 32 == 0) {
        __threadfence_block();
        atomicAdd(counter, 1);
    }
}
__global__ void pipe_through(u32 *out)
{
    __shared__ u32 ring[SLOTS][32];
    __shared__ int produced, consumed;
    if (threadIdx.x == 0)
        produced = consumed = 0;
    __syncthreads();
    int lane = threadIdx.x % 32;
    if (threadIdx.x / 32 == blockIdx.x) {
        for (int k = 0; k < BATCHES && wait_for(&consumed, k + 1 - SLOTS); k++) {
            ring[k % SLOTS][lane] = mix(k * 32 + lane);
            advance(&produced);
        }
    } else {
        u32 hash = 0;
        for (int k = 0; k < BATCHES && wait_for(&produced, k + 1); k++) {
            hash = hash * 31 + ring[k % SLOTS][31 - lane];
            advance(&consumed);
        }
        out[blockIdx.x * 32 + lane] = hash;
    }
}

int main()
{
    Dev<u32> out(64);
    pipe_through<<<2, 64>>>(out);
    SAME(out.host(), table<u32>(64, [](int i) {
             u32 hash = 0;
             for (int k = 0; k < BATCHES; k++)
                 hash = hash * 31 + mix(k * 32 + 31 - i % 32);
             return hash;
         }));
    return done();
}
