// Integer arithmetic, with its saturating and carrying forms.
#include "simt/lower/lowering.h"

IrInst *clamp_to_range(Lowering *l, IrInst *x, unsigned bits, bool is_signed)
{
    uint64_t most = low_bits(bits - is_signed);
    return with_const(l, IR_SMIN, with_const(l, IR_SMAX, x, is_signed ? ~most : 0), most);
}

static IrInst *negate(Lowering *l, IrInst *x)
{
    return binary(l, IR_SUB, constant(l, x->bits, 0), x);
}

IrInst *magnitude(Lowering *l, IrInst *x)
{
    return binary(l, IR_SMAX, x, negate(l, x));
}

static IrOp by_sign(const Lowering *l, IrOp if_signed, IrOp if_unsigned)
{
    return ptx_is_signed(l->type) ? if_signed : if_unsigned;
}

// A sum or a difference that takes in the carry flag, sets it, or both. As on a GPU, x - y is
// x + ~y + 1, so a set flag means that there is no borrow.
static IrInst *carrying(Lowering *l, IrOp op, IrInst *x, IrInst *y, bool takes_carry)
{
    IrInst *carry = takes_carry ? ir_get(&l->b, l->carry) : constant(l, 1, op == IR_SUB);
    IrInst *result = binary(l, IR_ADD, x, op == IR_SUB ? invert(l, y) : y);
    result = binary(l, IR_ADD, result, resize(l, x->bits, carry));
    if (has(l, PTX_MOD_CC))
        write_variable(l, l->carry,
                       choose(l, carry, ir_compare(&l->b, IR_ULE, result, x),
                              ir_compare(&l->b, IR_ULT, result, x)));
    return result;
}

static IrInst *sum(Lowering *l, IrOp op, IrInst *x, IrInst *y)
{
    bool takes_carry = is_opcode(l, PTX_ADDC) || is_opcode(l, PTX_SUBC) || is_opcode(l, PTX_MADC);
    if (takes_carry || has(l, PTX_MOD_CC))
        return carrying(l, op, x, y, takes_carry);
    if (!has(l, PTX_MOD_SAT))
        return binary(l, op, x, y);
    IrInst *exact = binary(l, op, extend(l, 64, l->type, x), extend(l, 64, l->type, y));
    return resize(l, 32, clamp_to_range(l, exact, 32, true));
}

IrInst *integer_add(Lowering *l, IrInst *const *in)
{
    return sum(l, IR_ADD, in[0], in[1]);
}

IrInst *integer_sub(Lowering *l, IrInst *const *in)
{
    return sum(l, IR_SUB, in[0], in[1]);
}

// Moving each factor's 24 bits to the top makes the high word of the product bits 16 to 47.
static IrInst *multiply_24(Lowering *l, IrInst *x, IrInst *y)
{
    x = with_const(l, IR_SHL, x, 8);
    y = with_const(l, IR_SHL, y, 8);
    if (has(l, PTX_MOD_HI))
        return binary(l, by_sign(l, IR_SMULHI, IR_UMULHI), x, y);
    IrOp shift = by_sign(l, IR_ASHR, IR_LSHR);
    return binary(l, IR_MUL, with_const(l, shift, x, 8), with_const(l, shift, y, 8));
}

IrInst *integer_mul(Lowering *l, IrInst *const *in)
{
    if (is_opcode(l, PTX_MUL24) || is_opcode(l, PTX_MAD24))
        return multiply_24(l, in[0], in[1]);
    if (has(l, PTX_MOD_HI))
        return binary(l, by_sign(l, IR_SMULHI, IR_UMULHI), in[0], in[1]);
    unsigned bits = ptx_bits(l->operands[0].type);
    return binary(l, IR_MUL, extend(l, bits, l->type, in[0]), extend(l, bits, l->type, in[1]));
}

IrInst *integer_mad(Lowering *l, IrInst *const *in)
{
    return sum(l, IR_ADD, integer_mul(l, in), in[2]);
}

IrInst *integer_sad(Lowering *l, IrInst *const *in)
{
    IrInst *larger = binary(l, by_sign(l, IR_SMAX, IR_UMAX), in[0], in[1]);
    IrInst *smaller = binary(l, by_sign(l, IR_SMIN, IR_UMIN), in[0], in[1]);
    return binary(l, IR_ADD, binary(l, IR_SUB, larger, smaller), in[2]);
}

IrInst *integer_div(Lowering *l, IrInst *const *in)
{
    return binary(l, by_sign(l, IR_SDIV, IR_UDIV), in[0], in[1]);
}

IrInst *integer_rem(Lowering *l, IrInst *const *in)
{
    return binary(l, by_sign(l, IR_SREM, IR_UREM), in[0], in[1]);
}

IrInst *integer_abs(Lowering *l, IrInst *const *in)
{
    return magnitude(l, in[0]);
}

IrInst *integer_neg(Lowering *l, IrInst *const *in)
{
    return negate(l, in[0]);
}

IrInst *integer_min_max(Lowering *l, IrInst *const *in)
{
    IrOp op = is_opcode(l, PTX_MIN) ? by_sign(l, IR_SMIN, IR_UMIN) : by_sign(l, IR_SMAX, IR_UMAX);
    IrInst *result = binary(l, op, in[0], in[1]);
    return has(l, PTX_MOD_RELU) ? with_const(l, IR_SMAX, result, 0) : result;
}

// dp4a multiplies bytes by bytes, and dp2a half-words by two of the bytes.
IrInst *integer_dot(Lowering *l, IrInst *const *in)
{
    unsigned count = is_opcode(l, PTX_DP4A) ? 4 : 2, first_byte = has(l, PTX_MOD_HI) ? 2 : 0;
    IrInst *total = in[2];
    for (unsigned i = 0; i < count; i++) {
        IrInst *x = extend(l, 32, l->mnemonic->types[0], extract_part(l, in[0], i, 32 / count));
        IrInst *y = extend(l, 32, l->mnemonic->types[1], extract_part(l, in[1], first_byte + i, 8));
        total = binary(l, IR_ADD, total, binary(l, IR_MUL, x, y));
    }
    return total;
}
