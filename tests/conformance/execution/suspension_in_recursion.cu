// Lanes wait at locks, shuffles and barriers inside calls that cannot be inlined, each at its own
// depth, and keep their values meanwhile.
#include "../check.h"

__device__ __noinline__ u32 swap_with(u32 value, int other)
{
    return __shfl_xor_sync(FULL, value, other);
}

// Each lane reaches the one shuffle at a depth of its own.
__device__ __noinline__ u32 swap_deep(u32 value, int depth)
{
    return depth ? mix(swap_deep(value + depth, depth - 1)) ^ value : swap_with(value, 1);
}

__global__ void swap(u32 *across_branches, u32 *across_depths)
{
    int t = threadIdx.x;
    if (t & 1)
        across_branches[t] = swap_with(t * 10, 1);
    else
        across_branches[t] = 1000 + swap_with(t * 7, 3);
    across_depths[t] = swap_deep(t, t % 5);
}

u32 swap_deep_on_host(int t)
{
    auto descend = [](int lane, int levels) {
        u32 value = lane;
        for (int i = 0; i < levels; i++)
            value += lane % 5 - i;
        return value;
    };
    u32 result = descend(t ^ 1, (t ^ 1) % 5);
    for (int level = t % 5 - 1; level >= 0; level--)
        result = mix(result) ^ descend(t, level);
    return result;
}

__device__ __noinline__ u32 count_deep(int *lock, volatile u32 *count, int depth)
{
    if (depth)
        return mix(count_deep(lock, count, depth - 1)) + depth;
    for (int spins = 0; atomicCAS(lock, 0, 1) != 0;)
        if (++spins == SPIN_LIMIT)
            return 0;
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
    return threadIdx.x;
}

__global__ void contend(int *lock, u32 *count, u32 *out)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = count_deep(lock, count, threadIdx.x % 4);
}

__device__ __noinline__ void fold(u32 *sums, int width)
{
    if (width > 64)
        return;
    fold(sums, 2 * width);
    if (threadIdx.x < width)
        sums[threadIdx.x] += sums[threadIdx.x + width];
    __syncthreads();
}

__global__ void sum(u32 *out)
{
    __shared__ u32 sums[128];
    sums[threadIdx.x] = mix(threadIdx.x);
    __syncthreads();
    fold(sums, 1);
    out[threadIdx.x] = sums[0];
}

int main()
{
    Dev<u32> across_branches(64), across_depths(64);
    swap<<<1, 64>>>(across_branches, across_depths);
    SAME(across_branches.host(),
         table<u32>(64, [](int t) { return t & 1 ? (t ^ 1) * 7 : 1000 + (t ^ 3) * 10; }));
    SAME(across_depths.host(), table<u32>(64, swap_deep_on_host));

    Dev<int> lock(1);
    Dev<u32> count(1), results(80);
    contend<<<2, 40>>>(lock, count, results);
    EQ(count.host()[0], 80);
    SAME(results.host(), table<u32>(80, [](int i) {
             u32 value = i % 40;
             for (int depth = 1; depth <= i % 4; depth++)
                 value = mix(value) + depth;
             return value;
         }));

    Dev<u32> totals(128);
    sum<<<1, 128>>>(totals);
    u32 total = 0;
    for (int t = 0; t < 128; t++)
        total += mix(t);
    SAME(totals.host(), std::vector<u32>(128, total));
    return done();
}
