// Barriers among the threads of a block: the numbered ones, and mbarrier objects in shared memory.
#include "abi/mbarrier.h"
#include "simt/lower/lowering.h"

// bar and barrier
void lower_barrier(Lowering *l)
{
    unsigned qualifiers = is_opcode(l, PTX_BAR) || has(l, PTX_MOD_ALIGNED) ? IR_ALIGNED : 0;
    if (!has(l, PTX_MOD_RED)) {
        IrBarrier kind = has(l, PTX_MOD_ARRIVE) ? IR_BARRIER_ARRIVE : IR_BARRIER_SYNC;
        ir_barrier(&l->b, kind, input(l, 0), input(l, 1), NULL)->qualifiers = qualifiers;
        return;
    }
    bool wants_all = has(l, PTX_MOD_AND);
    IrInst *vote = wants_all ? invert(l, input(l, 3)) : input(l, 3);
    IrInst *count = ir_barrier(&l->b, IR_BARRIER_COUNT, input(l, 1), input(l, 2), vote);
    count->qualifiers = qualifiers;
    output(l, has(l, PTX_MOD_POPC) ? count : compare_const(l, wants_all ? IR_EQ : IR_NE, count, 0));
}

static IrAccess object_access(Lowering *l, unsigned operand)
{
    IrAccess access = read_access(l, &l->operands[operand], l->mnemonic->space);
    access.ordering = IR_RELAXED;
    return access;
}

void lower_mbarrier_init(Lowering *l)
{
    IrInst *count = resize(l, 64, with_const(l, IR_AND, input(l, 1), MBARRIER_COUNT_MASK));
    IrInst *state = binary(l, IR_OR, count, with_const(l, IR_SHL, count, MBARRIER_EXPECTED_SHIFT));
    ir_store(&l->b, object_access(l, 0), 1, &state);
}

static IrInst *arrive(Lowering *l, IrAccess object, IrInst *count, bool drops_out)
{
    IrInst *args[] = {generic_address(l, object), count, constant(l, 32, drops_out)}, *state;
    ir_warp_routine(&l->b, "routine_mbarrier_arrive", IR_PLAIN, COUNT_OF(args), args, 1, &state);
    return state;
}

void lower_mbarrier_arrive(Lowering *l)
{
    IrInst *count = l->operands[2].kind ? input(l, 2) : constant(l, 32, 1);
    output(l, arrive(l, object_access(l, 1), count, is_opcode(l, PTX_MBARRIER_ARRIVE_DROP)));
}

// The copies are done already. Without .noinc, the arrival only cancels its own increment.
void lower_cp_async_arrive(Lowering *l)
{
    lower_cp_async_wait_all(l);
    if (has(l, PTX_MOD_NOINC))
        arrive(l, object_access(l, 0), constant(l, 32, 1), false);
}

// test_wait and try_wait
void lower_mbarrier_test(Lowering *l)
{
    IrInst *state, *awaited = input(l, 2);
    IrAccess object = object_access(l, 1);
    object.ordering = IR_ACQUIRE;
    ir_load(&l->b, object, 64, 1, &state);
    if (has(l, PTX_MOD_PARITY))
        awaited = with_const(l, IR_SHL, resize(l, 64, awaited), MBARRIER_PHASE_SHIFT);
    IrInst *difference =
        with_const(l, IR_LSHR, binary(l, IR_XOR, state, awaited), MBARRIER_PHASE_SHIFT);
    output(l, compare_const(l, IR_NE, difference, 0));
}

void lower_mbarrier_pending_count(Lowering *l)
{
    output(l, with_const(l, IR_AND, resize(l, 32, input(l, 1)), MBARRIER_COUNT_MASK));
}
