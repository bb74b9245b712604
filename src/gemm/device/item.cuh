// Which tile, and which part of k, an item of work is.
#pragma once

#include "gemm/device/common.cuh"

namespace gemm
{

struct Item {
    uint32_t product, output_index;
    int32_t row, column; // of D
    uint32_t first_step, steps;
};

// Items go down bands of a few columns of tiles, so that those which run at the same time form a
// square and share their operands in the L2 cache.
template <int TILE_M, int TILE_N>
GEMM_INLINE Item item_at(const GemmSchedule &schedule, uint32_t index)
{
    constexpr uint32_t BAND = 2048 / TILE_N;
    uint32_t tiles = schedule.tiles_m * schedule.tiles_n;
    uint32_t output_index = index / tiles, tile = index % tiles;
    uint32_t band = tile / BAND / schedule.tiles_m * BAND, in_band = tile - band * schedule.tiles_m;
    uint32_t width = min(BAND, schedule.tiles_n - band);
    uint32_t first_step = output_index % schedule.splits * schedule.steps_per_split;
    return {.product = output_index / schedule.splits,
            .output_index = output_index,
            .row = int32_t(in_band / width * TILE_M),
            .column = int32_t((band + in_band % width) * TILE_N),
            .first_step = first_step,
            .steps = min(schedule.steps_per_split, schedule.steps - first_step)};
}

// With an alpha of zero, BLAS does not read A and B.
template <class Sum> GEMM_INLINE bool reads_operands(const GemmScalar &alpha)
{
    if (std::is_same_v<Sum, int32_t> && alpha.type != CUDA_R_32I)
        return value_of<float>(alpha) != 0;
    return value_of<Sum>(alpha) != 0;
}

} // namespace gemm
