// What the lowerings of matrix products and of matrix moves share.
#pragma once

#include "abi/matrix.h"
#include "simt/lower/lowering.h"

// The instruction's shape, for inputs of this type.
MatrixProduct product_shape(const Lowering *l, PtxType input);

static inline bool is_transposed(const Lowering *l)
{
    return l->mnemonic->n > l->mnemonic->m;
}

// The whole warp runs a matrix instruction together.
static inline void meet_warp(Lowering *l, unsigned count, IrInst **values)
{
    meet(l, constant(l, 32, UINT32_MAX), count, values);
}

// The bits of this lane's number under the mask, moved down.
static inline IrInst *lane_field(Lowering *l, unsigned mask)
{
    IrInst *field = with_const(l, IR_AND, ir_special(&l->b, IR_LANE), mask);
    return with_const(l, IR_LSHR, field, __builtin_ctz(mask));
}

// The two fields that place a lane in a fragment's block.
enum { LINE_OF_LANE = 0x1c, RUN_OF_LANE = 0x03 };

static inline IrInst *scaled_sum(Lowering *l, IrInst *x, unsigned scale, IrInst *y)
{
    return binary(l, IR_ADD, with_const(l, IR_MUL, x, scale), y);
}
