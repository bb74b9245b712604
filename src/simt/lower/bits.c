// Logic, shifts and bit fields. Much here leans on the IR's rule that a shift past the width shifts
// everything out, which is PTX's rule too.
#include "simt/lower/lowering.h"

IrInst *bits_logic(Lowering *l, IrInst *const *in)
{
    return binary(l,
                  is_opcode(l, PTX_AND)  ? IR_AND
                  : is_opcode(l, PTX_OR) ? IR_OR
                                         : IR_XOR,
                  in[0], in[1]);
}

IrInst *bits_not(Lowering *l, IrInst *const *in)
{
    return invert(l, in[0]);
}

IrInst *bits_cnot(Lowering *l, IrInst *const *in)
{
    return resize(l, in[0]->bits, compare_const(l, IR_EQ, in[0], 0));
}

// The function of `count` inputs that has this truth table. The first input picks its upper half.
static IrInst *apply_truth_table(Lowering *l, unsigned table, IrInst *const *in, unsigned count)
{
    if (!count)
        return constant(l, 32, table & 1 ? UINT32_MAX : 0);
    unsigned half = 1U << (count - 1), lower = table & low_bits(half),
             upper = table >> half & low_bits(half);
    IrInst *if_clear = apply_truth_table(l, lower, in + 1, count - 1);
    if (lower == upper)
        return if_clear;
    IrInst *difference = apply_truth_table(l, lower ^ upper, in + 1, count - 1);
    return binary(l, IR_XOR, if_clear, binary(l, IR_AND, in[0], difference));
}

void lower_lop3(Lowering *l)
{
    IrInst *in[] = {input(l, 1), input(l, 2), input(l, 3)}, *flag = NULL;
    IrInst *result = apply_truth_table(l, l->operands[4].value, in, COUNT_OF(in));
    PtxModifier logic = pick(l, PTX_MOD_AND, PTX_MOD_OR);
    if (logic)
        flag = binary(l, logic == PTX_MOD_AND ? IR_AND : IR_OR, compare_const(l, IR_NE, result, 0),
                      input(l, 5));
    write_pair(l, &l->operands[0], result, flag);
}

IrInst *bits_shl(Lowering *l, IrInst *const *in)
{
    return binary(l, IR_SHL, in[0], in[1]);
}

IrInst *bits_shr(Lowering *l, IrInst *const *in)
{
    return binary(l, ptx_is_signed(l->type) ? IR_ASHR : IR_LSHR, in[0], in[1]);
}

static IrInst *clamp_or_wrap(Lowering *l, IrInst *amount)
{
    return has(l, PTX_MOD_CLAMP) ? with_const(l, IR_UMIN, amount, 32)
                                 : with_const(l, IR_AND, amount, 31);
}

static IrInst *subtract_from(Lowering *l, uint32_t total, IrInst *x)
{
    return binary(l, IR_SUB, constant(l, 32, total), x);
}

IrInst *bits_shf(Lowering *l, IrInst *const *in)
{
    IrInst *amount = clamp_or_wrap(l, in[2]), *rest = subtract_from(l, 32, amount);
    bool is_left = has(l, PTX_MOD_L);
    IrInst *high = binary(l, IR_SHL, in[1], is_left ? amount : rest);
    return binary(l, IR_OR, high, binary(l, IR_LSHR, in[0], is_left ? rest : amount));
}

IrInst *bits_popc(Lowering *l, IrInst *const *in)
{
    return resize(l, 32, unary(l, IR_POPC, in[0]));
}

IrInst *bits_clz(Lowering *l, IrInst *const *in)
{
    return resize(l, 32, unary(l, IR_CLZ, in[0]));
}

IrInst *bits_bfind(Lowering *l, IrInst *const *in)
{
    IrInst *x = in[0];
    if (ptx_is_signed(l->type))
        x = binary(l, IR_XOR, x, with_const(l, IR_ASHR, x, x->bits - 1));
    IrInst *zeros = bits_clz(l, &x);
    if (!has(l, PTX_MOD_SHIFTAMT))
        return subtract_from(l, x->bits - 1, zeros);
    return choose(l, compare_const(l, IR_EQ, x, 0), constant(l, 32, UINT32_MAX), zeros);
}

IrInst *bits_fns(Lowering *l, IrInst *const *in)
{
    return ir_routine(&l->b, "routine_find_nth_set", 32, 3, in);
}

IrInst *bits_brev(Lowering *l, IrInst *const *in)
{
    return unary(l, IR_BREV, in[0]);
}

static IrInst *low_mask(Lowering *l, unsigned bits, IrInst *length)
{
    return invert(l, binary(l, IR_SHL, constant(l, bits, UINT64_MAX), length));
}

// The `length` lowest bits, extended as the instruction's type says.
static IrInst *extend_field(Lowering *l, IrInst *x, IrInst *length)
{
    if (!ptx_is_signed(l->type))
        return binary(l, IR_AND, x, low_mask(l, x->bits, length));
    IrInst *unused = subtract_from(l, x->bits, with_const(l, IR_UMIN, length, x->bits));
    return binary(l, IR_ASHR, binary(l, IR_SHL, x, unused), unused);
}

// PTX asks for a position or a length below 256. A GPU ignores the higher bits in the 32-bit forms.
static IrInst *field_extent(Lowering *l, IrInst *x)
{
    return ptx_bits(l->type) == 32 ? with_const(l, IR_AND, x, 0xff) : x;
}

IrInst *bits_bfe(Lowering *l, IrInst *const *in)
{
    IrInst *shifted = bits_shr(l, (IrInst *[]){in[0], field_extent(l, in[1])});
    return extend_field(l, shifted, field_extent(l, in[2]));
}

IrInst *bits_bfi(Lowering *l, IrInst *const *in)
{
    IrInst *position = field_extent(l, in[2]);
    IrInst *mask = binary(l, IR_SHL, low_mask(l, in[0]->bits, field_extent(l, in[3])), position);
    return blend(l, mask, binary(l, IR_SHL, in[0], position), in[1]);
}

IrInst *bits_szext(Lowering *l, IrInst *const *in)
{
    return extend_field(l, in[0], clamp_or_wrap(l, in[1]));
}

IrInst *bits_bmsk(Lowering *l, IrInst *const *in)
{
    return binary(l, IR_SHL, low_mask(l, 32, clamp_or_wrap(l, in[1])), clamp_or_wrap(l, in[0]));
}

static IrInst *has_bit(Lowering *l, IrInst *x, unsigned bit)
{
    return compare_const(l, IR_NE, with_const(l, IR_AND, x, 1U << bit), 0);
}

// Each named mode is four ordinary selectors, of which the low two bits of the operand pick one.
static IrInst *prmt_selector(Lowering *l, IrInst *operand)
{
    static const uint64_t selectors[] = {
        0x6543543243213210, // f4e
        0x0123701267015670, // b4e
        0x3333222211110000, // rc8
        0x3333322232113210, // ecl
        0x3210221011100000, // ecr
        0x3232101032321010, // rc16
    };
    PtxModifier mode = pick(l, PTX_MOD_F4E, PTX_MOD_RC16);
    if (!mode)
        return operand;
    IrInst *shift = with_const(l, IR_MUL, with_const(l, IR_AND, operand, 3), 16);
    return resize(l, 32, binary(l, IR_LSHR, constant(l, 64, selectors[mode - PTX_MOD_F4E]), shift));
}

IrInst *bits_prmt(Lowering *l, IrInst *const *in)
{
    IrInst *selector = prmt_selector(l, in[2]), *result = constant(l, 32, 0);
    for (unsigned i = 0; i < 4; i++) {
        IrInst *nibble = with_const(l, IR_LSHR, selector, 4 * i);
        IrInst *source = choose(l, has_bit(l, nibble, 2), in[1], in[0]);
        IrInst *byte =
            binary(l, IR_LSHR, source, with_const(l, IR_SHL, with_const(l, IR_AND, nibble, 3), 3));
        IrInst *sign = with_const(l, IR_ASHR, with_const(l, IR_SHL, byte, 24), 31);
        byte = with_const(l, IR_AND, choose(l, has_bit(l, nibble, 3), sign, byte), 0xff);
        result = binary(l, IR_OR, result, with_const(l, IR_SHL, byte, 8 * i));
    }
    return result;
}
