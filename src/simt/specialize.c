// States the thread indices in terms of the warp and the lane, in forms whose shape can be
// inferred.
#include "simt/build.h"
#include "simt/passes.h"

static IrInst *block_size(IrBuilder *b, BlockShape shape, unsigned axis)
{
    return block_threads(shape) ? ir_const(b, 32, shape.size[axis])
                                : ir_special(b, IR_NTID_X + axis);
}

static IrInst *warp_number(IrBuilder *b, BlockShape shape)
{
    // The mask changes nothing, but tells later passes how small the number is.
    uint32_t threads = block_threads(shape), mask = 0;
    while (mask + 1 < CPU_MAX_BLOCK_WARPS && (!threads || (mask + 1) * CPU_WARP_LANES < threads))
        mask = 2 * mask + 1;
    return ir_binary_const(b, IR_AND, ir_special(b, IR_WARP), mask);
}

static IrInst *thread_index(IrBuilder *b, BlockShape shape, unsigned axis)
{
    if (shape.size[axis] == 1)
        return ir_const(b, 32, 0);

    IrInst *first = ir_binary_const(b, IR_SHL, warp_number(b, shape), LANE_BITS);
    IrInst *index = ir_binary(b, IR_ADD, first, ir_special(b, IR_LANE));
    for (unsigned inner = 0; inner < axis; inner++)
        index = ir_binary(b, IR_UDIV, index, block_size(b, shape, inner));

    bool is_outermost = true;
    for (unsigned outer = axis + 1; outer < 3; outer++)
        is_outermost &= shape.size[outer] == 1;
    return is_outermost ? index : ir_binary(b, IR_UREM, index, block_size(b, shape, axis));
}

void specialize(IrFunction *function, BlockShape shape)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            IrBuilder b = ir_builder_before(function, inst);
            if (inst->op == IR_SPECIAL && inst->imm <= IR_TID_Z)
                ir_replace(inst, thread_index(&b, shape, inst->imm - IR_TID_X));
            else if (inst->op == IR_SPECIAL && inst->imm <= IR_NTID_Z)
                ir_replace(inst, block_size(&b, shape, inst->imm - IR_NTID_X));
        }
    ir_resolve_all(function);
}
