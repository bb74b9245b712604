// Copies the tiles of a matrix to shared memory with Hopper's copy engine, which swizzles them and
// puts zeros beyond the edges. One thread drives it.
#pragma once

#include "gemm/device/common.cuh"

namespace gemm
{

constexpr int BOX_BYTES = GEMM_BOX_ROWS * GEMM_SWIZZLE_BYTES;

template <int ROWS> class BoxLoader
{
  public:
    GEMM_INLINE BoxLoader(const CUtensorMap *map, const GemmOperand &operand, uint32_t index,
                          int32_t row, uint32_t step, int32_t step_depth)
        : map(map), is_k_major(operand.is_k_major), matrix(operand.matrix.stride ? index : 0),
          row(row), k(step * step_depth), step_depth(step_depth)
    {
    }

    // Starts to copy the next tile, whose bytes count at `barrier`.
    GEMM_INLINE void load(SharedAddress tile, SharedAddress barrier)
    {
        UNROLLED (int box = 0; box < ROWS / GEMM_BOX_ROWS; box++) {
            int32_t first_row = row + box * GEMM_BOX_ROWS;
            asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global"
                         ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];"
                         :
                         : "r"(tile + box * BOX_BYTES), "l"(map), "r"(is_k_major ? k : first_row),
                           "r"(is_k_major ? first_row : k), "r"(matrix), "r"(barrier)
                         : "memory");
        }
        k += step_depth;
    }

  private:
    const CUtensorMap *map;
    bool is_k_major;
    int32_t matrix, row, k, step_depth;
};

} // namespace gemm
