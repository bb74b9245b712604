// How the routines of this folder are written. abi/kernel.h states what they are.
#pragma once

#include "abi/kernel.h"

#define UNUSED __attribute__((unused))

#define WARP_ROUTINE(name)                                                                \
    void name(UNUSED const CpuBlock *block, UNUSED uint32_t warp, UNUSED LaneMask active, \
              UNUSED CpuLanes *out, UNUSED const CpuLanes *in)

// The lanes of a word routine's operand or result.
#define WORDS_OF(lanes) ((uint32_t *)(lanes))

// Of doubles. `rounding` is an IrRounding.
uint64_t routine_directed_fma(uint64_t rounding, uint64_t x, uint64_t y, uint64_t z);
