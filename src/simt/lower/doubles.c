// The processor's flushing mode covers doubles too, which a GPU never flushes. But most doubles in
// a fast-math kernel are there by accident, as in `0.5 * x`, or only hold a sum. Made from floats
// and constants in a few steps, they are far too coarse to be subnormal, and this file proves so.
#include "simt/cfg.h"
#include "simt/lower/formats.h"

#include <float.h>

// A number that is a multiple of 2^unit and, if it is finite, at most 2^top in size. Rounding keeps
// both true.
typedef struct Range {
    int unit, top;
} Range;

enum {
    FRACTION_BITS = DBL_MANT_DIG - 1,
    LEAST_NORMAL = DBL_MIN_EXP - 1,
    PATIENT_ROUNDS = 2, // after which a bound that still moves is given up
};

static const Range any = {LEAST_NORMAL - FRACTION_BITS, DBL_MAX_EXP};
static const Range zero = {DBL_MAX_EXP, LEAST_NORMAL - FRACTION_BITS};
static const Range of_float = {FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP}, of_integer = {0, 64};

static int lower_of(int x, int y)
{
    return x < y ? x : y;
}

static int higher_of(int x, int y)
{
    return x > y ? x : y;
}

static Range range(int unit, int top)
{
    return (Range){higher_of(lower_of(unit, zero.unit), any.unit),
                   lower_of(higher_of(top, zero.top), any.top)};
}

static Range either(Range x, Range y)
{
    return range(lower_of(x.unit, y.unit), higher_of(x.top, y.top));
}

static Range sum(Range x, Range y)
{
    return range(either(x, y).unit, either(x, y).top + 1);
}

static Range product(Range x, Range y)
{
    return range(x.unit + y.unit, x.top + y.top);
}

static Range of_constant(uint64_t bits)
{
    uint64_t size = bits & ~sign_bit(PTX_F64);
    if (!size || size >= infinity_bits(PTX_F64))
        return zero;
    int exponent = (int)(size >> FRACTION_BITS) + LEAST_NORMAL - 1;
    int zeros = lower_of((int)trailing_zeros(size), FRACTION_BITS);
    return range(exponent - FRACTION_BITS + zeros, exponent + 1);
}

// Of a result of 64 bits.
static Range range_of(const IrInst *inst, const Range *values, const Range *variables)
{
    Range in[3] = {zero, zero, zero};
    for (uint32_t i = 0; i < min_u64(inst->arg_count, COUNT_OF(in)); i++)
        in[i] = values[inst->args[i]->id];
    Range x = in[0], y = in[1], z = in[2];
    switch (inst->op) {
    case IR_CONST: return of_constant(inst->imm);
    case IR_GET: return variables[inst->imm];
    case IR_FCONVERT: return of_float;
    case IR_STOF:
    case IR_UTOF: return of_integer;
    case IR_FNEG:
    case IR_FABS: return x;
    case IR_FMIN:
    case IR_FMAX: return either(x, y);
    case IR_SELECT: return either(y, z);
    case IR_FROUND: return range(0, higher_of(x.top, 0));
    case IR_FADD:
    case IR_FSUB: return sum(x, y);
    case IR_FMUL: return product(x, y);
    case IR_FMA: return sum(product(x, y), z);
    case IR_FDIV: return range(x.unit - y.top - FRACTION_BITS, x.top - y.unit);
    case IR_FSQRT: return range(x.unit / 2 - 1 - FRACTION_BITS, x.top / 2 + 1);
    default: return any;
    }
}

// Returns whether the variable's range grew.
static bool assign(Range *variable, Range value, bool is_patient)
{
    Range old = *variable;
    if (value.unit < old.unit)
        variable->unit = is_patient ? value.unit : any.unit;
    if (value.top > old.top)
        variable->top = is_patient ? value.top : any.top;
    return variable->unit != old.unit || variable->top != old.top;
}

static const Range *find_ranges(IrFunction *function)
{
    Range *values = ARENA_ARRAY(function->arena, Range, function->inst_count);
    Range *variables = ARENA_ARRAY(function->arena, Range, function->variable_bits.count);
    for (uint32_t i = 0; i < function->variable_bits.count; i++)
        variables[i] = zero;
    for (unsigned round = 0, changed = true; changed; round++) {
        changed = false;
        IR_EACH_BLOCK (block, function)
            IR_EACH_INST (inst, block)
                if (inst->op == IR_SET)
                    changed |= assign(&variables[inst->imm], values[inst->args[0]->id],
                                      round < PATIENT_ROUNDS);
                else
                    values[inst->id] = inst->bits == 64 ? range_of(inst, values, variables) : any;
    }
    return values;
}

static bool may_be_subnormal(const IrInst *value, const Range *ranges)
{
    return value->bits == 64 && ranges[value->id].unit < LEAST_NORMAL;
}

bool may_have_subnormal_doubles(IrFunction *function)
{
    cfg_prune(function); // so that definitions come before their uses
    const Range *ranges = find_ranges(function);
    bool found = false;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            if (!ir_is(inst, IR_FLOATING))
                continue;
            for (uint32_t i = 0; i < inst->arg_count; i++)
                found |= may_be_subnormal(inst->args[i], ranges);
            found |= inst->op != IR_FTOS && inst->op != IR_FTOU && may_be_subnormal(inst, ranges);
        }
    return found;
}
