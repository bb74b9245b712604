// Pipelined copies to shared memory arrive when awaited, and split barriers count their phases.
#include "../check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

const int THREADS = 96, STAGES = 5;

__global__ void pipeline(const u32 *words)
{
    __shared__ uint4 stages[STAGES][THREADS];
    int t = threadIdx.x;
    for (int stage = 0; stage < STAGES; stage++) {
        __pipeline_memcpy_async(&stages[stage][t], words + 4 * (stage * THREADS + t), 16,
                                stage == 2 ? 8 : 0);
        __pipeline_commit();
    }
    for (int stage = 0; stage < STAGES; stage++) {
        __pipeline_wait_prior(STAGES - 1 - stage);
        EXPECT(stages[stage][t].y, mix(4 * (stage * THREADS + t) + 1));
        EXPECT(stages[stage][t].z, stage == 2 ? 0 : mix(4 * (stage * THREADS + t) + 2));
    }
}

__global__ void group_copies(const u32 *words)
{
    alignas(16) __shared__ u32 copy[400];
    __shared__ unsigned char bytes[101];
    cg::thread_block block = cg::this_thread_block();
    const unsigned char *odd = reinterpret_cast<const unsigned char *>(words) + 1;
    cg::memcpy_async(block, copy, words, 200 * sizeof(u32));
    cg::memcpy_async(block, copy + 200, 200, words + 3, 500);
    cg::memcpy_async(block, bytes, odd, sizeof bytes);
    cg::wait_prior<2>(block);
    EXPECT(copy[199 - threadIdx.x], mix(199 - threadIdx.x));
    cg::wait(block);
    EXPECT(copy[399 - threadIdx.x], mix(202 - threadIdx.x));
    EXPECT(bytes[100 - threadIdx.x], odd[100 - threadIdx.x]);
}

// In each round the last third of the threads that remain leave the barrier.
__global__ void phases(const u32 *words)
{
    __shared__ __mbarrier_t barrier;
    __shared__ u32 cells[3][THREADS];
    int t = threadIdx.x;
    if (t == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    for (int round = 0, count = THREADS; round < 3; round++, count -= count / 3) {
        __pipeline_memcpy_async(&cells[round][t], words + round + t, 4);
        __pipeline_arrive_on(&barrier);
        if (t >= count - count / 3) {
            __mbarrier_arrive_and_drop(&barrier);
            __pipeline_commit();
            __pipeline_wait_prior(0);
            return;
        }
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        int turns = 0;
        while (!__mbarrier_test_wait(&barrier, token) && ++turns < SPIN_LIMIT) {
        }
        EXPECT(cells[round][count - 1 - t], mix(round + count - 1 - t));
    }
}

int main()
{
    Dev<u32> words(table<u32>(4 * STAGES * THREADS, mix));
    for (auto kernel : {pipeline, group_copies, phases}) {
        kernel<<<2, THREADS>>>(words);
        device_checks();
    }
    return done();
}
