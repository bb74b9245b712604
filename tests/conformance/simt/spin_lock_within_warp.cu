// Lanes of one warp contend for a spin lock: the holder must make progress while its neighbours
// spin.
#include "../check.h"

__device__ bool acquire(int *lock)
{
    for (int spins = 0; atomicCAS(lock, 0, 1) != 0;)
        if (++spins == SPIN_LIMIT)
            return false;
    __threadfence();
    return true;
}
__device__ void release(int *lock)
{
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void append(int *lock, volatile int *count, volatile int *visits)
{
    for (int round = 0; round < 2; round++) {
        if (!acquire(lock))
            return;
        int n = *count;
        visits[n] = blockIdx.x * blockDim.x + threadIdx.x;
        *count = n + 1;
        release(lock);
    }
}

int main()
{
    for (int blocks : {1, 3}) {
        int n = blocks * 40;
        Dev<int> lock(1), count(1), visits(2 * n);
        append<<<blocks, 40>>>(lock, count.p, visits.p);
        EQ(count.host()[0], 2 * n);
        std::vector<int> seen(n);
        for (int t : visits.host())
            seen.at(t)++;
        SAME(seen, std::vector<int>(n, 2));
    }
    return done();
}
