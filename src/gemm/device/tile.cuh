// An operand's rows in shared memory, for one step along k.
#pragma once

#include "gemm/device/common.cuh"

namespace gemm
{

template <GemmMath MATH, int ROWS_, int DEPTH_, bool K_MAJOR_> struct Tile {
    static constexpr int ROWS = ROWS_, DEPTH = DEPTH_;
    static constexpr bool K_MAJOR = K_MAJOR_;
    static constexpr int ELEMENT_BYTES = GEMM_ELEMENT_BYTES(MATH);
    static constexpr int LINE_BYTES = GEMM_LINE_BYTES(MATH, ROWS, DEPTH, K_MAJOR);
    static constexpr int BYTES = GEMM_TILE_BYTES(MATH, ROWS, DEPTH, K_MAJOR);

    // It is linear, so a lane's part of an address and the constant part can be added.
    static GEMM_INLINE uint32_t offset(uint32_t row, uint32_t k)
    {
        return K_MAJOR ? row * LINE_BYTES + k * ELEMENT_BYTES
                       : k * LINE_BYTES + row * ELEMENT_BYTES;
    }
};

} // namespace gemm
