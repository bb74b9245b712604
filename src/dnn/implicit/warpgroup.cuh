// The implicit product on gemm's main loop for Hopper, whose copy engine can unfold an image.
#pragma once

#include "dnn/implicit/unfolding.cuh"
#include "gemm/device/warpgroup.cuh"

namespace gemm
{

// A box is 64 consecutive places by one line of channels, all of one tap.
template <int ROWS> class WindowBoxLoader
{
  public:
    INLINE WindowBoxLoader(const CUtensorMap *map, const ImplicitProduct &product, const Item &item,
                           int32_t depth)
        : map(map), image(product.a), sums_places(product.sums_places),
          first_channel(item.product * image.group_pitch), k(item.first_step * depth), depth(depth)
    {
        // A box beyond the last row repeats another, whose sums nobody writes.
        UNROLLED (int box = 0; box < BOXES; box++) {
            uint32_t row = item.row + box * GEMM_BOX_ROWS;
            row = row < product.destination.output.places ? row : item.row;
            rows[box] = sums_places ? term_at(image, row) : place_at(image, row);
        }
    }

    INLINE void load(SharedAddress tile, SharedAddress barrier)
    {
        if (sums_places) {
            Spot place = place_at(image, k);
            UNROLLED (int box = 0; box < BOXES; box++)
                copy(tile + box * BOX_BYTES, place, rows[box], barrier);
        } else {
            Spot term = term_at(image, k);
            UNROLLED (int box = 0; box < BOXES; box++)
                copy(tile + box * BOX_BYTES, rows[box], term, barrier);
        }
        k += depth;
    }

  private:
    static constexpr int BOXES = ROWS / GEMM_BOX_ROWS;
    const CUtensorMap *map;
    const Unfolding &image;
    bool sums_places;
    uint32_t first_channel, k, depth;
    Spot rows[BOXES];

    INLINE void copy(SharedAddress to, Spot place, Spot term, SharedAddress barrier) const
    {
        asm volatile(
            "cp.async.bulk.tensor.4d.shared::cluster.global.im2col"
            ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], [%6], {%7, %8};" ::"r"(to),
            "l"(map), "r"(first_channel + term.rest), "r"(place.w), "r"(place.h), "r"(place.rest),
            "r"(barrier), "h"(uint16_t(term.w)), "h"(uint16_t(term.h))
            : "memory");
    }
};

template <int TILE_M, int TILE_N, int STAGES>
class WarpgroupConvolution : WarpgroupBlock<GEMM_F16, TILE_M, TILE_N, STAGES>
{
    using Block = WarpgroupBlock<GEMM_F16, TILE_M, TILE_N, STAGES>;
    static constexpr int CONSUMERS = TILE_N / GEMM_BOX_ROWS;

  public:
    INLINE void run(const GemmTensorMaps *maps, const ImplicitProduct &product)
    {
        constexpr bool TRADES_REGISTERS = TILE_M == 256 && CONSUMERS == 2;
        this->ring.initialize(1, CONSUMERS * GEMM_WARPGROUP_THREADS / WARP);
        if (this->own_warpgroup() < CONSUMERS) {
            if constexpr (TRADES_REGISTERS)
                asm volatile("setmaxnreg.inc.sync.aligned.u32 224;");
            each_item(product, [&](const Item &item) INLINED { consume_item(product, item); });
            return;
        }
        if constexpr (TRADES_REGISTERS)
            asm volatile("setmaxnreg.dec.sync.aligned.u32 56;");
        if (threadIdx.x == CONSUMERS * GEMM_WARPGROUP_THREADS)
            each_item(product,
                      [&](const Item &item) INLINED { produce_item(maps, product, item); });
    }

  private:
    template <class Action>
    static INLINE void each_item(const ImplicitProduct &product, Action action)
    {
        ROLLED (uint32_t i = blockIdx.x; i < product.schedule.items; i += gridDim.x)
            action(item_at<TILE_M, TILE_N>(product.schedule, i));
    }

    INLINE void produce_item(const GemmTensorMaps *maps, const ImplicitProduct &product,
                             const Item &item)
    {
        int32_t depth =
            GEMM_SWIZZLE_BYTES / (product.a.array.is_half ? sizeof(Half) : sizeof(float));
        WindowBoxLoader<TILE_M> a(&maps->a, product, item, depth);
        BoxLoader<TILE_N> b(&maps->b, product.b, item.product, item.column, item.first_step, depth);
        this->produce(a, b, item.steps);
    }

    INLINE void consume_item(const ImplicitProduct &product, const Item &item)
    {
        typename Block::Sums sums;
        pin(sums.sums[0]);
        if (!product.a.array.is_half)
            this->template consume<GEMM_TF32, true, true>(sums, item.steps);
        else if (product.sums_places)
            this->template consume<GEMM_F16, false, false>(sums, item.steps);
        else
            this->template consume<GEMM_F16, true, true>(sums, item.steps);
        pin(sums.sums[0]);
        uint32_t warp = threadIdx.x / WARP;
        Scatterer(product.destination, item.output_index,
                  this->memory + Block::Stages::BYTES + warp * Patch<float>::BYTES)
            .write(sums, item.row, item.column + warp * GEMM_PATCH_N);
    }
};

} // namespace gemm
