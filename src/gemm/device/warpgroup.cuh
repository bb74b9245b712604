// Hopper's main loop. One warpgroup of a block produces tiles, and each of the others multiplies
// them for 64 columns of D. A block takes one item after another, so that the producer fills the
// ring for the next while the consumers write the last.
#pragma once

#include "gemm/device/item.cuh"
#include "gemm/device/mma_warp.cuh"
#include "gemm/device/ring.cuh"
#include "gemm/device/wgmma.cuh"

namespace gemm
{

// FAMILY is GEMM_I8, or GEMM_F16 for all that sum in floats: the loop is so short that one kernel
// holds a copy for each type and layout.
template <GemmMath FAMILY, int TILE_M, int TILE_N, int STAGES> class WarpgroupBlock
{
    using Sum = SumOf<FAMILY>;
    static constexpr int CONSUMERS = TILE_N / GEMM_BOX_ROWS;
    static constexpr int CONSUMER_WARPS = CONSUMERS * GEMM_WARPGROUP_THREADS / WARP;
    static constexpr int A_BYTES = TILE_M * GEMM_SWIZZLE_BYTES;
    static constexpr int STAGE_BYTES = A_BYTES + TILE_N * GEMM_SWIZZLE_BYTES;

  public:
    using Sums = TensorSums<Sum, TILE_M, GEMM_PATCH_N>;

    // Has the tiles of `steps` steps copied. A loader needs only `load`, as BoxLoader has it.
    template <class LoaderA, class LoaderB>
    GEMM_INLINE void produce(LoaderA &a, LoaderB &b, uint32_t steps)
    {
        ROLLED (uint32_t step = 0; step < steps; step++, ring.advance()) {
            ring.await_empty();
            ring.expect(STAGE_BYTES);
            a.load(ring.stage(), ring.full_barrier());
            b.load(ring.stage() + A_BYTES, ring.full_barrier());
        }
    }

    // Adds the products of one or more steps. A step is begun before the last is waited for.
    template <GemmMath MATH, bool A_K_MAJOR, bool B_K_MAJOR>
    GEMM_INLINE void consume(Sums &sums, uint32_t steps)
    {
        uint32_t own_b = A_BYTES + own_warpgroup() * BOX_BYTES, step = 0;
#pragma unroll 1
        do {
            ring.await_full();
            wgmma_begin();
            UNROLLED (int slice = 0; slice < WGMMA_SLICES; slice++)
                wgmma<MATH, A_K_MAJOR, B_K_MAJOR>(sums.sums[0], ring.stage(), ring.stage() + own_b,
                                                  slice);
            wgmma_commit();
            wgmma_await_all_but<1>();
            if (step > 0)
                ring.release_previous();
            ring.advance();
        } while (++step < steps);
        wgmma_await_all_but<0>();
        ring.release_previous();
    }

    // All that a block does in a product of two matrices.
    GEMM_INLINE void run(const GemmTensorMaps *maps, const GemmProduct &product)
    {
        constexpr int PRODUCER = CONSUMERS * GEMM_WARPGROUP_THREADS;
        if (threadIdx.x == PRODUCER)
            asm volatile("prefetch.tensormap [%0]; prefetch.tensormap [%1];" ::"l"(&maps->a),
                         "l"(&maps->b));
        ring.initialize(1, CONSUMER_WARPS);
        follow_previous_kernel();
        bool multiplies = __any_sync(~0u, reads_operands<Sum>(product.alpha));

        // The largest tile's sums need the registers that the producer can spare.
        constexpr bool TRADES_REGISTERS = TILE_M == 256 && CONSUMERS == 2;
        if (own_warpgroup() == CONSUMERS) {
            if constexpr (TRADES_REGISTERS)
                asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
            if (threadIdx.x == PRODUCER && multiplies)
                produce_items(maps, product);
        } else {
            if constexpr (TRADES_REGISTERS)
                asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
            consume_items(product, multiplies);
        }
    }

  protected:
    using Stages = Ring<STAGES, STAGE_BYTES>;

    // The stages come first, at a whole period of the swizzle, and then the patches.
    SharedAddress memory =
        (dynamic_shared_memory() + GEMM_SWIZZLE_PERIOD - 1) & -GEMM_SWIZZLE_PERIOD;
    Stages ring{memory};

    // The shuffle tells the assembler that a warp's lanes agree.
    static GEMM_INLINE uint32_t own_warpgroup()
    {
        return __shfl_sync(~0u, threadIdx.x / GEMM_WARPGROUP_THREADS, 0);
    }

    GEMM_INLINE void produce_items(const GemmTensorMaps *maps, const GemmProduct &product)
    {
        int32_t depth = GEMM_SWIZZLE_BYTES / GEMM_ELEMENT_BYTES(product.math);
        ROLLED (uint32_t i = blockIdx.x; i < product.schedule.items; i += gridDim.x) {
            Item item = item_at<TILE_M, TILE_N>(product.schedule, i);
            BoxLoader<TILE_M> a(&maps->a, product.a, item.product, item.row, item.first_step,
                                depth);
            BoxLoader<TILE_N> b(&maps->b, product.b, item.product, item.column, item.first_step,
                                depth);
            produce(a, b, item.steps);
        }
    }

    GEMM_INLINE void consume_items(const GemmProduct &product, bool multiplies)
    {
        uint32_t warp = threadIdx.x / WARP;
        Patch<Sum> patch{memory + Stages::BYTES + warp * Patch<Sum>::BYTES};
        ROLLED (uint32_t i = blockIdx.x; i < product.schedule.items; i += gridDim.x) {
            Item item = item_at<TILE_M, TILE_N>(product.schedule, i);
            Sums sums;
            pin(sums.sums[0]);
            if (multiplies)
                consume_any(sums, product, item.steps);
            pin(sums.sums[0]);
            with_epilogue<FAMILY>(product.output, item.output_index,
                                  [&](const auto &epilogue) INLINED {
                                      write_quickly(sums, patch, epilogue, product.output, item.row,
                                                    item.column + warp * Sums::N);
                                  });
        }
    }

    GEMM_INLINE void consume_any(Sums &sums, const GemmProduct &product, uint32_t steps)
    {
        if constexpr (FAMILY == GEMM_I8)
            consume<GEMM_I8, true, true>(sums, steps);
        else if (product.math == GEMM_TF32)
            consume<GEMM_TF32, true, true>(sums, steps);
        else if (product.math == GEMM_F16)
            consume_any_layout<GEMM_F16>(sums, product, steps);
        else
            consume_any_layout<GEMM_BF16>(sums, product, steps);
    }

    template <GemmMath MATH>
    GEMM_INLINE void consume_any_layout(Sums &sums, const GemmProduct &product, uint32_t steps)
    {
        if (product.a.is_k_major && product.b.is_k_major)
            consume<MATH, true, true>(sums, steps);
        else if (product.a.is_k_major)
            consume<MATH, true, false>(sums, steps);
        else if (product.b.is_k_major)
            consume<MATH, false, true>(sums, steps);
        else
            consume<MATH, false, false>(sums, steps);
    }
};

} // namespace gemm
