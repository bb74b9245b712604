// Floating-point formats and rounding, without branches. The IR computes in binary32 and binary64,
// to nearest. Any other format or direction is reached by computing a wider result that is exact or
// rounded to odd, and narrowing that: see Boldo and Melquiond, "When double rounding is odd".
// Nothing is wider than a double, so its results are corrected by the sign of their errors.
#pragma once

#include "simt/lower/lowering.h"

typedef enum Rounding {
    ROUND_NEAREST = IR_NEAREST,
    ROUND_TOWARD_ZERO = IR_TOWARD_ZERO,
    ROUND_DOWN = IR_DOWN,
    ROUND_UP = IR_UP,
    ROUND_TO_ODD,
} Rounding;

// What the instruction asks for, with .rn or .rni and their kin.
Rounding rounding_of(const Lowering *l);

uint64_t sign_bit(PtxType type);
uint64_t infinity_bits(PtxType type);
uint64_t least_normal_bits(PtxType type);

// These take values of 32 or 64 bits.
IrInst *real_like(Lowering *l, const IrInst *model, double value);
IrInst *compare_real(Lowering *l, unsigned orders, IrInst *x, double y);
IrInst *is_nan(Lowering *l, IrInst *x);
IrInst *rounded_sum(Lowering *l, IrInst *x, IrInst *y, Rounding rounding); // x - x is +0

// These take doubles, and any rounding but to nearest.
IrInst *rounded_product(Lowering *l, IrInst *x, IrInst *y, Rounding rounding);
IrInst *rounded_quotient(Lowering *l, IrInst *x, IrInst *y, Rounding rounding);
IrInst *rounded_root(Lowering *l, IrInst *x, Rounding rounding);

// Exact. `bits` is 32 or 64.
IrInst *widen(Lowering *l, IrInst *x, PtxType from, unsigned bits);
// From 32 or 64 bits. A NaN of 16 bits is the canonical one.
IrInst *narrow(Lowering *l, IrInst *x, PtxType to, Rounding rounding);

bool flushes(const Lowering *l, PtxType type);
// Makes a subnormal a zero of its sign, if the instruction flushes values of this type.
IrInst *flush(Lowering *l, IrInst *x, PtxType type);

// A GPU rounds as if exponents had no lower end, and then flushes. So a result that only the
// coarser steps of subnormals round up to the least normal number is a zero. `doubled`, the result
// of the same operation at twice the size, tells those apart.
IrInst *flush_rounded(Lowering *l, IrInst *x, IrInst *doubled, PtxType type);
IrInst *twice(Lowering *l, IrInst *x);

IrInst *limit_result(Lowering *l, IrInst *x); // applies .sat or .relu

// An operand, flushed and of at least 32 bits.
IrInst *float_input(Lowering *l, IrInst *x, PtxType type);
// A result: saturated, narrowed and flushed as the instruction says.
IrInst *float_result(Lowering *l, IrInst *x, PtxType type);

// The coarse approximations in double precision read and write only the upper 32 bits.
static inline IrInst *keep_high_word(Lowering *l, IrInst *x)
{
    return with_const(l, IR_AND, x, ~low_bits(32));
}

// subnormals.c: whether the instruction would give another result if the processor flushed them,
// leaving aside the doubles that it computes with.
bool needs_subnormals(const Lowering *l);

// doubles.c: whether any of those may be subnormal.
bool may_have_subnormal_doubles(IrFunction *function);
