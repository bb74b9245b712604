// The operands of the instruction tests: every pair of a type's edge values, then random ones.
// Goldens depend on these exact values.
#pragma once

#include "ptx/types.h"

enum { THREADS = 2048 };

typedef enum Stream {
    STREAM_FIRST, // with the second, every pair of edges
    STREAM_SECOND,
    STREAM_THIRD, // a mixture, here and below
    STREAM_FOURTH,
    STREAM_FIFTH,
    STREAM_ALONE, // each edge once, for an instruction with one operand
    STREAM_COUNT,
} Stream;

uint64_t random_next(uint64_t *state);
uint64_t operand_value(PtxType type, Stream stream, unsigned thread);

// For f16, bf16, f32 and f64.
unsigned fraction_bits(PtxType type);
double real_value(PtxType type, uint64_t bits);
