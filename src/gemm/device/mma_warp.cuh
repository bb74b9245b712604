// A warp's part of a product, on tensor cores by mma.sync.
//
// The instruction's lanes hold pairs along the rows of its result, and D is column-major. So it
// computes the transpose: its first operand is 16 rows of our B, and its second 8 rows of our A.
#pragma once

#include "gemm/device/writer.cuh"

namespace gemm
{

// Sums in the layout of the tensor cores, which wgmma shares.
template <class Sum, int M_, int N_> struct TensorSums {
    static constexpr int M = M_, N = N_;
    Sum sums[N / 16][M / 8][4] = {};

    GEMM_INLINE void fill(Patch<Sum> patch, int down, int across) const
    {
        constexpr int BLOCKS = patch.M / 8;
        UNROLLED (int i = 0; i < BLOCKS; i++)
            UNROLLED (int half = 0; half < 2; half++) {
                const Sum *pair = &sums[across][down * BLOCKS + i][2 * half];
                patch.template at<2>(8 * i + lane() % 4 * 2, 8 * half + lane() / 4) =
                    Vector<Sum, 2>{pair[0], pair[1]};
            }
    }
};

// Sixteen rows of an operand, as deep as one instruction goes: a register for each eight rows and
// each half of the depth.
template <GemmMath MATH> struct Fragment {
    static constexpr int BYTES = GEMM_ELEMENT_BYTES(MATH), DEPTH = BYTES < 4 ? 32 / BYTES : 8;
    using Register = std::conditional_t<MATH == GEMM_F64, double, uint32_t>;
    Register at[2][2];

    // An instruction takes an operand in consecutive registers, and so does ldmatrix give them.
    // The first operand counts rows first, and the second depth.
    template <class Tile, bool IS_FIRST> GEMM_INLINE void load(SharedAddress tile)
    {
        if constexpr (BYTES == 2 || (Tile::K_MAJOR && BYTES <= 4)) {
            uint32_t matrix = lane() / 8, line = lane() % 8;
            uint32_t row = (IS_FIRST ? matrix % 2 : matrix / 2) * 8;
            uint32_t k = (IS_FIRST ? matrix / 2 : matrix % 2) * (DEPTH / 2);
            tile += Tile::K_MAJOR ? Tile::offset(row + line, k) : Tile::offset(row, k + line);
            load_matrices<!Tile::K_MAJOR>(tile, at[0][0], at[IS_FIRST][!IS_FIRST],
                                          at[!IS_FIRST][IS_FIRST], at[1][1]);
        } else {
            tile += Tile::offset(lane() / 4, lane() % 4);
            UNROLLED (int i = 0; i < 2; i++)
                UNROLLED (int half = 0; half < 2; half++)
                    at[i][half] = shared<Register>(tile + Tile::offset(8 * i, 4 * half));
        }
        // The tensor cores would drop the last 13 bits unrounded.
        if constexpr (MATH == GEMM_TF32)
            UNROLLED (int i = 0; i < 4; i++)
                asm("cvt.rna.tf32.f32 %0, %0;" : "+r"(at[i / 2][i % 2]));
    }

    template <bool TRANSPOSED>
    static GEMM_INLINE void load_matrices(SharedAddress line, uint32_t &first, uint32_t &second,
                                          uint32_t &third, uint32_t &fourth)
    {
#define LDMATRIX(modifier)                                                                      \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                 : "=r"(first), "=r"(second), "=r"(third), "=r"(fourth)                         \
                 : "r"(line)                                                                    \
                 : "memory")
        if constexpr (TRANSPOSED)
            LDMATRIX(".trans");
        else
            LDMATRIX("");
#undef LDMATRIX
    }
};

template <GemmMath MATH, class Register>
GEMM_INLINE void mma(SumOf<MATH> (&sums)[4], const Register (&first)[2][2],
                     const Register (&second)[2])
{
#define MMA(shape, types, sum, factor)                                              \
    asm volatile("mma.sync.aligned." shape ".row.col." types                        \
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])           \
                 : factor(first[0][0]), factor(first[1][0]), factor(first[0][1]),   \
                   factor(first[1][1]), factor(second[0]), factor(second[1]))
    if constexpr (MATH == GEMM_TF32)
        MMA("m16n8k8", "f32.tf32.tf32.f32", "+f", "r");
    else if constexpr (MATH == GEMM_F16)
        MMA("m16n8k16", "f32.f16.f16.f32", "+f", "r");
    else if constexpr (MATH == GEMM_BF16)
        MMA("m16n8k16", "f32.bf16.bf16.f32", "+f", "r");
    else if constexpr (MATH == GEMM_I8)
        MMA("m16n8k32", "s32.s8.s8.s32", "+r", "r");
    else if constexpr (IS_HOPPER) // which reaches only half its rate with the smaller shape
        MMA("m16n8k8", "f64.f64.f64.f64", "+d", "d");
    else
        UNROLLED (int half = 0; half < 2; half++)
            UNROLLED (int i = 0; i < 2; i++)
                asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"
                             " {%0, %1}, {%2}, {%3}, {%0, %1};"
                             : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
                             : "d"(first[i][half]), "d"(second[half]));
#undef MMA
}

template <GemmMath MATH, int M, int N> struct MmaWarp : TensorSums<SumOf<MATH>, M, N> {
    static constexpr int SLICE_DEPTH = Fragment<MATH>::DEPTH;

    struct Slice {
        Fragment<MATH> a[M / 16], b[N / 16];

        template <class TileA, class TileB>
        GEMM_INLINE void load(SharedAddress tile_a, SharedAddress tile_b, int k)
        {
            UNROLLED (int j = 0; j < N / 16; j++)
                b[j].template load<TileB, true>(tile_b + TileB::offset(16 * j, k));
            UNROLLED (int i = 0; i < M / 16; i++)
                a[i].template load<TileA, false>(tile_a + TileA::offset(16 * i, k));
        }
    };

    GEMM_INLINE void multiply(const Slice &slice)
    {
        UNROLLED (int j = 0; j < N / 16; j++)
            UNROLLED (int i = 0; i < M / 8; i++)
                mma<MATH>(this->sums[j][i], slice.b[j].at, slice.a[i / 2].at[i % 2]);
    }
};

} // namespace gemm
