// What the integer operations mean, for the passes that compute ahead of time.
#pragma once

#include "simt/ir.h"

// The result of `inst` if its operands had the values `args`. False if it is no integer operation.
bool evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result);

enum { ANY_WARP = CPU_MAX_BLOCK_WARPS };

// False unless the value follows from constants and those numbers in a few steps.
bool evaluate_in_thread(const IrInst *inst, unsigned warp, unsigned lane, uint64_t *result);

// The bits of the result that are clear, given those of the operands.
uint64_t evaluate_known_zeros(const IrInst *inst);

static inline uint64_t largest_value(const IrInst *inst)
{
    return ~inst->known_zeros & low_bits(inst->bits);
}
