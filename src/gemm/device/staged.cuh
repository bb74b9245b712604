// The main loop in which the same warps copy and multiply. Tiles pass through a ring of stages in
// shared memory, and slices of them through two sets of registers.
#pragma once

#include "gemm/device/fma_warp.cuh"
#include "gemm/device/item.cuh"
#include "gemm/device/matrix_loader.cuh"
#include "gemm/device/mma_warp.cuh"

namespace gemm
{

template <GemmMath MATH, int TILE_M, int TILE_N, int DEPTH, int WARP_M, int WARP_N, int STAGES,
          int LAYOUT>
class StagedBlock
{
  public:
    using TileA = Tile<MATH, TILE_M, DEPTH, bool(LAYOUT &GEMM_A_K_MAJOR)>;
    using TileB = Tile<MATH, TILE_N, DEPTH, bool(LAYOUT &GEMM_B_K_MAJOR)>;
    static constexpr int WARPS = TILE_M / WARP_M * (TILE_N / WARP_N), THREADS = WARPS * WARP;

    // Adds the products of `steps` tiles. A loader needs only `load`, as MatrixLoader has it.
    template <class LoaderA, class LoaderB>
    GEMM_INLINE void multiply(LoaderA &a, LoaderB &b, uint32_t steps)
    {
        auto fill = [&](SharedAddress stage, uint32_t step) INLINED {
            if (step < steps) {
                a.load(stage);
                b.load(stage + TileA::BYTES);
            }
            asm volatile("cp.async.commit_group;" ::: "memory");
        };
        ROLLED (uint32_t step = 0; step < STAGES; step++)
            fill(ring + step * STAGE_BYTES, step);
        await_all_but<STAGES - 1>();

        typename Warp::Slice slices[2];
        SharedAddress stage = ring;
        load_slice(slices[0], stage, 0);
        ROLLED (uint32_t step = 0; step < steps; step++) {
            UNROLLED (int slice = 1; slice < SLICES; slice++) {
                load_slice(slices[slice % 2], stage, slice);
                warp.multiply(slices[(slice - 1) % 2]);
            }
            // The last slice is in registers, so one barrier frees this stage and opens the next.
            await_all_but<STAGES - 2>();
            SharedAddress spent = stage;
            stage = stage == ring + (STAGES - 1) * STAGE_BYTES ? ring : stage + STAGE_BYTES;
            load_slice(slices[0], stage, 0);
            warp.multiply(slices[1]);
            fill(spent, step + STAGES);
        }
    }

    GEMM_INLINE void write(const GemmOutput &output, const Item &item) const
    {
        using Buffer = Patch<SumOf<MATH>>;
        static_assert(WARPS * Buffer::BYTES <= STAGES * STAGE_BYTES);
        __syncthreads(); // the patches take the place of the stages
        with_epilogue<MATH>(output, item.output_index, [&](const auto &epilogue) INLINED {
            write_in_a_loop(warp, Buffer{ring + own_warp() * Buffer::BYTES}, epilogue, output,
                            item.row + own_row(), item.column + own_column());
        });
    }

    // All that a block does in a product of two matrices.
    GEMM_INLINE void run(const GemmProduct &product)
    {
        constexpr bool TRANSPOSES = LAYOUT & GEMM_TRANSPOSES;
        Item item = item_at<TILE_M, TILE_N>(product.schedule, blockIdx.x);
        int32_t k = item.first_step * DEPTH;
        follow_previous_kernel();
        if (item.steps && reads_operands<SumOf<MATH>>(product.alpha)) {
            MatrixLoader<TileA, THREADS, TRANSPOSES> a(product.a, item.product, product.output.m,
                                                       product.k, item.row, k);
            MatrixLoader<TileB, THREADS, TRANSPOSES> b(product.b, item.product, product.output.n,
                                                       product.k, item.column, k);
            multiply(a, b, item.steps);
        }
        write(product.output, item);
    }

  protected:
    using Warp = std::conditional_t<MATH == GEMM_F32, FmaWarp<WARP_M, WARP_N>,
                                    MmaWarp<MATH, WARP_M, WARP_N>>;
    static constexpr int STAGE_BYTES = TileA::BYTES + TileB::BYTES;
    static constexpr int SLICES = DEPTH / Warp::SLICE_DEPTH;
    static_assert(SLICES % 2 == 0 && STAGES >= 2);

    Warp warp;
    SharedAddress ring = dynamic_shared_memory();

    static GEMM_INLINE uint32_t own_warp() { return threadIdx.x / WARP; }
    static GEMM_INLINE uint32_t own_row() { return own_warp() % (TILE_M / WARP_M) * WARP_M; }
    static GEMM_INLINE uint32_t own_column() { return own_warp() / (TILE_M / WARP_M) * WARP_N; }

    template <int PENDING> static GEMM_INLINE void await_all_but()
    {
        asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
        __syncthreads();
    }

    static GEMM_INLINE void load_slice(typename Warp::Slice &slice, SharedAddress stage, int number)
    {
        slice.template load<TileA, TileB>(stage + TileA::offset(own_row(), 0),
                                          stage + TileA::BYTES + TileB::offset(own_column(), 0),
                                          number * Warp::SLICE_DEPTH);
    }
};

} // namespace gemm
