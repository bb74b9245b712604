// The entry points of the implicit product for one TARGET of kernels.def, and the kernels that go
// before and after it.
#include "dnn/implicit/staged.cuh"
#include "dnn/implicit/warpgroup.cuh"

#define TARGET (__CUDA_ARCH_LIST__ / 10)

using namespace gemm;

#define STAGED(math, summed, n, resident, cycles)                                              \
    GEMM_KERNEL(STAGED_THREADS, resident) dnn_##math##_##summed##_##n(ImplicitProduct product) \
    {                                                                                          \
        using Block = StagedBlock<GEMM_##math, STAGED_TILE_M, n, STAGED_DEPTH(GEMM_##math),    \
                                  STAGED_TILE_M / 2, (n) / 2, STAGED_STAGES,                   \
                                  STAGED_LAYOUT(GEMM_##math, SUMS_##summed)>;                  \
        StagedConvolution<Block, SUMS_##summed>().run(product);                                \
    }

#define WARPGROUP(m, n, stages, resident, cycles)                \
    GEMM_KERNEL(GEMM_WARPGROUP_BLOCK_THREADS(n), resident)       \
    dnn_wgmma_##m##x##n(GemmTensorMaps, ImplicitProduct product) \
    {                                                            \
        const GemmTensorMaps *maps;                              \
        GEMM_FIRST_PARAMETER(dnn_wgmma_##m##x##n, maps);         \
        WarpgroupConvolution<m, n, stages>().run(maps, product); \
    }

#include "dnn/implicit/kernels.def"

#if TARGET == 80
// Neighbouring pairs of threads read neighbouring places, and each pair writes whole sectors.
template <class Element> static INLINE void pack(const Packing &packing)
{
    constexpr int WIDTH = GEMM_CHUNK_BYTES / sizeof(Element), TURNS = PACKED_TOGETHER / 2;
    uint32_t row = own_warp() * (LANES / 2) + threadIdx.x / 2;
    if (row >= packing.places)
        return;
    uint32_t column = take_digit(row, packing.walk.sizes[0]);
    Place at = moved(start_of_row(packing.walk, row, {}), packing.walk, 0, column);
    uint32_t channels =
        at.in[2] < packing.limits[0] && at.in[3] < packing.limits[1] ? packing.channels : 0;
    uint32_t first = blockIdx.y * PACKED_TOGETHER + threadIdx.x % 2;
    Vector<Element, WIDTH> chunks[TURNS] = {};
    UNROLLED (int turn = 0; turn < TURNS; turn++) {
        int32_t channel = (first + 2 * turn) * WIDTH;
        if (channel >= channels)
            break;
        const Element *from =
            (const Element *)packing.from.data + (at.in[0] + channel * packing.channel_pitch);
        UNROLLED (int i = 0; i < WIDTH; i++)
            if (channel + i < channels)
                chunks[turn][i] = global<Element>(CUdeviceptr(from + i * packing.channel_pitch));
    }
    CUdeviceptr to = CUdeviceptr((Element *)packing.to.data + at.in[1]);
    UNROLLED (int turn = 0; turn < TURNS; turn++)
        if (first + 2 * turn < packing.chunks)
            global<Vector<Element, WIDTH>>(to + (first + 2 * turn) * GEMM_CHUNK_BYTES) =
                chunks[turn];
}

KERNEL dnn_pack(Packing packing)
{
    if (packing.from.is_half)
        pack<uint16_t>(packing);
    else
        pack<uint32_t>(packing);
}

// A block adds up the splits of 32 rows of one or more columns. Its warps take different columns,
// and `sharers` of them share each one's splits, in a fixed order.
KERNEL dnn_add_splits(Destination destination, const float *partials, uint32_t splits,
                      uint32_t sharers)
{
    __shared__ float shares[BLOCK_WARPS][LANES];
    const Unfolding &output = destination.output;
    uint32_t row = blockIdx.x * LANES + threadIdx.x, group = blockIdx.z;
    uint32_t column = (blockIdx.y * BLOCK_WARPS + threadIdx.y) / sharers,
             share = threadIdx.y % sharers;
    Spot spot = place_at(output, row) + term_at(output, column);
    float sum = 0;
    if (spot.is_in(output)) {
#pragma unroll 4
        for (uint32_t split = share; split < splits; split += sharers)
            sum +=
                partials[((group * splits + split) * output.terms + column) * output.places + row];
    }
    shares[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (share || !spot.is_in(output))
        return;
    ROLLED (uint32_t other = 1; other < sharers; other++)
        sum += shares[threadIdx.y + other][threadIdx.x];
    ::store(output.array, group * output.group_pitch + spot.offset, sum, destination.blend);
}
#endif
