// Suspension points. What is live across one is in the frame already (simt/frame.h), so a group
// only notes where it stopped and why. cpu/kernel/block_schedule.c decides when it goes on.
#include "codegen/emitter.h"

static Ref live_lanes_address(Emitter *e)
{
    Ref live = byte_offset(e->b, e->block, offsetof(CpuBlock, live));
    return LLVMBuildGEP2(e->b, int_type(32), live, &e->warp, 1, "");
}

static Ref load_mask(Emitter *e, Ref address)
{
    return load_from(e->b, REGION_STATE, int_type(32), address, sizeof(LaneMask));
}

static Ref without(Builder b, Ref mask, Ref lanes)
{
    return LLVMBuildAnd(b, mask, LLVMBuildNot(b, lanes, ""), "");
}

void retire_lanes(Emitter *e, Ref lanes)
{
    if (!kernel_suspends(e))
        return;
    Ref masks[] = {live_lanes_address(e), byte_offset(e->b, e->group, offsetof(CpuGroup, lanes))};
    for (unsigned i = 0; i < COUNT_OF(masks); i++)
        store_to(e->b, REGION_STATE, without(e->b, load_mask(e, masks[i]), lanes), masks[i],
                 sizeof(LaneMask));
}

static void note_waits(Emitter *e, uint32_t waits)
{
    Builder b = e->b;
    Ref seen = load_local(b, e->sweep.waits);
    LLVMBuildStore(b, LLVMBuildOr(b, seen, const_int(32, waits), ""), e->sweep.waits);
}

static Ref is_whole_group(Emitter *e)
{
    if (ir_runs_alone(e->current))
        return const_int(1, 1);
    Ref lanes = LOAD_FIELD(e->b, REGION_STATE, e->group, CpuGroup, lanes);
    return LLVMBuildICmp(e->b, LLVMIntEQ, lanes, e->mask, "");
}

// If some of the group's lanes wait at other blocks, those go on, and the rest become a new group.
static void split_unless_whole(Emitter *e)
{
    if (ir_runs_alone(e->current))
        return;
    Builder b = e->b;
    Label whole = new_label(b, "whole"), part = new_label(b, "split");
    branch_likely(b, is_whole_group(e), whole, part);

    LLVMPositionBuilderAtEnd(b, part);
    Type types[] = {pointer_type(), pointer_type(), int_type(32), int_type(32)};
    Ref split = LOAD_POINTER(b, REGION_CONSTANT, e->block, CpuBlock, split);
    Ref args[] = {e->block, e->group, e->mask, const_int(32, e->point)};
    LLVMBuildCall2(b, LLVMFunctionType(void_type(), types, COUNT_OF(types), false), split, args,
                   COUNT_OF(types), "");
    note_waits(e, UINT32_MAX);
    LLVMBuildBr(b, next_waiting(e));
    LLVMPositionBuilderAtEnd(b, whole);
}

// Leaves the builder where the group resumes.
static void suspend(Emitter *e)
{
    Builder b = e->b;
    Ref point = const_int(32, e->point);
    if (e->frame.points.items[e->point].wait != CPU_WAIT_STEP)
        split_unless_whole(e);
    STORE_FIELD(b, point, e->group, CpuGroup, point);
    note_waits(e, 1U << e->frame.points.items[e->point].wait);
    run_next_group(e, e->frame.origins[e->point]);

    resume_at(e, e->point);
    for (const IrBlock *anchor = e->current; anchor; anchor = anchor->dominator)
        forget_homes(e, anchor);
    clear_waiting(e);
}

// Returns where both ways meet again. The builder is left on the way that suspends.
static Label suspend_only_if(Emitter *e, Ref condition, bool is_common)
{
    Builder b = e->b;
    Label stop = new_label(b, "stop"), go_on = new_label(b, "go_on");
    if (is_common)
        LLVMBuildCondBr(b, condition, stop, go_on);
    else
        branch_likely(b, LLVMBuildNot(b, condition, ""), go_on, stop);
    LLVMPositionBuilderAtEnd(b, stop);
    return go_on;
}

static void emit_barrier(Emitter *e, const IrInst *inst)
{
    Builder b = e->b;
    if (!is_whole_block_barrier(inst)) {
        Ref votes = inst->bits ? lanes_to_mask(b, vector_of(e, inst->args[2])) : const_int(32, 0);
        STORE_FIELD(b, in_first_active_lane(e, inst->args[0]), e->group, CpuGroup, barrier);
        STORE_FIELD(b, in_first_active_lane(e, inst->args[1]), e->group, CpuGroup, barrier_threads);
        STORE_FIELD(b, LLVMBuildAnd(b, votes, e->mask, ""), e->group, CpuGroup, votes);
    }
    suspend(e);
    begin_epoch(e);
    if (inst->bits)
        define_from(e, inst, LOAD_FIELD(b, REGION_STATE, e->group, CpuGroup, result));
}

// The live lanes that some active lane names, and that are not active themselves.
static Ref late_partners(Emitter *e, const IrInst *members)
{
    Builder b = e->b;
    Ref named;
    if (ir_is_uniform(members)) {
        named = scalar_of(e, members);
    } else {
        Ref each = vector_of(e, members);
        each = LLVMBuildSelect(b, mask_to_lanes(b, e->mask), each, const_like(each, 0), "");
        named = INTRINSIC(b, "llvm.vector.reduce.or", each);
    }
    return without(b, LLVMBuildAnd(b, named, load_mask(e, live_lanes_address(e)), ""), e->mask);
}

static Ref operand_address(Emitter *e, uint32_t index)
{
    return scratch_at(e->b, byte_offset(e->b, e->group, CPU_FRAME_OFFSET), index);
}

static Ref partners_address(Emitter *e)
{
    return byte_offset(e->b, e->group, offsetof(CpuGroup, partners));
}

// Waits in the scheduler, which fills in the operands of the lanes that are in other groups.
static void meet_partners(Emitter *e, const IrInst *inst, Ref *locals)
{
    Builder b = e->b;
    store_to(b, REGION_STATE, vector_of(e, inst->args[0]), partners_address(e), sizeof(LaneMask));
    for (uint32_t i = 1; i < inst->count; i++)
        store_to(b, REGION_STATE, resize(b, load_local(b, locals[i]), 64, false),
                 operand_address(e, i - 1), CPU_FRAME_ALIGNMENT);
    suspend(e);

    bool is_uniform = ir_is_uniform(inst->args[0]);
    Ref present = is_uniform ? LOAD_FIELD(b, REGION_STATE, e->group, CpuGroup, result)
                             : load_from(b, REGION_STATE, vector_type(32), partners_address(e),
                                         sizeof(LaneMask));
    LLVMBuildStore(b, present, locals[0]);
    for (uint32_t i = 1; i < inst->count; i++) {
        Ref wide = load_from(b, REGION_STATE, vector_type(64), operand_address(e, i - 1),
                             CPU_FRAME_ALIGNMENT);
        LLVMBuildStore(b, resize(b, wide, inst->args[i]->bits, false), locals[i]);
    }
}

// Operand 0 is the member mask, and result 0 the members that are present.
static void emit_exchange(Emitter *e, const IrInst *inst)
{
    Builder b = e->b;
    const IrInst *members = inst->args[0];
    Ref *results = e->definitions[inst->id].results = ARENA_ARRAY(e->arena, Ref, inst->count);
    Ref *locals = ARENA_ARRAY(e->arena, Ref, inst->count);
    results[0] = ir_is_uniform(members) ? LLVMBuildAnd(b, scalar_of(e, members), e->mask, "")
                                        : LLVMBuildAnd(b, vector_of(e, members),
                                                       splat(b, e->mask, CPU_WARP_LANES), "");
    for (uint32_t i = 0; i < inst->count; i++) {
        Ref result = i ? vector_of(e, inst->args[i]) : results[0];
        LLVMBuildStore(b, result, locals[i] = new_local(b, LLVMTypeOf(result)));
    }

    Label go_on = suspend_only_if(e, is_nonzero(b, late_partners(e, members)), false);
    meet_partners(e, inst, locals);
    continue_at(b, go_on);
    begin_epoch(e);
    for (uint32_t i = 0; i < inst->count; i++)
        results[i] = load_local(b, locals[i]);
}

static void emit_yield(Emitter *e, const IrInst *inst)
{
    Builder b = e->b;
    Label go_on = suspend_only_if(e, in_first_active_lane(e, inst->args[0]), ir_is_step(inst));
    if (ir_is_step(inst)) {
        Label whole = new_label(b, "whole");
        branch_likely(b, is_whole_group(e), whole, go_on);
        LLVMPositionBuilderAtEnd(b, whole);
    }
    suspend(e);
    continue_at(b, go_on);
    begin_epoch(e);
}

void emit_suspension(Emitter *e, const IrInst *inst)
{
    e->point++;
    (inst->op == IR_BARRIER    ? emit_barrier
     : inst->op == IR_EXCHANGE ? emit_exchange
                               : emit_yield)(e, inst);
}
