// Checks what every pass promises once the function is in SSA form.
#include "simt/cfg.h"
#include "simt/passes.h"

#include <stdlib.h>

// The first promise that `inst` breaks, or NULL. `seen` holds the instructions before it.
static const char *find_fault(const IrInst *inst, Bitset seen, bool is_closed)
{
    const IrBlock *block = inst->block;
    if (ir_is(inst, IR_TERMINATOR) != (inst == block->last))
        return "a block ends with its only terminator";
    if (inst->op == IR_GET || inst->op == IR_SET || inst->op == IR_CALL)
        return "variables and calls are gone";
    if (inst->op == IR_PHI && (inst->arg_count != block->predecessors.count ||
                               (inst->previous && inst->previous->op != IR_PHI)))
        return "phis come first, with an operand for each predecessor";
    if (inst->op == IR_PICK && inst->previous != inst->args[0] && inst->previous->op != IR_PICK)
        return "a pick follows its tuple";

    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *arg = inst->args[i];
        if (!arg->block || !cfg_dominates(arg->block, cfg_use_block(inst, i)) ||
            (inst->op != IR_PHI && !bitset_has(seen, arg->id)))
            return "a definition dominates its uses";
        if (is_closed && !ir_loop_has(arg->block->loop, cfg_use_block(inst, i)))
            return "a value leaves its loop through a phi";
        if (inst->op == IR_PHI && arg->bits != inst->bits)
            return "a phi's operands have its width";
    }
    return NULL;
}

void verify(const IrFunction *function, bool is_closed)
{
    Bitset seen = bitset_new(function->arena, function->inst_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            const char *fault = find_fault(inst, seen, is_closed);
            if (fault) {
                ir_print(stderr, function);
                fprintf(stderr, "internal error: v%u breaks the rule that %s\n", inst->id, fault);
                abort();
            }
            bitset_add(seen, inst->id);
        }
}
