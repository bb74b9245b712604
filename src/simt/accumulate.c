// A GPU thread keeps a tile of sums in registers and adds one product to each in turn. At 32 lanes
// they do not fit, and every FMA would load and store its sum. This pass runs each sum's FMAs
// together instead, so that it stays in a register and only the factors are loaded.
#include "simt/passes.h"

enum { MIN_SUMS = 6, MIN_LENGTH = 4 };

// The FMA before `inst` in the same sum, if nothing else needs its result.
static IrInst *previous_link(const IrInst *inst, const uint32_t *use_counts,
                             const uint32_t *stretches)
{
    if (inst->op != IR_FMA || inst->shape.kind != SHAPE_VARYING)
        return NULL;
    IrInst *addend = inst->args[2];
    bool is_link = addend->op == IR_FMA && use_counts[addend->id] == 1 &&
                   stretches[addend->id] == stretches[inst->id];
    return is_link ? addend : NULL;
}

void group_accumulations(IrFunction *function)
{
    Arena *arena = function->arena;
    uint32_t *use_counts = ARENA_ARRAY(arena, uint32_t, function->inst_count);
    uint32_t *stretches = ARENA_ARRAY(arena, uint32_t, function->inst_count), stretch = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            stretches[inst->id] = stretch;
            stretch += ir_suspends(inst) || ir_is(inst, IR_TERMINATOR);
            for (uint32_t i = 0; i < inst->arg_count; i++)
                use_counts[inst->args[i]->id]++;
        }

    uint32_t *lengths = ARENA_ARRAY(arena, uint32_t, function->inst_count);
    uint32_t *long_sums = ARENA_ARRAY(arena, uint32_t, stretch);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            const IrInst *link = previous_link(inst, use_counts, stretches);
            lengths[inst->id] = link ? lengths[link->id] + 1 : 1;
            long_sums[stretches[inst->id]] += lengths[inst->id] == MIN_LENGTH;
        }

    IR_EACH_BLOCK (block, function)
        for (IrInst *inst = block->last; inst; inst = inst->previous) {
            IrInst *link = previous_link(inst, use_counts, stretches);
            if (link && long_sums[stretches[inst->id]] >= MIN_SUMS) {
                ir_remove(link);
                ir_insert(block, inst, link);
            }
        }
}
