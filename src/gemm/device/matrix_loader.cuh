// Copies the tiles of a matrix to shared memory, with all of a block's threads, and puts zeros
// beyond its edges.
#pragma once

#include "gemm/device/tile.cuh"

namespace gemm
{

// With TRANSPOSES, the matrix may have either layout. Otherwise it has the tile's.
template <class Tile, int THREADS, bool TRANSPOSES> class MatrixLoader
{
  public:
    // The first tile begins at `row` and `k` of an operand that has `rows` and `depth` in all.
    GEMM_INLINE MatrixLoader(const GemmOperand &operand, uint32_t index, int32_t rows,
                             int32_t depth, int32_t row, int32_t k)
        : line_bytes(operand.matrix.leading * BYTES), source(address_of(operand, index, BYTES)),
          is_transposed(TRANSPOSES && operand.is_k_major != Tile::K_MAJOR),
          is_aligned((source | line_bytes) % GEMM_CHUNK_BYTES == 0)
    {
        with_pattern([&](auto pattern) INLINED {
            uint32_t along = threadIdx.x % pattern.LANES * pattern.WIDTH;
            uint32_t across = threadIdx.x / pattern.LANES;
            uint32_t own_row = pattern.K_MAJOR ? across : along;
            uint32_t own_k = pattern.K_MAJOR ? along : across;
            target = Tile::offset(own_row, own_k);
            row += own_row, k += own_k;
            source += (pattern.K_MAJOR ? row : k) * line_bytes +
                      int64_t(pattern.K_MAJOR ? k : row) * BYTES;
        });
        rows_left = rows - row;
        depth_left = depth - k;
    }

    // Starts to copy the next tile. It has arrived after cp.async.wait_group and a barrier.
    GEMM_INLINE void load(SharedAddress tile)
    {
        with_pattern([&](auto pattern) INLINED {
            if constexpr (pattern.WIDTH * BYTES >= 4)
                copy_asynchronously(pattern, tile + target);
            else
                copy_through_registers(pattern, tile + target);
            source += Tile::DEPTH * (pattern.K_MAJOR ? BYTES : line_bytes);
        });
        depth_left -= Tile::DEPTH;
    }

  private:
    static constexpr int BYTES = Tile::ELEMENT_BYTES;

    int64_t line_bytes;
    CUdeviceptr source; // this and the rest are of the thread's first element
    uint32_t target;
    int32_t rows_left, depth_left;
    bool is_transposed, is_aligned;

    // How the threads cover a tile: LANES of them lie along each line of the matrix, WIDTH elements
    // apart. A thread's accesses are then ALONG in each of ACROSS lines.
    template <bool K_MAJOR_, int WIDTH_> struct Pattern {
        static constexpr bool K_MAJOR = K_MAJOR_;
        static constexpr int WIDTH = WIDTH_;
        static constexpr int PER_LINE = (K_MAJOR ? Tile::DEPTH : Tile::ROWS) / WIDTH;
        // In a transposition they write to different lines, so few banks are shared by few lanes.
        static constexpr int MOST_LANES = K_MAJOR == Tile::K_MAJOR ? WARP : WARP / BYTES;
        static constexpr int LANES = PER_LINE < MOST_LANES ? PER_LINE : MOST_LANES;
        static constexpr int SPAN = LANES * WIDTH, LINES = THREADS / LANES;
        static constexpr int ALONG = PER_LINE / LANES;
        static constexpr int HEIGHT = K_MAJOR ? Tile::ROWS : Tile::DEPTH;
        static constexpr int ACROSS = (HEIGHT + LINES - 1) / LINES;
        static_assert(HEIGHT % LINES == 0 || ACROSS == 1);

        static GEMM_INLINE bool is_idle()
        {
            return HEIGHT < LINES && threadIdx.x / LANES >= HEIGHT;
        }

        static GEMM_INLINE uint32_t offset(int along, int across)
        {
            return K_MAJOR ? Tile::offset(across, along) : Tile::offset(along, across);
        }
    };

    template <class Action> GEMM_INLINE void with_pattern(Action action) const
    {
        if constexpr (TRANSPOSES)
            if (is_transposed)
                return action(Pattern<!Tile::K_MAJOR, 1>());
        if (is_aligned)
            action(Pattern<Tile::K_MAJOR, GEMM_CHUNK_BYTES / BYTES>());
        else
            action(Pattern<Tile::K_MAJOR, 1>());
    }

    template <class P> GEMM_INLINE void copy_asynchronously(P, SharedAddress to) const
    {
        if (P::is_idle())
            return;
        int32_t length = P::K_MAJOR ? depth_left : rows_left;
        int32_t height = P::K_MAJOR ? rows_left : depth_left;
        if constexpr (P::WIDTH == 1) {
            for_each_access<P>(to, [&](SharedAddress into, CUdeviceptr from, int i, int j) INLINED {
                copy_element(into, from, i < length && j < height);
            });
        } else if (BYTES == 8 && length >= (P::ALONG - 1) * P::SPAN + P::WIDTH &&
                   height > (P::ACROSS - 1) * P::LINES) {
            // A copy of variable size takes several instructions. Doubles have so many copies that
            // it pays to keep those for the edges.
            for_each_access<P>(to, [](SharedAddress into, CUdeviceptr from, int, int)
                                       INLINED { copy_chunk(into, from); });
        } else {
            for_each_access<P>(to, [&](SharedAddress into, CUdeviceptr from, int i, int j) INLINED {
                copy_chunk(into, from, j < height ? max(0, min(length - i, P::WIDTH)) * BYTES : 0);
            });
        }
    }

    template <class P, class Action>
    GEMM_INLINE void for_each_access(SharedAddress to, Action action) const
    {
        CUdeviceptr line = source;
        UNROLLED (int j = 0; j < P::ACROSS; j++, line += P::LINES * line_bytes)
            UNROLLED (int i = 0; i < P::ALONG; i++) {
                int along = i * P::SPAN, across = j * P::LINES;
                action(to + P::offset(along, across), line + along * BYTES, along, across);
            }
    }

    // cp.async moves no less than four bytes. This is the last resort, so its code is kept short.
    template <class P> GEMM_INLINE void copy_through_registers(P, SharedAddress to) const
    {
        using Element = std::conditional_t<BYTES == 1, uint8_t, uint16_t>;
        constexpr int COUNT = P::ALONG * P::ACROSS, AT_ONCE = 4;
        static_assert(P::HEIGHT >= P::LINES && COUNT % AT_ONCE == 0);
        int32_t length = P::K_MAJOR ? depth_left : rows_left;
        int32_t height = P::K_MAJOR ? rows_left : depth_left;
        ROLLED (uint32_t first = 0; first < COUNT; first += AT_ONCE) {
            Element elements[AT_ONCE];
            uint32_t offsets[AT_ONCE];
            UNROLLED (int next = 0; next < AT_ONCE; next++) {
                int32_t along = (first + next) % P::ALONG * P::SPAN;
                int32_t across = (first + next) / P::ALONG * P::LINES;
                offsets[next] = P::offset(along, across);
                elements[next] = 0;
                if (along < length && across < height)
                    elements[next] = global<Element>(source + across * line_bytes + along * BYTES);
            }
            UNROLLED (int next = 0; next < AT_ONCE; next++)
                shared<Element>(to + offsets[next]) = elements[next];
        }
    }

    static GEMM_INLINE void copy_chunk(SharedAddress to, CUdeviceptr from)
    {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;"
                     :
                     : "r"(to), "l"(from)
                     : "memory");
    }

    // This and the next write zeros for what is not there.
    static GEMM_INLINE void copy_chunk(SharedAddress to, CUdeviceptr from, uint32_t bytes_there)
    {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                     :
                     : "r"(to), "l"(from), "r"(bytes_there)
                     : "memory");
    }

    static GEMM_INLINE void copy_element(SharedAddress to, CUdeviceptr from, bool is_there)
    {
        asm volatile("{ .reg .pred absent; setp.eq.u32 absent, %3, 0;"
                     "  cp.async.ca.shared.global.L2::128B [%0], [%1], %2, absent; }"
                     :
                     : "r"(to), "l"(from), "n"(BYTES), "r"(uint32_t(is_there))
                     : "memory");
    }
};

} // namespace gemm
