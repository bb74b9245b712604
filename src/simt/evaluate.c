#include "simt/evaluate.h"

#include <assert.h>

enum { MAX_OPERANDS = 3, THREAD_EVALUATION_STEPS = 200 };

static bool compare(IrCompare how, uint64_t x, uint64_t y, unsigned bits)
{
    switch (how) {
    case IR_EQ: return x == y;
    case IR_NE: return x != y;
    case IR_SLT: return sign_extend(x, bits) < sign_extend(y, bits);
    case IR_SLE: return sign_extend(x, bits) <= sign_extend(y, bits);
    case IR_ULT: return x < y;
    default: return x <= y;
    }
}

static uint64_t divide_signed(int64_t x, int64_t y, bool wants_remainder)
{
    if (y == 0)
        return UINT64_MAX;
    if (y == -1)
        return wants_remainder ? 0 : -(uint64_t)x;
    return wants_remainder ? x % y : x / y;
}

bool evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result)
{
    if (!inst->arg_count)
        return false;
    unsigned bits = inst->args[0]->bits;
    assert(bits);
    uint64_t x = args[0], y = inst->arg_count > 1 ? args[1] : 0, r;
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);
    switch (inst->op) {
    case IR_ADD: r = x + y; break;
    case IR_SUB: r = x - y; break;
    case IR_MUL: r = x * y; break;
    case IR_SMULHI: r = (uint64_t)((__int128)sx * sy >> bits); break;
    case IR_UMULHI: r = (uint64_t)((unsigned __int128)x * y >> bits); break;
    case IR_SDIV:
    case IR_SREM: r = divide_signed(sx, sy, inst->op == IR_SREM); break;
    case IR_UDIV: r = y ? x / y : UINT64_MAX; break;
    case IR_UREM: r = y ? x % y : UINT64_MAX; break;
    case IR_AND: r = x & y; break;
    case IR_OR: r = x | y; break;
    case IR_XOR: r = x ^ y; break;
    case IR_SHL: r = y < bits ? x << y : 0; break;
    case IR_LSHR: r = y < bits ? x >> y : 0; break;
    case IR_ASHR: r = sx >> min_u64(y, bits - 1); break;
    case IR_SMIN: r = sx < sy ? x : y; break;
    case IR_SMAX: r = sx > sy ? x : y; break;
    case IR_UMIN: r = min_u64(x, y); break;
    case IR_UMAX: r = max_u64(x, y); break;
    case IR_POPC: r = __builtin_popcountll(x); break;
    case IR_CLZ: r = x ? __builtin_clzll(x) - (64 - bits) : bits; break;
    case IR_ZEXT:
    case IR_TRUNC: r = x; break;
    case IR_SEXT: r = sx; break;
    case IR_CMP: r = compare(inst->imm, x, y, bits); break;
    case IR_SELECT: r = x ? y : args[2]; break;
    default: return false;
    }
    *result = r & low_bits(inst->bits);
    return true;
}

typedef struct Thread {
    unsigned warp, lane;
    unsigned steps_left;
} Thread;

static bool evaluate_tree(const IrInst *inst, Thread *thread, uint64_t *result)
{
    if (inst->op == IR_CONST || ir_is_special(inst, IR_LANE)) {
        *result = inst->op == IR_CONST ? inst->imm : thread->lane;
        return true;
    }
    if (ir_is_special(inst, IR_WARP)) {
        *result = thread->warp;
        return thread->warp != ANY_WARP;
    }
    if (!ir_is(inst, IR_PURE) || inst->arg_count > MAX_OPERANDS || !thread->steps_left)
        return false;
    thread->steps_left--;
    uint64_t args[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!evaluate_tree(inst->args[i], thread, &args[i]))
            return false;
    return evaluate(inst, args, result);
}

bool evaluate_in_thread(const IrInst *inst, unsigned warp, unsigned lane, uint64_t *result)
{
    return evaluate_tree(inst, &(Thread){warp, lane, THREAD_EVALUATION_STEPS}, result);
}

// The bits that may be set in a multiple of 2^zeros that is at most `largest`.
static uint64_t bits_up_to(unsigned __int128 largest, unsigned zeros)
{
    unsigned length = largest >> 64 ? 64 : largest ? 64 - __builtin_clzll(largest) : 0;
    return low_bits(length) & ~low_bits(zeros);
}

static uint64_t possible_bits(const IrInst *inst)
{
    if (inst->op == IR_CONST)
        return inst->imm;
    if (inst->op == IR_SPECIAL)
        return inst->imm == IR_LANE || inst->imm == IR_WARP ? CPU_WARP_LANES - 1 : UINT64_MAX;
    if (!inst->arg_count || !ir_is(inst, IR_PURE))
        return UINT64_MAX;

    const IrInst *last = inst->args[inst->arg_count - 1];
    uint64_t x = largest_value(inst->args[0]), y = largest_value(last), moved;
    bool by_constant = last->op == IR_CONST;
    switch (inst->op) {
    case IR_ADD: return x & y ? bits_up_to((unsigned __int128)x + y, trailing_zeros(x | y)) : x | y;
    case IR_MUL: return bits_up_to((unsigned __int128)x * y, trailing_zeros(x) + trailing_zeros(y));
    case IR_UDIV: return by_constant && y ? bits_up_to(x / y, 0) : UINT64_MAX;
    case IR_UREM: return by_constant && y ? bits_up_to(y - 1, 0) : UINT64_MAX;
    case IR_UMIN: return bits_up_to(min_u64(x, y), 0);
    case IR_AND: return x & y;
    case IR_OR:
    case IR_XOR: return x | y;
    case IR_SELECT: return largest_value(inst->args[1]) | y;
    case IR_POPC:
    case IR_CLZ: return bits_up_to(inst->bits, 0);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
        // These only move bits, so they move the mask of possible ones in the same way.
        if (inst->arg_count == 2 && !by_constant)
            return UINT64_MAX;
        return evaluate(inst, (uint64_t[MAX_OPERANDS]){x, y}, &moved) ? moved : UINT64_MAX;
    default: return UINT64_MAX;
    }
}

uint64_t evaluate_known_zeros(const IrInst *inst)
{
    return ~possible_bits(inst) & low_bits(inst->bits);
}
