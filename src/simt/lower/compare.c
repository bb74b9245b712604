// Comparisons and selections.
#include "simt/lower/formats.h"

static PtxModifier comparison_of(const Lowering *l)
{
    return pick(l, PTX_MOD_EQ, PTX_MOD_NAN);
}

IrInst *compare_integers(Lowering *l, bool is_signed, IrInst *x, IrInst *y)
{
    IrCompare less = is_signed ? IR_SLT : IR_ULT, at_most = is_signed ? IR_SLE : IR_ULE;
    switch (comparison_of(l)) {
    case PTX_MOD_EQ: return ir_compare(&l->b, IR_EQ, x, y);
    case PTX_MOD_NE: return ir_compare(&l->b, IR_NE, x, y);
    case PTX_MOD_LT:
    case PTX_MOD_LO: return ir_compare(&l->b, less, x, y);
    case PTX_MOD_LE:
    case PTX_MOD_LS: return ir_compare(&l->b, at_most, x, y);
    case PTX_MOD_GT:
    case PTX_MOD_HI: return ir_compare(&l->b, less, y, x);
    default: return ir_compare(&l->b, at_most, y, x);
    }
}

static IrInst *compare_floats(Lowering *l, PtxType type, IrInst *x, IrInst *y)
{
    static const uint8_t orders[] = {
        [PTX_MOD_EQ] = IR_EQUAL,
        [PTX_MOD_NE] = IR_LESS | IR_GREATER,
        [PTX_MOD_LT] = IR_LESS,
        [PTX_MOD_LE] = IR_LESS | IR_EQUAL,
        [PTX_MOD_GT] = IR_GREATER,
        [PTX_MOD_GE] = IR_GREATER | IR_EQUAL,
        [PTX_MOD_EQU] = IR_UNORDERED | IR_EQUAL,
        [PTX_MOD_NEU] = IR_UNORDERED | IR_LESS | IR_GREATER,
        [PTX_MOD_LTU] = IR_UNORDERED | IR_LESS,
        [PTX_MOD_LEU] = IR_UNORDERED | IR_LESS | IR_EQUAL,
        [PTX_MOD_GTU] = IR_UNORDERED | IR_GREATER,
        [PTX_MOD_GEU] = IR_UNORDERED | IR_GREATER | IR_EQUAL,
        [PTX_MOD_NUM] = IR_LESS | IR_EQUAL | IR_GREATER,
        [PTX_MOD_NAN] = IR_UNORDERED,
    };
    return ir_fcompare(&l->b, orders[comparison_of(l)], float_input(l, x, type),
                       float_input(l, y, type));
}

// Compares the second and third operands, or one half of each if they are packed.
static IrInst *compare_operands(Lowering *l, unsigned half)
{
    PtxType type = ptx_types[l->operands[1].type].element;
    IrInst *x = extract_part(l, input(l, 1), half, ptx_bits(type));
    IrInst *y = extract_part(l, input(l, 2), half, ptx_bits(type));
    return ptx_is_float(type) ? compare_floats(l, type, x, y)
                              : compare_integers(l, ptx_is_signed(type), x, y);
}

static IrInst *combine(Lowering *l, IrInst *outcome)
{
    switch (pick(l, PTX_MOD_AND, PTX_MOD_XOR)) {
    case PTX_MOD_AND: return binary(l, IR_AND, outcome, input(l, 3));
    case PTX_MOD_OR: return binary(l, IR_OR, outcome, input(l, 3));
    case PTX_MOD_XOR: return binary(l, IR_XOR, outcome, input(l, 3));
    default: return outcome;
    }
}

void lower_setp(Lowering *l)
{
    IrInst *first = compare_operands(l, 0), *second = NULL;
    if (l->operands[0].kind == PTX_OPERAND_PAIR)
        second = combine(l, ptx_is_packed(l->type) ? compare_operands(l, 1) : invert(l, first));
    write_pair(l, &l->operands[0], combine(l, first), second);
}

void lower_set(Lowering *l)
{
    unsigned count = ptx_is_packed(l->operands[1].type) ? 2 : 1, bits = ptx_bits(l->type) / count;
    PtxType element = ptx_types[l->type].element;
    uint64_t one = infinity_bits(element) >> 1 & infinity_bits(element); // the exponent is its bias
    IrInst *if_true = constant(l, bits, ptx_is_float(element) ? one : UINT64_MAX), *parts[2];
    for (unsigned half = 0; half < count; half++)
        parts[half] =
            choose(l, combine(l, compare_operands(l, half)), if_true, constant(l, bits, 0));
    output(l, count == 2 ? concatenate(l, parts[0], parts[1]) : parts[0]);
}

IrInst *select_selp(Lowering *l, IrInst *const *in)
{
    return choose(l, in[2], in[0], in[1]);
}

IrInst *select_slct(Lowering *l, IrInst *const *in)
{
    if (l->operands[3].type == PTX_S32)
        return choose(l, is_negative(l, in[2]), in[1], in[0]);
    return choose(l, compare_real(l, IR_GREATER | IR_EQUAL, flush(l, in[2], PTX_F32), 0), in[0],
                  in[1]);
}
