// Turns a generic access into a shared or local one where its address plainly comes from there.
// Such memory needs no masks and no atomic instructions, and local memory can be interleaved only
// once no real address of it is left.
#include "simt/build.h"
#include "simt/passes.h"

// An IrSpace, or this for a value that the analysis has not reached.
enum { UNSEEN = UINT8_MAX };

typedef struct Inference {
    IrFunction *function;
    uint8_t *spaces;  // by id: where a value points, or IR_GENERIC for anything else
    IrInst **offsets; // by id, once built
} Inference;

static uint8_t either(uint8_t a, uint8_t b)
{
    return a == UNSEEN || a == b ? b : b == UNSEEN ? a : IR_GENERIC;
}

static uint8_t space_of(const Inference *inference, const IrInst *inst)
{
    const uint8_t *spaces = inference->spaces;
    uint8_t space = UNSEEN;
    switch (inst->op) {
    case IR_SPECIAL:
        return inst->imm == IR_SHARED_BASE  ? IR_SHARED
               : inst->imm == IR_LOCAL_BASE ? IR_LOCAL
                                            : IR_GENERIC;
    case IR_ADD:
    case IR_SUB:
        if (spaces[inst->args[1]->id] == IR_GENERIC)
            return spaces[inst->args[0]->id];
        return inst->op == IR_ADD && spaces[inst->args[0]->id] == IR_GENERIC
                   ? spaces[inst->args[1]->id]
                   : IR_GENERIC;
    case IR_SELECT:
    case IR_PHI:
        for (uint32_t i = inst->op == IR_SELECT; i < inst->arg_count; i++)
            space = either(space, spaces[inst->args[i]->id]);
        return space;
    default: return IR_GENERIC;
    }
}

// The same computation in 32 bits, from zero instead of the space's base.
static IrInst *offset_of(Inference *inference, IrInst *pointer)
{
    IrInst **offset = &inference->offsets[pointer->id];
    if (*offset)
        return *offset;
    IrBuilder b = ir_builder_before(inference->function, pointer);
    if (pointer->op == IR_SPECIAL)
        return *offset = ir_const(&b, 32, 0);

    *offset = ir_emit(&b, pointer->op, 32, 0, pointer->arg_count, pointer->args);
    b = ir_builder_before(inference->function, *offset);
    for (uint32_t i = pointer->op == IR_SELECT; i < pointer->arg_count; i++) {
        IrInst *arg = pointer->args[i];
        (*offset)->args[i] = inference->spaces[arg->id] == IR_GENERIC
                                 ? ir_resize(&b, 32, false, arg)
                                 : offset_of(inference, arg);
    }
    return *offset;
}

void infer_spaces(IrFunction *function)
{
    Inference inference = {function, ARENA_ARRAY(function->arena, uint8_t, function->inst_count),
                           ARENA_ARRAY(function->arena, IrInst *, function->inst_count)};
    for (uint32_t id = 0; id < function->inst_count; id++)
        inference.spaces[id] = UNSEEN;
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, function)
            IR_EACH_INST (inst, block) {
                uint8_t space = either(inference.spaces[inst->id], space_of(&inference, inst));
                changed |= space != inference.spaces[inst->id];
                inference.spaces[inst->id] = space;
            }
    }

    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (ir_is_access(inst) && inst->space == IR_GENERIC &&
                inference.spaces[inst->args[0]->id] != IR_GENERIC) {
                inst->space = inference.spaces[inst->args[0]->id];
                inst->args[0] = offset_of(&inference, inst->args[0]);
            }
}
