// Cooperative-groups tiles have the right ranks and collectives, and grid.sync orders steps across
// blocks.
#include "../check.h"
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

template <int N> __device__ void check_tile()
{
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<N>(block);
    int t = block.thread_rank(), base = t / N * N;
    EXPECT(tile.thread_rank(), t % N);
    EXPECT(tile.meta_group_rank(), t / N);
    EXPECT(tile.meta_group_size(), 96 / N);
    EXPECT(tile.shfl(t, N - 1), base + N - 1);
    EXPECT(tile.ballot(t & 1), 0xaaaaaaaau >> (32 - N));
    if (t / N % 2)
        EXPECT(cg::reduce(tile, t, cg::plus<int>()), base * N + N * (N - 1) / 2);
}
__global__ void tiles()
{
    check_tile<2>(), check_tile<8>(), check_tile<32>();
}

__global__ void steps(u32 *a, u32 *b)
{
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank(), n = grid.size();
    for (int k = 0; k < 10; k++) {
        b[i] = a[n - 1 - i] * 3 + k;
        grid.sync();
        a[i] = b[(i + 70) % n] ^ i;
        grid.sync();
    }
}

int main()
{
    tiles<<<2, dim3(16, 6)>>>();
    device_checks();
    int supported, sms, per_sm;
    CK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
    CK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, steps, 64, 0));
    REQUIRE(supported);
    int blocks = std::min(sms * per_sm, 12), n = blocks * 64;
    auto want = table<u32>(n, mix);
    Dev<u32> a(want), b(n);
    void *args[] = {&a.p, &b.p};
    CK(cudaLaunchCooperativeKernel((void *)steps, blocks, 64, args));
    for (int k = 0; k < 10; k++)
        want = table<u32>(n, [&](int i) { return (want[n - 1 - (i + 70) % n] * 3 + k) ^ i; });
    SAME(a.host(), want);
    return done();
}
