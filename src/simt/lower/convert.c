// Moves and conversions.
#include "simt/lower/formats.h"

enum { TF32_DROPPED_BITS = 13 };

void lower_mov(Lowering *l)
{
    IrInst *from[4], *to[4];
    unsigned count = read_pieces(l, &l->operands[1], from);
    regroup(l, from, count, min_u64(ptx_bits(l->operands[0].type), 64), to);
    write_pieces(l, &l->operands[0], to);
}

static IrInst *integer_to_integer(Lowering *l, IrInst *x, PtxType from, PtxType to)
{
    if (has(l, PTX_MOD_SAT)) {
        uint64_t most = low_bits(ptx_bits(to) - ptx_is_signed(to));
        if (ptx_is_signed(from))
            x = with_const(l, IR_SMAX, x, ptx_is_signed(to) ? ~most : 0);
        if (most < low_bits(x->bits - ptx_is_signed(from)))
            x = with_const(l, ptx_is_signed(from) ? IR_SMIN : IR_UMIN, x, most);
    }
    return extend(l, ptx_bits(to), from, x);
}

static IrInst *to_nearest_float(Lowering *l, IrInst *x, PtxType from, unsigned bits)
{
    x = extend(l, max_u64(x->bits, 32), from, x);
    return ir_convert(&l->b, ptx_is_signed(from) ? IR_STOF : IR_UTOF, bits, x);
}

// Gives a value that float_result narrows correctly.
static IrInst *integer_to_float(Lowering *l, IrInst *x, PtxType from, PtxType to)
{
    // An integer that binary32 rounds is far beyond the range of binary16.
    bool rounds_once = to != PTX_BF16 && rounding_of(l) == ROUND_NEAREST;
    if (x->bits <= 16 || rounds_once || to == PTX_F16)
        return to_nearest_float(l, x, from, max_u64(ptx_bits(to), 32));
    if (x->bits == 32)
        return to_nearest_float(l, x, from, 64);
    IrInst *high = to_nearest_float(l, extract_part(l, x, 1, 32), from, 64);
    IrInst *low = to_nearest_float(l, resize(l, 32, x), PTX_U32, 64);
    high = binary(l, IR_FMUL, high, real_like(l, high, 0x1p32));
    return rounded_sum(l, high, low, to == PTX_F64 ? rounding_of(l) : ROUND_TO_ODD);
}

static IrInst *float_to_integer(Lowering *l, IrInst *x, PtxType to)
{
    unsigned bits = ptx_bits(to);
    Rounding rounding = rounding_of(l);
    IrInst *whole = rounding == ROUND_TOWARD_ZERO ? x : ir_round(&l->b, (IrRounding)rounding, x);
    IrInst *result;
    if (bits < 32)
        result = resize(
            l, bits,
            clamp_to_range(l, ir_convert(&l->b, IR_FTOS, 32, whole), bits, ptx_is_signed(to)));
    else
        result = ir_convert(&l->b, ptx_is_signed(to) ? IR_FTOS : IR_FTOU, bits, whole);
    if (x->bits < 64 && bits < 64)
        return result;
    return choose(l, is_nan(l, x), constant(l, bits, sign_bit(to)), result);
}

// The result keeps binary32's layout.
static IrInst *float_to_tf32(Lowering *l, IrInst *x)
{
    uint32_t unit = 1U << TF32_DROPPED_BITS;
    IrInst *increment = constant(l, 32, has(l, PTX_MOD_RZ) ? 0 : unit / 2);
    if (has(l, PTX_MOD_RN)) {
        IrInst *is_odd = with_const(l, IR_AND, with_const(l, IR_LSHR, x, TF32_DROPPED_BITS), 1);
        increment = with_const(l, IR_ADD, is_odd, unit / 2 - 1);
    }
    IrInst *nan = has(l, PTX_MOD_RNA) ? x : constant(l, 32, INT32_MAX);
    return with_const(l, IR_AND, choose(l, is_nan(l, x), nan, binary(l, IR_ADD, x, increment)),
                      -unit);
}

static IrInst *float_to_float(Lowering *l, IrInst *x, PtxType to)
{
    if (pick(l, PTX_MOD_RNI, PTX_MOD_RPI))
        x = ir_round(&l->b, (IrRounding)rounding_of(l), x);
    if (to == PTX_TF32)
        x = float_to_tf32(l, float_result(l, x, PTX_F32));
    else
        x = float_result(l, to == PTX_F64 ? widen(l, x, PTX_F32, 64) : x, to);
    if (to == PTX_F32 && l->mnemonic->types[1] == PTX_F16)
        return choose(l, is_nan(l, x), constant(l, 32, INT32_MAX), x);
    if (!has(l, PTX_MOD_SATFINITE))
        return x;
    // For tf32, a GPU takes the step down from a NaN too.
    uint64_t tested = to == PTX_TF32 ? infinity_bits(to) : sign_bit(to) - 1;
    IrInst *is_infinite =
        compare_const(l, IR_EQ, with_const(l, IR_AND, x, tested), infinity_bits(to));
    return choose(l, is_infinite,
                  with_const(l, IR_SUB, x, to == PTX_TF32 ? 1U << TF32_DROPPED_BITS : 1), x);
}

static IrInst *convert(Lowering *l, IrInst *x, PtxType to)
{
    PtxType from = l->mnemonic->types[1];
    if (ptx_is_float(from)) {
        x = float_input(l, x, from);
        return ptx_is_float(to) ? float_to_float(l, x, to) : float_to_integer(l, x, to);
    }
    if (ptx_is_float(to))
        return float_result(l, integer_to_float(l, x, from, to), to);
    return integer_to_integer(l, x, from, to);
}

void lower_cvt(Lowering *l)
{
    PtxType to = ptx_types[l->type].element;
    IrInst *result = convert(l, input(l, 1), to);
    output(l,
           ptx_is_packed(l->type) ? concatenate(l, convert(l, input(l, 2), to), result) : result);
}

// The third operand, the second and the fourth, from the lowest bits up.
void lower_cvt_pack(Lowering *l)
{
    unsigned bits = ptx_bits(l->type);
    IrInst *result = bits < 16 ? input(l, 3) : constant(l, 32, 0);
    for (unsigned i = 1; i <= 2; i++) {
        IrInst *field = clamp_to_range(l, input(l, i), bits, ptx_is_signed(l->type));
        result = binary(l, IR_OR, with_const(l, IR_SHL, result, bits),
                        with_const(l, IR_AND, field, low_bits(bits)));
    }
    output(l, result);
}
