// How the portable kernels reach their elements. They compute in floats, whatever is stored.
#pragma once

#include "dnn/jobs.h"
#include "gemm/device/common.cuh"

#define INLINE GEMM_INLINE
#define KERNEL extern "C" __global__ void __launch_bounds__(LANES *BLOCK_WARPS)

INLINE uint32_t operator/(uint32_t number, const Divisor &divisor)
{
    return (__umulhi(number, divisor.multiplier) + number) >> divisor.shift;
}

// Returns the remainder, and leaves the quotient in `number`.
INLINE uint32_t take_digit(uint32_t &number, const Divisor &base)
{
    uint32_t whole = number;
    number = whole / base;
    return whole - number * base.value;
}

INLINE float load(const Array &array, int32_t at)
{
    return array.is_half ? float(((const _Float16 *)array.data)[at])
                         : ((const float *)array.data)[at];
}

INLINE void store(const Array &array, int32_t at, float value, Blend blend)
{
    value *= blend.alpha;
    if (blend.beta != 0)
        value += blend.beta * load(array, at);
    if (array.is_half)
        ((_Float16 *)array.data)[at] = _Float16(value);
    else
        ((float *)array.data)[at] = value;
}

INLINE float larger(float a, float b, bool propagates_nans)
{
    return propagates_nans && (a != a || b != b) ? a + b : fmaxf(a, b);
}

INLINE uint32_t own_warp()
{
    return blockIdx.x * BLOCK_WARPS + threadIdx.y;
}

template <class Merge> INLINE float merge_lanes(float value, Merge merge)
{
    UNROLLED (int distance = LANES / 2; distance; distance /= 2)
        value = merge(value, __shfl_xor_sync(~0u, value, distance));
    return value;
}

INLINE float sum_lanes(float value)
{
    return merge_lanes(value, [](float a, float b) INLINED { return a + b; });
}

// Where one element lies in each operand, and its number in the walk.
struct Place {
    int32_t in[MOST_OPERANDS];
    uint32_t number;
};

INLINE Place moved(Place place, const Walk &walk, uint32_t dimension, uint32_t distance)
{
    UNROLLED (int i = 0; i < MOST_OPERANDS; i++)
        place.in[i] += int32_t(distance) * walk.strides[i][dimension];
    return place;
}

INLINE Place start_of_row(const Walk &walk, uint32_t row, Place place)
{
    place.number = row * walk.sizes[0].value;
    ROLLED (uint32_t dimension = 1; dimension < walk.rank; dimension++)
        place = moved(place, walk, dimension, take_digit(row, walk.sizes[dimension]));
    return place;
}

// Visits a piece. The warp's lanes either share its elements out, or each visit them all.
//
// A stride that is known only at run time makes the CPU device gather. So a kernel names the values
// of Walk.dense that are common, and gets a loop with constant strides for each.
template <bool SHARED_OUT, uint32_t... COMMON, class Visit>
INLINE void visit_piece(const Walk &walk, uint32_t piece, Place origin, Visit visit)
{
    uint32_t row = piece, first = take_digit(row, walk.pieces_per_row) * walk.piece_length;
    uint32_t end = min(first + walk.piece_length, walk.sizes[0].value);
    Place start = start_of_row(walk, row, origin);
    auto loop = [&](uint32_t dense) INLINED {
        ROLLED (; first < end; first += SHARED_OUT ? LANES : 1) {
            uint32_t column = first + (SHARED_OUT ? threadIdx.x : 0);
            Place place = start;
            UNROLLED (int i = 0; i < MOST_OPERANDS; i++)
                place.in[i] += int32_t(column) * (dense ? dense >> i & 1 : walk.strides[i][0]);
            place.number += column;
            if (column < end)
                visit(place);
        }
        return true;
    };
    if (!((SHARED_OUT && walk.dense == COMMON && loop(COMMON)) || ...))
        loop(0);
}

template <uint32_t... COMMON, class Visit> INLINE void visit_elements(const Walk &walk, Visit visit)
{
    if (own_warp() < walk.pieces)
        visit_piece<true, COMMON...>(walk, own_warp(), Place{}, visit);
}
