// Removes values that nothing needs, and branches that decide nothing.
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

void remove_dead_values(IrFunction *function)
{
    Bitset needed = bitset_new(function->arena, function->inst_count);
    VEC(IrInst *) pending = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (ir_is(inst, IR_EFFECT) && bitset_add(needed, inst->id))
                VEC_PUSH(function->arena, &pending, inst);
    while (pending.count) {
        const IrInst *inst = VEC_POP(&pending);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (bitset_add(needed, inst->args[i]->id))
                VEC_PUSH(function->arena, &pending, inst->args[i]);
    }
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (!bitset_has(needed, inst->id))
                ir_remove(inst);
}

static bool is_negation(const IrInst *inst)
{
    return inst->op == IR_XOR && ir_is_const(inst->args[1], 1);
}

static bool fold_branch(IrBlock *block)
{
    IrInst *branch = block->last;
    if (branch->op != IR_BRANCH)
        return false;
    IrInst *condition = branch->args[0];
    IrBlock *if_set = block->successors[0], *if_clear = block->successors[1];
    if (is_negation(condition)) {
        branch->args[0] = condition->args[0];
        block->successors[0] = if_clear;
        block->successors[1] = if_set;
        return true;
    }
    if (condition->op != IR_CONST)
        return false;
    cfg_forget_edge(block, condition->imm ? if_clear : if_set);
    block->successors[0] = condition->imm ? if_set : if_clear;
    block->successor_count = 1;
    branch->op = IR_JUMP;
    branch->arg_count = 0;
    return true;
}

// Takes in a successor that nothing else leads to, or one that only exits.
static bool absorb_successor(IrFunction *function, IrBlock *block)
{
    if (block->successor_count != 1)
        return false;
    IrBlock *next = block->successors[0];
    if (ir_only_exits(next)) {
        IrBuilder b = {function, block, NULL, next->first->location};
        cfg_reopen(block);
        ir_exit(&b);
        return true;
    }
    if (next->predecessors.count != 1)
        return false;
    while (next->first->op == IR_PHI)
        ir_replace(next->first, next->first->args[0]);
    cfg_reopen(block);
    cfg_move_block(next, block);
    return true;
}

bool simplify_branches(IrFunction *function)
{
    bool changed = false;
    IR_EACH_BLOCK (block, function)
        changed |= fold_branch(block);
    cfg_prune(function);
    IR_EACH_BLOCK (block, function)
        while (absorb_successor(function, block))
            changed = true;
    order_blocks(function);
    ir_resolve_all(function);
    return changed;
}
