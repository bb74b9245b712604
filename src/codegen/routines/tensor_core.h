// The model of a tensor core, which matrix.c computes for any operands and matrix_dense.c, many
// times faster, for the usual ones.
//
// A tensor core adds an accumulator and up to 16 exact products in one step. It aligns them to the
// largest exponent among them, taking a product's as the sum of its factors', and keeps 25 bits
// below that. It truncates the total to a float, or rounds it to the nearest half.
#pragma once

#include "abi/matrix.h"
#include "codegen/routines/routine.h"

enum { MAX_INPUTS = 1024, MAX_SUMS = 256 }; // elements of A or B, and of C
enum { KEPT_BITS = 25, NO_EXPONENT = -1000 };
enum { LEAST_HALF_TOP = -21, LEAST_FLOAT_TOP = -133 }; // it aligns to no exponent below these

// A tf32 is read from the top 19 bits of its register.
#define TF32_MASK (~0U << 13)

static inline MatrixProduct product_of(const CpuLanes *in)
{
    uint64_t high = *WORDS_OF(in[MATRIX_PRODUCT_HIGH]);
    return (MatrixProduct){.word = high << 32 | *WORDS_OF(in[MATRIX_PRODUCT_LOW])};
}

WARP_ROUTINE(routine_multiply_any_integers);
WARP_ROUTINE(routine_multiply_any_floats);
