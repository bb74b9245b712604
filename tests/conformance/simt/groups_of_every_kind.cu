// Every kind of cooperative group has the right ranks, collectives, reductions and scans.
#include "../check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

struct Triple {
    double wide;
    int narrow;
    char tiny;
};

// The group's threads bring 1, 2, 3...
template <class Group> __device__ void check_sums(const Group &group, int rank, int size)
{
    EXPECT(group.thread_rank(), rank);
    EXPECT(group.size(), size);
    EXPECT(cg::reduce(group, rank + 1, cg::plus<int>()), size * (size + 1) / 2);
    EXPECT(cg::reduce(group, rank - 3, cg::less<int>()), -3);
    EXPECT(cg::reduce(group, rank + 1.0f, cg::greater<float>()), size);
    EXPECT(cg::reduce(group, 1ULL << rank % 8, [](u64 a, u64 b) { return a | b; }),
           (1 << min(size, 8)) - 1);
    EXPECT(cg::inclusive_scan(group, rank + 1), (rank + 1) * (rank + 2) / 2);
    EXPECT(cg::exclusive_scan(group, rank + 1.0, cg::plus<double>()), rank * (rank + 1) / 2);
    EXPECT(group.shfl(rank * 7, size - 1), (size - 1) * 7);
    EXPECT(group.any(rank == size - 1) != 0, true);
    EXPECT(group.all(rank != size - 1), false);
    EXPECT(cg::invoke_one_broadcast(group, [](int x) { return x + 1; }, size), size + 1);
}

template <class Group> __device__ void check_lanes(const Group &group, int rank, int size)
{
    check_sums(group, rank, size);
    u32 everyone = FULL >> (32 - size);
    Triple got = group.shfl_down(Triple{rank + 0.5, rank, char(rank)}, 2);
    if (rank + 2 < size)
        EXPECT(got.wide * 2 + got.narrow + got.tiny, 4 * (rank + 2) + 1);
    int below = group.shfl_up(rank, 3), same;
    if (rank >= 3)
        EXPECT(below, rank - 3);
    EXPECT(group.ballot(rank % 2), 0xaaaaaaaa & everyone);
    EXPECT(group.match_any(rank / 2), 3u << (rank & ~1) & everyone);
    EXPECT(group.match_all(7LL, same), everyone);
    EXPECT(same != 0, true);
}

// Through the base class, each thread reads what its mirror image wrote.
__device__ void check_sync(cg::thread_group group)
{
    __shared__ int cells[256];
    int *own = cells + threadIdx.y * blockDim.x + threadIdx.x, rank = group.thread_rank();
    for (int round = 0; round < 3; round++) {
        *own = rank + round;
        group.sync();
        EXPECT(own[int(group.size()) - 1 - 2 * rank], group.size() - 1 - rank + round);
        group.sync();
    }
}

__global__ void tiles()
{
    __shared__ cg::block_tile_memory<256> scratch;
    cg::thread_block block = cg::this_thread_block(scratch);
    int t = block.thread_rank();
    EXPECT(t, threadIdx.y * 16 + threadIdx.x);

    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto quad = cg::tiled_partition<4>(warp);
    check_lanes(warp, t % 32, 32);
    if (t / 4 % 3)
        check_lanes(quad, t % 4, 4);
    EXPECT(warp.meta_group_rank() * 100 + warp.meta_group_size(), t / 32 * 100 + 8);
    EXPECT(quad.meta_group_rank() * 100 + quad.meta_group_size(), t % 32 / 4 * 100 + 8);
    EXPECT(quad.shfl_xor(t, 3), t ^ 3);
    EXPECT(cg::this_thread().size(), 1);

    // The two halves of the block work in tiles of different sizes at once.
    auto half = cg::tiled_partition<128>(block);
    auto pair = cg::tiled_partition<64>(half);
    EXPECT(pair.meta_group_rank(), t / 64 % 2);
    if (t < 128)
        check_sums(half, t, 128);
    else
        check_sums(pair, t % 64, 64);

    check_sync(block);
    check_sync(quad);
    check_sync(cg::tiled_partition(block, 16));
}

__global__ void partitions()
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int lane = warp.thread_rank();
    cg::coalesced_group third = cg::labeled_partition(warp, 2 - lane % 3);
    int size = lane % 3 == 2 ? 10 : 11;
    check_lanes(third, lane / 3, size);
    EXPECT(third.meta_group_rank() * 100 + third.meta_group_size(), lane % 3 * 100 + 3);

    cg::coalesced_group four = cg::tiled_partition(third, 4);
    EXPECT(four.thread_rank() * 100 + four.size(),
           lane / 3 % 4 * 100 + (lane / 3 < 8 ? 4 : size - 8));
    EXPECT(four.meta_group_rank() * 100 + four.meta_group_size(), lane / 12 * 100 + 3);

    cg::coalesced_group side = cg::binary_partition(warp, lane < 5);
    EXPECT(side.size(), lane < 5 ? 5 : 27);
    EXPECT(side.meta_group_rank() * 100 + side.meta_group_size(), (lane < 5) * 100 + 2);

    if (lane % 4 == 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        EXPECT(cg::reduce(active, 1, cg::plus<int>()), active.size());
        EXPECT(active.size() <= 8, true);
    }
}

__global__ void count_rounds(int *arrivals)
{
    cg::grid_group grid = cg::this_grid();
    EXPECT(grid.is_valid(), true);
    EXPECT(grid.thread_rank(), blockIdx.y * 64 + threadIdx.x);
    for (int round = 1; round <= 20; round++) {
        cg::invoke_one(cg::this_thread_block(), [=] { atomicAdd(arrivals, 1); });
        grid.barrier_wait(grid.barrier_arrive());
        EXPECT(*static_cast<volatile int *>(arrivals), round * grid.num_blocks());
        cg::sync(grid);
    }
}

int main()
{
    tiles<<<3, dim3(16, 16)>>>();
    device_checks();
    partitions<<<1, 64>>>();
    device_checks();

    // Grids in different streams must not meet at each other's barriers.
    const int launches = 130;
    Dev<int> arrivals(launches);
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        CK(cudaStreamCreate(&stream));
    for (int i = 0; i < launches; i++) {
        int *own = arrivals + i;
        void *arguments[] = {&own};
        CK(cudaLaunchCooperativeKernel((void *)count_rounds, dim3(1, 2 + i % 3), 64, arguments, 0,
                                       streams[i < launches / 2]));
    }
    device_checks();
    return done();
}
