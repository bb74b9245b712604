// The video instructions. Each extends parts of two registers, computes exactly on them, may
// saturate, and then merges the results into a third register or accumulates them there. The scalar
// ones have one lane, computed in 64 bits; the others have two or four, computed in 32.
#include "simt/lower/lowering.h"

static unsigned lane_count(const Lowering *l)
{
    return l->mnemonic->opcode >= PTX_VADD4 ? 4 : l->mnemonic->opcode >= PTX_VADD2 ? 2 : 1;
}

// A comparison has no type for its result.
static bool is_comparison(const Lowering *l)
{
    return !l->mnemonic->types[2];
}

// What one lane takes from the first or second source.
static IrInst *source_part(Lowering *l, unsigned source, unsigned lane)
{
    PtxType type = l->mnemonic->types[source + !is_comparison(l)];
    PtxSelector selector = l->operands[1 + source].selector;
    unsigned lanes = lane_count(l);
    if (lanes == 1) {
        IrInst *whole = input(l, 1 + source);
        return extend(l, 64, type,
                      selector.bits ? extract_part(l, whole, selector.parts[0], selector.bits)
                                    : whole);
    }
    unsigned part = selector.bits ? selector.parts[lane] : source * lanes + lane;
    return extend(l, 32, type,
                  extract_part(l, input(l, 1 + part / lanes), part % lanes, 32 / lanes));
}

// A product or a left shift of unsigned words can pass 2^63, where it would pass for negative. Only
// saturation looks that high, so any large number will do instead.
static IrInst *keep_positive(Lowering *l, IrInst *x)
{
    return has(l, PTX_MOD_SAT) ? with_const(l, IR_UMIN, x, UINT64_C(1) << 62) : x;
}

static IrInst *shift_amount(Lowering *l, IrInst *y)
{
    y = resize(l, 32, y);
    return has(l, PTX_MOD_CLAMP) ? with_const(l, IR_UMIN, y, 32) : with_const(l, IR_AND, y, 31);
}

// Halves round away from zero.
static IrInst *average(Lowering *l, IrInst *x, IrInst *y)
{
    IrInst *sum = binary(l, IR_ADD, x, y);
    return with_const(l, IR_ASHR,
                      binary(l, IR_ADD, sum, resize(l, 32, invert(l, is_negative(l, sum)))), 1);
}

static IrInst *compute_lane(Lowering *l, unsigned lane)
{
    IrInst *x = source_part(l, 0, lane), *y = source_part(l, 1, lane);
    switch (l->mnemonic->opcode) {
    case PTX_VADD:
    case PTX_VADD2:
    case PTX_VADD4: return binary(l, IR_ADD, x, y);
    case PTX_VSUB:
    case PTX_VSUB2:
    case PTX_VSUB4: return binary(l, IR_SUB, x, y);
    case PTX_VABSDIFF:
    case PTX_VABSDIFF2:
    case PTX_VABSDIFF4: return magnitude(l, binary(l, IR_SUB, x, y));
    case PTX_VMIN:
    case PTX_VMIN2:
    case PTX_VMIN4: return binary(l, IR_SMIN, x, y);
    case PTX_VMAX:
    case PTX_VMAX2:
    case PTX_VMAX4: return binary(l, IR_SMAX, x, y);
    case PTX_VAVRG2:
    case PTX_VAVRG4: return average(l, x, y);
    case PTX_VSHL:
        x = binary(l, IR_SHL, x, shift_amount(l, y));
        return ptx_is_signed(l->mnemonic->types[1]) ? x : keep_positive(l, x);
    case PTX_VSHR: return binary(l, IR_ASHR, x, shift_amount(l, y));
    default: return resize(l, x->bits, compare_integers(l, true, x, y));
    }
}

// Brings one lane's result into `total`, which starts as the fourth operand.
static IrInst *deposit(Lowering *l, IrInst *total, IrInst *result, unsigned part, unsigned bits)
{
    bool is_signed = ptx_is_signed(l->type);
    if (has(l, PTX_MOD_SAT))
        result = clamp_to_range(l, result, bits, is_signed);
    PtxModifier second = pick(l, PTX_MOD_ADD, PTX_MOD_MAX);
    if (second) {
        IrOp op = second == PTX_MOD_ADD ? IR_ADD : second == PTX_MOD_MIN ? IR_SMIN : IR_SMAX;
        return resize(l, 32,
                      binary(l, op, result, ir_resize(&l->b, result->bits, is_signed, total)));
    }
    result = with_const(l, IR_SHL, resize(l, 32, result), part * bits);
    return bits == 32 ? result
                      : blend(l, constant(l, 32, low_bits(bits) << part * bits), result, total);
}

void lower_video(Lowering *l)
{
    PtxSelector selector = l->operands[0].selector;
    unsigned lanes = lane_count(l), bits = selector.bits ? selector.bits : 32 / lanes;
    IrInst *total = input(l, 3);
    for (unsigned i = 0; i < (selector.bits ? selector.count : lanes); i++) {
        unsigned part = selector.bits ? selector.parts[i] : i;
        total = deposit(l, total, compute_lane(l, part), part, bits);
    }
    output(l, total);
}

void lower_vmad(Lowering *l)
{
    const PtxType *types = l->mnemonic->types;
    bool negates_product = l->operands[1].is_negated != l->operands[2].is_negated;
    bool negates_addend = l->operands[3].is_negated;
    bool is_signed =
        ptx_is_signed(types[1]) || ptx_is_signed(types[2]) || negates_product || negates_addend;
    IrInst *product = binary(l, IR_MUL, source_part(l, 0, 0), source_part(l, 1, 0));
    if (!ptx_is_signed(types[1]) && !ptx_is_signed(types[2]))
        product = keep_positive(l, product);
    IrInst *addend = ir_resize(&l->b, 64, is_signed, input(l, 3));
    IrInst *sum = negates_product ? binary(l, IR_SUB, addend, product)
                                  : binary(l, negates_addend ? IR_SUB : IR_ADD, product, addend);
    sum = with_const(l, IR_ADD, sum, has(l, PTX_MOD_PO));
    sum = with_const(l, is_signed ? IR_ASHR : IR_LSHR, sum,
                     has(l, PTX_MOD_SHR7)    ? 7
                     : has(l, PTX_MOD_SHR15) ? 15
                                             : 0);
    if (has(l, PTX_MOD_SAT))
        sum =
            is_signed ? clamp_to_range(l, sum, 32, true) : with_const(l, IR_UMIN, sum, UINT32_MAX);
    output(l, resize(l, 32, sum));
}
