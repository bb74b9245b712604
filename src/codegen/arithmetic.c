// Pure operations, on scalars and on vectors alike. Inactive lanes hold anything, so nothing here
// may trap or give LLVM's poison, whatever its operands.
#include "codegen/emitter.h"

#include <assert.h>
#include <math.h>

static Ref choose(Builder b, Ref condition, Ref if_set, Ref if_clear)
{
    return LLVMBuildSelect(b, condition, if_set, if_clear, "");
}

static Ref equals(Builder b, Ref x, uint64_t constant)
{
    return LLVMBuildICmp(b, LLVMIntEQ, x, const_like(x, constant), "");
}

// LLVM 22 for x86 miscompiles 16 bits that are shifted out of a 64-bit product of small numbers.
static Ref multiply(Builder b, Ref x, Ref y)
{
    Ref product = LLVMBuildMul(b, x, y, "");
    return length_of(product) > 1 && element_bits(product) == 64 ? disguise(b, product) : product;
}

static Ref multiply_high(Builder b, Ref x, Ref y, bool is_signed)
{
    unsigned bits = element_bits(x);
    Ref product = multiply(b, resize(b, x, 2 * bits, is_signed), resize(b, y, 2 * bits, is_signed));
    return resize(b, LLVMBuildLShr(b, product, const_like(product, bits), ""), bits, false);
}

// No vector unit divides integers, but a quotient of doubles truncates to the right one.
static Ref divide_as_doubles(Builder b, Ref x, Ref y, bool is_signed)
{
    Type doubles = type_like(x, float_type(64));
    LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
    Ref quotient = LLVMBuildFDiv(b, LLVMBuildCast(b, widen, x, doubles, ""),
                                 LLVMBuildCast(b, widen, y, doubles, ""), "");
    return LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(x), "");
}

static Ref divide(Builder b, IrOp op, Ref x, Ref y)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    Ref by_zero = equals(b, y, 0), traps = by_zero;
    if (is_signed) {
        Ref is_least = equals(b, x, UINT64_C(1) << (element_bits(x) - 1));
        Ref by_minus_one = equals(b, y, UINT64_MAX);
        if (!LLVMIsNull(by_minus_one))
            traps = LLVMBuildOr(b, traps, LLVMBuildAnd(b, is_least, by_minus_one, ""), "");
    }
    y = choose(b, traps, const_like(y, 1), y);
    Ref result = length_of(x) > 1 && !LLVMIsConstant(y)
                     ? divide_as_doubles(b, x, y, is_signed)
                     : LLVMBuildBinOp(b, is_signed ? LLVMSDiv : LLVMUDiv, x, y, "");
    if (op == IR_SREM || op == IR_UREM)
        result = LLVMBuildSub(b, x, LLVMBuildMul(b, result, y, ""), "");
    return choose(b, by_zero, const_like(x, UINT64_MAX), result);
}

static Ref shift(Builder b, IrOp op, Ref x, Ref amount)
{
    unsigned bits = element_bits(x);
    Ref last = const_like(amount, bits - 1), fits = LLVMBuildICmp(b, LLVMIntULE, amount, last, "");
    if (op == IR_ASHR)
        return LLVMBuildAShr(b, x, resize(b, choose(b, fits, amount, last), bits, false), "");
    LLVMOpcode opcode = op == IR_SHL ? LLVMShl : LLVMLShr;
    return choose(b, fits, LLVMBuildBinOp(b, opcode, x, resize(b, amount, bits, false), ""),
                  const_like(x, 0));
}

static Ref emit_integer(Builder b, const IrInst *inst, const Ref *args)
{
    static const LLVMIntPredicate predicates[] = {
        [IR_EQ] = LLVMIntEQ,   [IR_NE] = LLVMIntNE,   [IR_SLT] = LLVMIntSLT,
        [IR_SLE] = LLVMIntSLE, [IR_ULT] = LLVMIntULT, [IR_ULE] = LLVMIntULE,
    };
    Ref x = args[0], y = args[inst->arg_count > 1];
    switch (inst->op) {
    case IR_ADD: return LLVMBuildAdd(b, x, y, "");
    case IR_SUB: return LLVMBuildSub(b, x, y, "");
    case IR_MUL: return multiply(b, x, y);
    case IR_SMULHI:
    case IR_UMULHI: return multiply_high(b, x, y, inst->op == IR_SMULHI);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM: return divide(b, inst->op, x, y);
    case IR_AND: return LLVMBuildAnd(b, x, y, "");
    case IR_OR: return LLVMBuildOr(b, x, y, "");
    case IR_XOR: return LLVMBuildXor(b, x, y, "");
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return shift(b, inst->op, x, y);
    case IR_SMIN: return INTRINSIC(b, "llvm.smin", x, y);
    case IR_SMAX: return INTRINSIC(b, "llvm.smax", x, y);
    case IR_UMIN: return INTRINSIC(b, "llvm.umin", x, y);
    case IR_UMAX: return INTRINSIC(b, "llvm.umax", x, y);
    case IR_POPC: return INTRINSIC(b, "llvm.ctpop", x);
    case IR_CLZ: return INTRINSIC(b, "llvm.ctlz", x, const_int(1, 0));
    case IR_BREV: return INTRINSIC(b, "llvm.bitreverse", x);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return resize(b, x, inst->bits, inst->op == IR_SEXT);
    case IR_CMP: return LLVMBuildICmp(b, predicates[inst->imm], x, y, "");
    case IR_SELECT: return choose(b, x, y, args[2]);
    default:
        assert(inst->op == IR_STOF || inst->op == IR_UTOF);
        return as_bits(b, LLVMBuildCast(b, inst->op == IR_STOF ? LLVMSIToFP : LLVMUIToFP, x,
                                        type_like(x, float_type(inst->bits)), ""));
    }
}

// For Arm, LLVM turns `x > 1 ? x : 1` into a maximum that gives NaN if x is a signalling one.
static Ref compare(Builder b, LLVMRealPredicate how, Ref x, Ref y)
{
    bool finds_greater = !(how & LLVMRealOGT) != !(how & LLVMRealOLT);
    if (!CPU_IS_X86 && finds_greater)
        y = as_float(b, disguise(b, as_bits(b, y)));
    return LLVMBuildFCmp(b, how, x, y, "");
}

static Ref float_extreme(Builder b, bool is_min, Ref x, Ref y)
{
    Ref better = choose(b, compare(b, is_min ? LLVMRealOLT : LLVMRealOGT, x, y), x, y);
    // Equal operands can differ only in the sign of zero.
    Ref merged = LLVMBuildBinOp(b, is_min ? LLVMOr : LLVMAnd, as_bits(b, x), as_bits(b, y), "");
    if (!LLVMIsConstant(y) || !LLVMIsNull(compare(b, LLVMRealOEQ, y, const_float_like(y, 0))))
        better = choose(b, compare(b, LLVMRealOEQ, x, y), as_float(b, merged), better);
    return choose(b, compare(b, LLVMRealUNO, y, y), x, better);
}

// LLVM's saturating conversions are scalar code on common vector units.
static Ref float_to_integer(Builder b, Ref x, unsigned bits, bool is_signed)
{
    double limit = ldexp(1, (int)bits - is_signed);
    Ref too_high = compare(b, LLVMRealOGE, x, const_float_like(x, limit));
    Ref least = const_float_like(x, is_signed ? -limit : 0), zero = const_float_like(x, 0);
    Ref raised = choose(b, compare(b, LLVMRealOGT, x, least), x, least);
    if (is_signed)
        raised = choose(b, compare(b, LLVMRealUNO, x, x), zero, raised);
    Ref result = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, raised,
                               type_like(x, int_type(bits)), "");
    return choose(b, too_high, const_like(result, low_bits(bits - is_signed)), result);
}

static Ref emit_floating(Emitter *e, const IrInst *inst, const Ref *args)
{
    static const char *const roundings[] = {[IR_NEAREST] = "llvm.roundeven",
                                            [IR_TOWARD_ZERO] = "llvm.trunc",
                                            [IR_DOWN] = "llvm.floor",
                                            [IR_UP] = "llvm.ceil"};
    _Static_assert((int)IR_EQUAL == LLVMRealOEQ && (int)IR_GREATER == LLVMRealOGT &&
                       (int)IR_LESS == LLVMRealOLT && (int)IR_UNORDERED == LLVMRealUNO,
                   "a set of orders is an LLVM predicate");
    Builder b = e->b;
    Ref x = as_float(b, args[0]), y = inst->arg_count > 1 ? as_float(b, args[1]) : NULL;
    switch (inst->op) {
    case IR_FADD: return LLVMBuildFAdd(b, x, y, "");
    case IR_FSUB: return LLVMBuildFSub(b, x, y, "");
    case IR_FMUL: return LLVMBuildFMul(b, x, y, "");
    case IR_FMA: {
        Ref z = as_float(b, args[2]);
        return INTRINSIC(b, "llvm.fma", x, y, z);
    }
    case IR_FDIV: return LLVMBuildFDiv(b, x, y, "");
    case IR_FSQRT: return INTRINSIC(b, "llvm.sqrt", x);
    case IR_FRSQRT: return reciprocal_root(e, x);
    case IR_FNEG: return LLVMBuildFNeg(b, x, "");
    case IR_FABS: return INTRINSIC(b, "llvm.fabs", x);
    case IR_FMIN:
    case IR_FMAX: return float_extreme(b, inst->op == IR_FMIN, x, y);
    case IR_FROUND: return INTRINSIC(b, roundings[inst->imm], x);
    case IR_FCMP: return compare(b, (LLVMRealPredicate)inst->imm, x, y);
    case IR_FCONVERT: return LLVMBuildFPCast(b, x, type_like(x, float_type(inst->bits)), "");
    default:
        assert(inst->op == IR_FTOS || inst->op == IR_FTOU);
        return float_to_integer(b, x, inst->bits, inst->op == IR_FTOS);
    }
}

static Ref call_lane_routine(Emitter *e, const IrInst *inst, Ref *args)
{
    Type *types = ARENA_ARRAY(e->arena, Type, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        types[i] = int_type(64);
        args[i] = resize(e->b, args[i], 64, false);
    }
    Ref routine = declare_routine(e->b, inst->name, int_type(64), types, inst->arg_count);
    return resize(e->b, call_function(e->b, routine, args, inst->arg_count), inst->bits, false);
}

static Ref apply(Emitter *e, const IrInst *inst, Ref *args)
{
    if (inst->op == IR_ROUTINE)
        return call_lane_routine(e, inst, args);
    // LLVM would fold x * 1 to x, which is not flushed.
    bool rounds = IR_FADD <= inst->op && inst->op <= IR_FMA;
    for (uint32_t i = 0; rounds && e->kernel->processor_flushes && i < inst->arg_count; i++)
        args[i] = disguise(e->b, args[i]);
    return ir_is(inst, IR_FLOATING) ? as_bits(e->b, emit_floating(e, inst, args))
                                    : emit_integer(e->b, inst, args);
}

// LLVM would write these out once for every lane.
static bool lacks_vector_form(const IrInst *inst)
{
    switch (inst->op) {
    case IR_ROUTINE: return true;
    case IR_SMULHI:
    case IR_UMULHI:
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_FTOS:
    case IR_FTOU: return inst->bits == 64;
    case IR_STOF:
    case IR_UTOF: return inst->args[0]->bits == 64;
    default: return false;
    }
}

static Ref apply_lane_by_lane(Emitter *e, const IrInst *inst, const Value *values, Ref *args)
{
    Builder b = e->b;
    Spilled *spilled = ARENA_ARRAY(e->arena, Spilled, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        spilled[i] = spill(b, &values[i], scratch_at(b, e->scratch, 1 + i));
    LaneLoop loop = begin_lane_loop(b, e->mask);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = read_lane(&loop, &spilled[i]);
    write_lane(&loop, e->scratch, apply(e, inst, args));
    end_lane_loop(&loop);
    return read_all_lanes(b, e->scratch, inst->bits);
}

static Ref apply_in_lane(Emitter *e, const IrInst *inst, const Value *values, Ref *args,
                         unsigned lane)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = in_lane(e->b, &values[i], lane);
    return apply(e, inst, args);
}

// The base is the result in lane 0, and step k is what lane 2^k has more.
static Value apply_linear(Emitter *e, const IrInst *inst, const Value *values, Ref *args)
{
    Value result = {.base = apply_in_lane(e, inst, values, args, 0)};
    for (int k = 0; k < LANE_BITS; k++)
        result.steps[k] =
            inst->shape.dynamic >> k & 1
                ? LLVMBuildSub(e->b, apply_in_lane(e, inst, values, args, 1 << k), result.base, "")
                : const_int(inst->bits, inst->shape.steps[k]);
    return result;
}

// Whether a condition is at hand without a vector.
static bool is_scalar(const Value *condition)
{
    return !condition->vector || mask_behind(condition->vector);
}

// The result of a varying condition that is best computed as a mask, or NULL.
static Ref apply_to_masks(Emitter *e, const IrInst *inst, const Value *values, Ref *args)
{
    if (bitset_has(e->wanted_as_lanes, inst->id))
        return NULL;
    if (inst->op == IR_CMP)
        return compare_as_mask(e, inst);
    if (!ir_is_logic(inst) || !(is_scalar(&values[0]) || is_scalar(&values[1])))
        return NULL;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = values[i].vector ? lanes_to_mask(e->b, values[i].vector)
                                   : resize(e->b, values[i].base, CPU_WARP_LANES, true);
    return apply(e, inst, args);
}

void emit_pure(Emitter *e, const IrInst *inst)
{
    Value *values = ARENA_ARRAY(e->arena, Value, inst->arg_count);
    Ref *args = ARENA_ARRAY(e->arena, Ref, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        values[i] = value_of(e, inst->args[i]);

    Ref mask;
    if (inst->shape.kind == SHAPE_LINEAR) {
        define(e, inst, apply_linear(e, inst, values, args));
    } else if ((mask = apply_to_masks(e, inst, values, args))) {
        define_from(e, inst, mask_to_lanes(e->b, mask));
    } else if (lacks_vector_form(inst)) {
        define_from(e, inst, apply_lane_by_lane(e, inst, values, args));
    } else {
        for (uint32_t i = 0; i < inst->arg_count; i++)
            args[i] = to_vector(e->b, &values[i]);
        define_from(e, inst, apply(e, inst, args));
    }
}
