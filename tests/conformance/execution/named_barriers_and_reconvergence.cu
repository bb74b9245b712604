// Named barriers pair warps up, lanes that were parted run together again after a warp sync, and
// old volatile code stays in lock step.
#include "../check.h"

const int ROUNDS = 9;

// Warp 0 fills, warp 1 drains, and warp 2 takes no part.
__global__ void hand_over(u32 *out)
{
    __shared__ u32 box[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    u32 hash = 0;
    for (int round = 0; round < ROUNDS && warp < 2; round++) {
        if (warp == 0) {
            box[lane] = mix(round * 32 + lane);
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            hash = hash * 31 + box[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
    __syncthreads();
    if (warp == 1)
        out[lane] = hash;
}

__global__ void rejoin(int *lock, volatile u32 *count)
{
    __shared__ volatile u32 sums[32];
    int lane = threadIdx.x;
    for (int spins = 0; atomicCAS(lock, 0, 1) != 0 && spins < SPIN_LIMIT; spins++) {
    }
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
    __syncwarp();
    EXPECT(__activemask(), FULL);

    sums[lane] = lane;
    if (lane < 16)
        for (int step = 16; step; step /= 2)
            sums[lane] = sums[lane] + sums[lane + step];
    __syncwarp();
    EXPECT(sums[0], 31 * 32 / 2);
    EXPECT(*count, 32);
}

// The first block waits for the last, which has not started when it begins to.
__global__ void wait_for_last(int *flag)
{
    if (blockIdx.x == gridDim.x - 1)
        atomicExch(flag, 1);
    int spins = 0;
    while (atomicAdd(flag, 0) == 0 && ++spins < SPIN_LIMIT) {
    }
    EXPECT(spins < SPIN_LIMIT, true);
}

// The flag is not volatile, but the fence keeps its load in the loop.
__global__ void poll_through_fence(int *flag)
{
    if (threadIdx.x == blockDim.x - 1)
        atomicExch(flag, 2);
    int spins = 0;
    while (*flag != 2 && ++spins < SPIN_LIMIT)
        __threadfence();
    EXPECT(spins < SPIN_LIMIT, true);
}

int main()
{
    Dev<u32> out(32);
    hand_over<<<1, 96>>>(out);
    SAME(out.host(), table<u32>(32, [](int lane) {
             u32 hash = 0;
             for (int round = 0; round < ROUNDS; round++)
                 hash = hash * 31 + mix(round * 32 + 31 - lane);
             return hash;
         }));

    Dev<int> lock(1), flag(1);
    Dev<u32> count(1);
    rejoin<<<1, 32>>>(lock, count);
    device_checks();
    wait_for_last<<<12, 32>>>(flag);
    device_checks();
    poll_through_fence<<<1, 96>>>(flag);
    device_checks();
    return done();
}
