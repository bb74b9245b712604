// Asynchronous copies to shared memory, with their waits missing, early and right.
#include "support.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 64, TILES = 5;

__global__ void never_waits(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &in[t], 4); // BUG race
    __pipeline_commit();
    __syncthreads();
    out[t] = tile[t] + 1; // BUG race
}

__global__ void never_commits(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &in[t], 4); // BUG race
    __pipeline_wait_prior(0);
    out[t] = tile[t]; // BUG race
}

// Each thread waits only for its own copies, so the barrier must come second.
__global__ void waits_after_the_barrier(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &in[t], 4); // BUG race
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[t] = tile[t / 2] + 1; // BUG race
}

__global__ void waits_before_the_barrier(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &in[t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[t] = tile[t];
    __syncthreads();
    out[t] += tile[t / 2];
}

// The stale values were written, so only the copy can tell that they are wrong.
__global__ void waits_for_too_few(const int *in, int *out)
{
    __shared__ int tiles[2][THREADS];
    int t = threadIdx.x;
    tiles[1][t] = -1;
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&tiles[i][t], &in[t], 4); // BUG race
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    out[t] = tiles[0][t];
    out[THREADS + t] = tiles[1][t]; // BUG race
}

__global__ void fills_with_zeros(const int4 *in, int *out, int count)
{
    __shared__ int4 tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &in[t], 16, t < count ? 0 : 16); // BUG race
    __pipeline_commit();
    out[t] = tile[t].w; // BUG race
    __pipeline_wait_prior(0);
    out[THREADS + t] = tile[t].x;
}

__global__ void double_buffers(const int *in, int *out)
{
    __shared__ int tiles[2][THREADS];
    int t = threadIdx.x, sum = 0;
    __pipeline_memcpy_async(&tiles[0][t], &in[t], 4);
    __pipeline_commit();
    for (int i = 0; i < TILES; i++) {
        if (i + 1 < TILES)
            __pipeline_memcpy_async(&tiles[(i + 1) % 2][t], &in[(i + 1) * THREADS + t], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += tiles[i % 2][THREADS - 1 - t];
        __syncthreads();
    }
    out[t] = sum;
}

// Groups are each thread's own, and two threads may bring the same data.
__global__ void commits_unevenly(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t / 2], &in[t / 2], 4);
    __pipeline_commit();
    if (t % 2) {
        __pipeline_commit();
        __pipeline_wait_prior(1);
    } else {
        __pipeline_wait_prior(0);
    }
    __syncthreads();
    out[t] = tile[t % 32] + 1;
}

__global__ void waits_on_a_barrier_object(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    __shared__ __mbarrier_t barrier;
    int t = threadIdx.x;
    if (t == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    __pipeline_memcpy_async(&tile[t], &in[t], 4);
    __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token))
        continue;
    out[t] = tile[THREADS - 1 - t] + 1;
}

__global__ void waits_as_a_group(const int *in, int *out)
{
    __shared__ int tile[TILES * THREADS];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in, sizeof tile);
    cg::wait(block);
    out[threadIdx.x] = tile[TILES * threadIdx.x] + 1;
}

// More copies than the checker follows at once.
__global__ void waits_very_late(const int *in, int *out, int count)
{
    __shared__ int tile[2000];
    for (int i = 0; i < count; i++)
        __pipeline_memcpy_async(&tile[i], &in[i % THREADS], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (int i = 0; i < count; i++)
        *out += tile[i];
}

int main()
{
    int *in = zeros(TILES * THREADS), *out = zeros(2 * THREADS);
    for (auto kernel : {never_waits, never_commits, waits_after_the_barrier,
                        waits_before_the_barrier, waits_for_too_few, double_buffers,
                        commits_unevenly, waits_on_a_barrier_object, waits_as_a_group})
        kernel<<<1, THREADS>>>(in, out);
    fills_with_zeros<<<1, THREADS>>>((int4 *)in, out, 0);
    waits_very_late<<<1, 1>>>(in, out, 2000);
    return finish();
}
