// Probes barriers, warp collectives, fences and loops that spin.
#include "simt/probe/prober.h"

enum { MAX_DERIVED_VALUES = 32 };

static void probe_barrier(const Prober *p, IrInst *barrier)
{
    IrBuilder b = ir_builder_before(p->kernel, barrier);
    CpuSite *site = add_probe(p, &b, CPU_EVENT_ARRIVE, 2, barrier->args);
    site->is_aligned = barrier->qualifiers & IR_ALIGNED;
    site->waits = barrier->imm != IR_BARRIER_ARRIVE;
    b = builder_after(p, barrier);
    if (site->waits)
        add_probe(p, &b, CPU_EVENT_DEPART, 1, barrier->args);
}

static void probe_exchange(const Prober *p, IrInst *exchange)
{
    IrBuilder b = {p->kernel, exchange->block, exchange->next, exchange->location};
    IrInst *operands[] = {exchange->args[0], ir_emit(&b, IR_PICK, 32, 0, 1, &exchange)};
    b = builder_after(p, exchange);
    add_probe(p, &b, CPU_EVENT_WARP_SYNC, COUNT_OF(operands), operands);
}

// A lane may well shuffle from one that is absent, and drop what it gets. Here it surely does not.
static bool is_stored_at_once(const IrInst *shuffle)
{
    const IrInst *derived[MAX_DERIVED_VALUES] = {shuffle}, *inst = shuffle->next;
    for (unsigned steps = 0, count = 1; inst && steps < MAX_DERIVED_VALUES - 1;
         steps++, inst = inst->next) {
        bool depends = false;
        for (uint32_t i = 0; i < inst->arg_count; i++)
            for (unsigned j = 0; j < count; j++)
                depends |= inst->args[i] == derived[j];
        if (depends && inst->op == IR_STORE && inst->space == IR_GLOBAL)
            return true;
        bool may_drop = inst->op == IR_SELECT || inst->op == IR_AND || inst->op == IR_MUL;
        if (depends && ir_is(inst, IR_PURE) && !may_drop)
            derived[count++] = inst;
    }
    return false;
}

// The exchange's first pick is that of probe_exchange.
static void probe_shuffle(const Prober *p, IrInst *shuffle)
{
    const IrInst *value = shuffle->args[0];
    if (value->op != IR_PICK || value->args[0]->op != IR_EXCHANGE || !is_stored_at_once(shuffle))
        return;
    IrBuilder b = ir_builder_before(p->kernel, shuffle);
    add_probe(p, &b, CPU_EVENT_SHUFFLE, 2, (IrInst *[]){shuffle->args[1], value->args[0]->next});
}

static bool is_copy_group(const IrInst *inst)
{
    return inst->op == IR_COMMIT_COPIES || inst->op == IR_AWAIT_COPIES;
}

void forget_copy_groups(IrFunction *kernel)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INST (inst, block)
            if (is_copy_group(inst))
                ir_remove(inst);
}

static void visit_sync(Prober *p, IrInst *inst)
{
    IrBuilder b = ir_builder_before(p->kernel, inst);
    if (inst->op == IR_FENCE)
        add_probe(p, &b, CPU_EVENT_FENCE, 0, NULL)->is_block_scoped = inst->imm == IR_BLOCK_SCOPE;
    else if (inst->op == IR_BARRIER)
        probe_barrier(p, inst);
    else if (inst->op == IR_EXCHANGE)
        probe_exchange(p, inst);
    else if (inst->op == IR_SHUFFLE)
        probe_shuffle(p, inst);
    else if (inst->op == IR_COMMIT_COPIES)
        add_probe(p, &b, CPU_EVENT_COMMIT, 0, NULL);
    else if (inst->op == IR_AWAIT_COPIES)
        add_probe(p, &b, CPU_EVENT_AWAIT, 1, (IrInst *[]){ir_const(&b, 32, inst->imm)});
    else if (inst->op == IR_YIELD)
        add_probe(p, &b, CPU_EVENT_SPIN, 1, inst->args);
}

void probe_syncs(IrFunction *kernel)
{
    Prober p = new_prober(kernel);
    visit_all(&p, visit_sync);
    forget_copy_groups(kernel);
}
