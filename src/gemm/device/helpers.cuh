// The kernels around a product: one before it that copies operands into a form which the fast
// loaders take, and one after it that adds up the splits of k.
#pragma once

#include "gemm/device/epilogue.cuh"

namespace gemm
{

// Each thread gathers one chunk. Neighbouring threads read near each other, and at least two write
// one sector.
template <class Element> GEMM_INLINE void pack_chunk(const GemmPacking &packing, uint32_t block)
{
    constexpr int WIDTH = GEMM_CHUNK_BYTES / sizeof(Element);
    uint32_t matrix = block / packing.blocks_per_matrix;
    uint32_t number = block % packing.blocks_per_matrix * GEMM_HELPER_THREADS + threadIdx.x;
    uint32_t line = packing.transposes ? number / 2 % packing.lines : number / packing.chunks;
    uint32_t chunk =
        packing.transposes ? number / 2 / packing.lines * 2 + number % 2 : number % packing.chunks;
    if (line >= packing.lines || chunk >= packing.chunks)
        return;

    int64_t leading = packing.from.matrix.leading;
    int64_t along = packing.transposes ? leading : 1, across = packing.transposes ? 1 : leading;
    CUdeviceptr from = address_of(packing.from, matrix, sizeof(Element)) +
                       (line * across + chunk * WIDTH * along) * sizeof(Element);
    Vector<Element, WIDTH> elements = 0;
    UNROLLED (uint32_t i = 0; i < WIDTH; i++, from += along * sizeof(Element))
        if (chunk * WIDTH + i < packing.length)
            elements[i] = global<Element>(from);
    uint64_t index = (uint64_t(matrix) * packing.lines + line) * packing.chunks + chunk;
    global<Vector<Element, WIDTH>>(packing.to + index * GEMM_CHUNK_BYTES) = elements;
}

GEMM_INLINE void pack(const GemmPackings &packings)
{
    bool is_a = blockIdx.x < packings.a.blocks;
    GemmPacking a = packings.a, b = packings.b, packing = is_a ? a : b;
    uint32_t block = is_a ? blockIdx.x : blockIdx.x - a.blocks;
    follow_previous_kernel();
    if (packings.element_bytes == 1)
        pack_chunk<uint8_t>(packing, block);
    else if (packings.element_bytes == 2)
        pack_chunk<uint16_t>(packing, block);
    else
        pack_chunk<uint32_t>(packing, block);
}

// Each thread finishes one element. It adds the splits in order, so every run gives the same bits.
template <GemmMath MATH> GEMM_INLINE void reduce(const GemmReduction &reduction)
{
    using Sum = SumOf<MATH>;
    constexpr int AT_ONCE = 16;
    const GemmOutput &output = reduction.output;
    const GemmMatrix &partials = reduction.partials.matrix;
    uint32_t product = blockIdx.x / reduction.blocks_per_product;
    uint32_t number = blockIdx.x % reduction.blocks_per_product * GEMM_HELPER_THREADS + threadIdx.x;
    int32_t row = number % output.m, column = number / output.m;
    follow_previous_kernel();
    if (column >= output.n)
        return;

    CUdeviceptr from = address_of(reduction.partials, product * reduction.splits, sizeof(Sum)) +
                       (row + column * partials.leading) * sizeof(Sum);
    Vector<Sum, 1> total[1] = {};
    ROLLED (int32_t left = reduction.splits; left > 0; left -= AT_ONCE) {
        Sum parts[AT_ONCE] = {};
        UNROLLED (int i = 0; i < AT_ONCE; i++, from += partials.stride * sizeof(Sum))
            if (i < left)
                parts[i] = global<Sum>(from);
        UNROLLED (Sum part : parts)
            total[0] += part;
    }
    with_epilogue<MATH>(output, product, [&](const auto &epilogue) INLINED {
        epilogue.template finish<1, 1, Sum>(total, row, column);
    });
}

} // namespace gemm
