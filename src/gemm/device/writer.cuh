// Takes a warp's sums from its registers to an epilogue.
#pragma once

#include "gemm/device/epilogue.cuh"

namespace gemm
{

// A warp's own piece of shared memory. Sums pass through it, so that whichever lanes hold them,
// neighbouring lanes write neighbouring elements of D.
template <class Sum> struct Patch {
    static constexpr int M = GEMM_PATCH_M, N = GEMM_PATCH_N;
    static constexpr int BYTES = N * GEMM_PATCH_PITCH * sizeof(Sum);
    SharedAddress address;

    GEMM_INLINE SharedAddress address_of(int row, int column) const
    {
        return address + (row + column * GEMM_PATCH_PITCH) * sizeof(Sum);
    }

    template <int ROWS> GEMM_INLINE InShared<Vector<Sum, ROWS>> &at(int row, int column) const
    {
        return shared<Vector<Sum, ROWS>>(address_of(row, column));
    }

    // Each lane takes ROWS rows of four columns at a time.
    template <int ROWS, class Finisher>
    GEMM_INLINE void drain(const Finisher &epilogue, int32_t rows_left, int32_t row,
                           int32_t column) const
    {
        constexpr int COLUMNS = 4, LANES = M / ROWS;
        int i = lane() % LANES * ROWS;
        ROLLED (int trip = 0; trip < N; trip += COLUMNS * ROWS) {
            int j = trip + lane() / LANES * COLUMNS;
            Vector<Sum, ROWS> sums[COLUMNS];
            UNROLLED (int next = 0; next < COLUMNS; next++)
                sums[next] = at<ROWS>(i, j + next);
            if (i < rows_left)
                epilogue.template finish<ROWS, COLUMNS, Sum>(sums, row + i, column + j);
        }
    }
};

// Finishes the sums whose corner is at `row` and `column` of D, with one copy of the epilogue.
template <class Sums, class Sum, class Finisher>
GEMM_INLINE void write_in_a_loop(const Sums &sums, Patch<Sum> patch, const Finisher &epilogue,
                                 const GemmOutput &output, int32_t row, int32_t column)
{
    constexpr int DOWN = Sums::M / patch.M, PATCHES = DOWN * (Sums::N / patch.N);
    bool is_aligned = epilogue.is_aligned();
    ROLLED (uint32_t number = 0; number < PATCHES; number++) {
        int32_t i = row + number % DOWN * patch.M, j = column + number / DOWN * patch.N;
        int32_t rows_left = output.m - i;
        if (rows_left <= 0 || j >= output.n)
            continue;
        // Registers have no addresses, so each patch needs stores of its own.
        UNROLLED (int candidate = 0; candidate < PATCHES; candidate++)
            if (candidate == number)
                sums.fill(patch, candidate % DOWN, candidate / DOWN);
        __syncwarp();
        if (is_aligned && (rows_left >= patch.M || rows_left % 4 == 0))
            patch.template drain<4>(epilogue, rows_left, i, j);
        else
            patch.template drain<1>(epilogue, rows_left, i, j);
        __syncwarp();
    }
}

// The same for one column of patches, but the commonest epilogue has straight code. That pays where
// no other block is there to hide the loop's branches.
template <class Sums, class Sum, class Finisher>
GEMM_INLINE void write_quickly(const Sums &sums, Patch<Sum> patch, const Finisher &epilogue,
                               const GemmOutput &output, int32_t row, int32_t column)
{
    static_assert(Sums::N == patch.N);
    if (!epilogue.is_plain() || !epilogue.is_aligned() || output.m % 4 != 0)
        return write_in_a_loop(sums, patch, epilogue, output, row, column);
    epilogue.as_plain([&](const auto &plain) INLINED {
        UNROLLED (int i = 0; i < Sums::M; i += patch.M) {
            sums.fill(patch, i / patch.M, 0);
            __syncwarp();
            patch.template drain<4>(plain, output.m - row - i, row + i, column);
            __syncwarp();
        }
    });
}

} // namespace gemm
