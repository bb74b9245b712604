// Runs one copy of threads that cannot tell themselves apart, as when a kernel for rows is launched
// with blocks of 32 by 8. Such threads do the same work and race on its results. A GPU starts them
// together, so that all read before any writes, and the outcome is that of one thread.
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

// Whether it matters how many threads run this, or which.
static bool counts_threads(const IrInst *inst)
{
    return inst->op == IR_ATOMIC || ir_involves_other_lanes(inst) || ir_is_special(inst, IR_LANE) ||
           ir_is_special(inst, IR_WARP) || ir_is_special(inst, IR_LOCAL_BASE);
}

// A bit for each of y and z along which the threads are copies.
static unsigned unseen_axes(const IrFunction *function, BlockShape shape)
{
    unsigned axes = (shape.size[1] > 1) << 1 | (shape.size[2] > 1) << 2;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            if (counts_threads(inst))
                return 0;
            if (inst->op == IR_SPECIAL && inst->imm <= IR_TID_Z)
                axes &= ~(1U << (inst->imm - IR_TID_X));
        }
    return axes;
}

void drop_thread_copies(IrFunction *function, BlockShape shape)
{
    // The lanes of one warp are in step already.
    unsigned axes = block_threads(shape) > CPU_WARP_LANES ? unseen_axes(function, shape) : 0;
    if (!axes)
        return;
    IrBlock *entry = function->blocks.items[0];
    IrBlock *body = cfg_split_block(function, entry->first), *leave = ir_new_block(function);
    IrBuilder b = ir_builder_at_end(function, entry);
    IrInst *zero = ir_const(&b, 32, 0), *copy = zero;
    for (unsigned axis = 1; axis < 3; axis++)
        if (axes >> axis & 1)
            copy = ir_binary(&b, IR_OR, copy, ir_special(&b, IR_TID_X + axis));
    ir_branch(&b, ir_compare(&b, IR_EQ, copy, zero), body, leave);
    b = ir_builder_at_end(function, leave);
    ir_exit(&b);
    order_blocks(function);
}
