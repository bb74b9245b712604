// A warp's part of a product of floats, on the ordinary FMA units.
#pragma once

#include "gemm/device/writer.cuh"

namespace gemm
{

// Each lane holds a 4 x 4 square of every patch.
template <int M_, int N_> class FmaWarp
{
    using Quad = Vector<float, 4>;
    static constexpr int DOWN = M_ / GEMM_PATCH_M, ACROSS = N_ / GEMM_PATCH_N;

  public:
    static constexpr int M = M_, N = N_, SLICE_DEPTH = 1;

    struct Slice {
        Quad a[DOWN], b[ACROSS];

        template <class TileA, class TileB>
        GEMM_INLINE void load(SharedAddress tile_a, SharedAddress tile_b, int k)
        {
            static_assert(!TileA::K_MAJOR && !TileB::K_MAJOR);
            UNROLLED (int i = 0; i < DOWN; i++)
                a[i] = shared<Quad>(tile_a + TileA::offset(own_row() + i * GEMM_PATCH_M, k));
            UNROLLED (int j = 0; j < ACROSS; j++)
                b[j] = shared<Quad>(tile_b + TileB::offset(own_column() + j * GEMM_PATCH_N, k));
        }
    };

    // It goes to and fro, so that each FMA has a factor of the one before, which needs no port of
    // the register file.
    GEMM_INLINE void multiply(const Slice &slice)
    {
        UNROLLED (int i = 0; i < 4 * DOWN; i++)
            UNROLLED (int turn = 0; turn < 4 * ACROSS; turn++) {
                int j = i % 2 ? 4 * ACROSS - 1 - turn : turn;
                sums[j][i] =
                    __builtin_fmaf(slice.a[i / 4][i % 4], slice.b[j / 4][j % 4], sums[j][i]);
            }
    }

    // One by one: a vector would tie four sums to consecutive registers, whatever banks suit the
    // main loop.
    GEMM_INLINE void fill(Patch<float> patch, int down, int across) const
    {
        UNROLLED (int j = 0; j < 4; j++)
            UNROLLED (int i = 0; i < 4; i++)
                shared<volatile float>(patch.address_of(own_row() + i, own_column() + j)) =
                    sums[4 * across + j][4 * down + i];
    }

  private:
    float sums[4 * ACROSS][4 * DOWN] = {};

    // Four neighbouring lanes form a square. Shared memory serves such pairs of equal addresses in
    // half the time.
    static GEMM_INLINE uint32_t own_row() { return lane() / 2 % 8 * 4; }
    static GEMM_INLINE uint32_t own_column() { return (lane() % 2 + lane() / 16 * 2) * 4; }
};

} // namespace gemm
