// Collectives among the lanes of a warp.
#include "simt/lower/lowering.h"

// Instructions meet across branches if they have the same name, mode and type.
IrInst *meet(Lowering *l, IrInst *members, unsigned count, IrInst **values)
{
    PtxModifier mode = pick(l, PTX_MOD_UP, PTX_MOD_BALLOT);
    if (!mode)
        mode = pick(l, PTX_MOD_AND, PTX_MOD_MAX);
    return ir_exchange(&l->b, l->mnemonic->opcode << 16 | mode << 8 | l->type, members, count,
                       values);
}

// The lanes that take part: those of the last operand, or without .sync those that run together.
static IrInst *gather(Lowering *l, IrInst **value)
{
    if (!has(l, PTX_MOD_SYNC))
        return ir_active(&l->b);
    return meet(l, input(l, l->mnemonic->rule_count - 1), value != NULL, value);
}

void lower_bar_warp(Lowering *l)
{
    gather(l, NULL);
}

void lower_activemask(Lowering *l)
{
    output(l, ir_active(&l->b));
}

void lower_shfl(Lowering *l)
{
    IrInst *value = input(l, 1);
    gather(l, &value);
    IrInst *lane = ir_special(&l->b, IR_LANE), *control = input(l, 3);
    IrInst *amount = with_const(l, IR_AND, input(l, 2), 31);
    IrInst *segment = with_const(l, IR_AND, with_const(l, IR_LSHR, control, 8), 31);
    IrInst *bound = blend(l, segment, lane, with_const(l, IR_AND, control, 31)), *source;
    switch (pick(l, PTX_MOD_UP, PTX_MOD_IDX)) {
    case PTX_MOD_UP: source = binary(l, IR_SUB, lane, amount); break;
    case PTX_MOD_DOWN: source = binary(l, IR_ADD, lane, amount); break;
    case PTX_MOD_BFLY: source = binary(l, IR_XOR, lane, amount); break;
    default: source = blend(l, segment, lane, amount);
    }
    IrInst *in_range = has(l, PTX_MOD_UP) ? ir_compare(&l->b, IR_SLE, bound, source)
                                          : ir_compare(&l->b, IR_SLE, source, bound);
    write_pair(l, &l->operands[0], ir_shuffle(&l->b, value, choose(l, in_range, source, lane)),
               in_range);
}

void lower_vote(Lowering *l)
{
    IrInst *predicate = input(l, 1), *present = gather(l, &predicate);
    IrInst *ballot = binary(l, IR_AND, ir_ballot(&l->b, predicate), present);
    IrInst *all = ir_compare(&l->b, IR_EQ, ballot, present),
           *any = compare_const(l, IR_NE, ballot, 0);
    switch (pick(l, PTX_MOD_ALL, PTX_MOD_BALLOT)) {
    case PTX_MOD_ALL: output(l, all); break;
    case PTX_MOD_ANY: output(l, any); break;
    case PTX_MOD_UNI: output(l, binary(l, IR_OR, all, invert(l, any))); break;
    default: output(l, ballot);
    }
}

// Calls a routine of each lane's value and of the lanes that take part with it.
static IrInst *across_lanes(Lowering *l, const char *routine, IrInst **present)
{
    IrInst *args[2] = {input(l, 1)}, *result;
    *present = args[1] = gather(l, &args[0]);
    ir_warp_routine(&l->b, routine, IR_PLAIN, COUNT_OF(args), args, 1, &result);
    return resize(l, 32, result);
}

void lower_match(Lowering *l)
{
    IrInst *present, *peers = across_lanes(l, "routine_match", &present);
    IrInst *all_equal = ir_compare(&l->b, IR_EQ, peers, present);
    if (has(l, PTX_MOD_ALL))
        peers = choose(l, all_equal, peers, constant(l, 32, 0));
    write_pair(l, &l->operands[0], peers, all_equal);
}

static const char *reduction_routine(const Lowering *l)
{
    switch (pick(l, PTX_MOD_AND, PTX_MOD_MAX)) {
    case PTX_MOD_AND: return "routine_reduce_and";
    case PTX_MOD_OR: return "routine_reduce_or";
    case PTX_MOD_XOR: return "routine_reduce_xor";
    case PTX_MOD_ADD: return "routine_reduce_add";
    case PTX_MOD_MIN: return ptx_is_signed(l->type) ? "routine_reduce_smin" : "routine_reduce_umin";
    default: return ptx_is_signed(l->type) ? "routine_reduce_smax" : "routine_reduce_umax";
    }
}

void lower_redux(Lowering *l)
{
    IrInst *present;
    output(l, across_lanes(l, reduction_routine(l), &present));
}

// The lowest lane wins.
void lower_elect(Lowering *l)
{
    IrInst *leader = unary(l, IR_CLZ, unary(l, IR_BREV, gather(l, NULL)));
    write_pair(l, &l->operands[0], leader,
               ir_compare(&l->b, IR_EQ, leader, ir_special(&l->b, IR_LANE)));
}
