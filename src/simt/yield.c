// Adds suspension points at the back edges of loops.
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

enum {
    // Enough for 32 lanes that retry a compare-and-swap to finish without being parted.
    TRIPS_BETWEEN_YIELDS = 64,
};

// A fence or a sleep makes compilers keep even a plain load in its loop, and programs rely on that.
static bool makes_loads_poll(const IrInst *inst)
{
    return inst->op == IR_FENCE || (inst->op == IR_WARP_ROUTINE && inst->ordering != IR_PLAIN);
}

static bool polls(const IrInst *inst, bool all_loads_poll)
{
    if (inst->op == IR_LOAD && all_loads_poll)
        return inst->space != IR_CONSTANT && inst->space < IR_LOCAL;
    return inst->op == IR_ATOMIC || (inst->op != IR_STORE && inst->ordering != IR_PLAIN);
}

// Whether something that the loop polls can decide its course, directly or through memory.
static bool may_spin(const IrFunction *function, const IrLoop *loop, Bitset polled)
{
    bool all_loads_poll = false;
    EACH_LOOP_INST (inst, function, loop)
        all_loads_poll |= makes_loads_poll(inst);

    bitset_clear(polled);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_LOOP_INST (inst, function, loop) {
            bool depends = polls(inst, all_loads_poll);
            for (uint32_t i = inst->op == IR_STORE; i < inst->arg_count; i++)
                depends |= bitset_has(polled, inst->args[i]->id);
            if (depends && (inst->op == IR_BRANCH || inst->op == IR_STORE))
                return true;
            changed |= depends && bitset_add(polled, inst->id);
        }
    }
    return false;
}

void yield_periodically(IrFunction *function, const IrLoop *loop, CpuWait wait, uint32_t period)
{
    IrBlock *header = loop->header;
    IrBuilder b = ir_builder_before(function, function->blocks.items[0]->first);
    IrInst *zero = ir_const(&b, 32, 0);
    b = ir_builder_before(function, header->first);
    IrInst *trips = ir_emit(&b, IR_PHI, 32, 0, header->predecessors.count, NULL);

    b = ir_builder_before(function, loop->latch->last);
    IrInst *next = ir_binary_const(&b, IR_ADD, trips, 1);
    next = ir_binary_const(&b, IR_UREM, next, period);
    IrInst *is_due = ir_compare(&b, IR_EQ, next, zero);
    ir_emit(&b, IR_YIELD, 0, wait, 1, &is_due);
    for (uint32_t i = 0; i < trips->arg_count; i++)
        trips->args[i] = header->predecessors.items[i] == loop->latch ? next : zero;
}

void yield_in_spin_loops(IrFunction *function)
{
    VEC(IrLoop *) spinning = {0};
    Bitset polled = bitset_new(function->arena, function->inst_count);
    IR_EACH_BLOCK (block, function)
        if (ir_is_header(block) && may_spin(function, block->loop, polled))
            VEC_PUSH(function->arena, &spinning, block->loop);
    VEC_EACH (loop, &spinning)
        yield_periodically(function, *loop, CPU_WAIT_YIELD, TRIPS_BETWEEN_YIELDS);
}
