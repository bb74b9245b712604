// The implicit product on gemm's staged main loop, whose threads gather the windows themselves.
#pragma once

#include "dnn/implicit/unfolding.cuh"
#include "gemm/device/staged.cuh"

namespace gemm
{

// Copies the tiles of an unfolded image, a chunk of channels at a time. Each thread keeps the spots
// of its rows, and finds one new spot for each step.
template <class Tile, int THREADS, bool SUMS_PLACES> class WindowLoader
{
  public:
    INLINE WindowLoader(const Unfolding &image, uint32_t group, uint32_t row, uint32_t first_k)
        : image(image),
          source(CUdeviceptr(image.array.data) + uint64_t(group) * image.group_pitch * BYTES),
          k(first_k + own_k())
    {
        UNROLLED (int i = 0; i < ROWS; i++)
            rows[i] =
                SUMS_PLACES ? term_at(image, row + own_row(i)) : place_at(image, row + own_row(i));
    }

    INLINE void load(SharedAddress tile)
    {
        Spot step = SUMS_PLACES ? place_at(image, k) : term_at(image, k);
        UNROLLED (int i = 0; i < ROWS; i++) {
            Spot spot = rows[i] + step;
            SharedAddress to = tile + Tile::offset(own_row(i), own_k());
            CUdeviceptr from = source + uint64_t(spot.offset) * BYTES;
            if constexpr (SUMS_PLACES || Tile::K_MAJOR)
                copy<GEMM_CHUNK_BYTES>(to, from, spot.is_in(image));
            else
                UNROLLED (int j = 0; j < WIDTH; j++)
                    copy<BYTES>(to + Tile::offset(0, j), from + j * BYTES, spot.is_in(image));
        }
        k += Tile::DEPTH;
    }

  private:
    static constexpr int BYTES = Tile::ELEMENT_BYTES, WIDTH = GEMM_CHUNK_BYTES / BYTES;
    static constexpr int ROWS = Tile::ROWS * Tile::DEPTH / WIDTH / THREADS;
    // The threads that lie side by side along the channels.
    static constexpr int ABREAST = SUMS_PLACES ? THREADS / Tile::DEPTH : Tile::DEPTH / WIDTH;

    const Unfolding &image;
    CUdeviceptr source;
    uint32_t k;
    Spot rows[ROWS];

    static INLINE uint32_t own_k()
    {
        return SUMS_PLACES ? threadIdx.x / ABREAST : threadIdx.x % ABREAST * WIDTH;
    }

    static INLINE uint32_t own_row(int i)
    {
        return SUMS_PLACES ? (threadIdx.x % ABREAST + i * ABREAST) * WIDTH
                           : threadIdx.x / ABREAST + i * (THREADS / ABREAST);
    }

    // Through the L1 cache, where neighbouring windows find the same pixels.
    template <int SIZE> static INLINE void copy(SharedAddress to, CUdeviceptr from, bool exists)
    {
        asm volatile("{ .reg .pred absent; setp.eq.u32 absent, %3, 0;"
                     "  cp.async.ca.shared.global [%0], [%1], %2, absent; }" ::"r"(to),
                     "l"(from), "n"(SIZE), "r"(uint32_t(exists))
                     : "memory");
    }
};

template <class Block, bool SUMS_PLACES> struct StagedConvolution : Block {
    INLINE void run(const ImplicitProduct &product)
    {
        using TileA = typename Block::TileA;
        using TileB = typename Block::TileB;
        Item item = item_at<TileA::ROWS, TileB::ROWS>(product.schedule, blockIdx.x);
        int32_t k = item.first_step * TileA::DEPTH;
        WindowLoader<TileA, Block::THREADS, SUMS_PLACES> a(product.a, item.product, item.row, k);
        GemmOperand matrix = {product.b.matrix, false, !SUMS_PLACES};
        MatrixLoader<TileB, Block::THREADS, TileB::K_MAJOR == SUMS_PLACES> b(
            matrix, item.product, product.destination.output.terms,
            SUMS_PLACES ? product.a.places : product.a.terms, item.column, k);
        this->multiply(a, b, item.steps);

        __syncthreads(); // the patches take the place of the stages
        Scatterer(product.destination, item.output_index,
                  this->ring + this->own_warp() * Patch<float>::BYTES)
            .write(this->warp, item.row + this->own_row(), item.column + this->own_column());
    }
};

} // namespace gemm
