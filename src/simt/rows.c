// Lets the lanes of a warp run along a row of the whole grid, across the ends of blocks. That makes
// indices linear for blocks whose rows do not suit a warp, such as 20 by 20, or one thread each. It
// is possible where a thread cannot tell: it works with no other, and knows its place along x only
// as blockIdx.x * blockDim.x + threadIdx.x.
#include "simt/build.h"
#include "simt/passes.h"

enum { MIN_GOOD_ROW = 8 };

static bool is_block_start(const IrInst *inst, uint32_t width)
{
    if (inst->op != IR_MUL && inst->op != IR_SHL)
        return false;
    const IrInst *x = inst->args[0], *y = inst->args[1];
    if (inst->op == IR_SHL)
        return ir_is_special(x, IR_CTAID_X) && y->op == IR_CONST && y->imm < 32 &&
               1U << y->imm == width;
    return (ir_is_special(x, IR_CTAID_X) &&
            (ir_is_special(y, IR_NTID_X) || ir_is_const(y, width))) ||
           (ir_is_special(y, IR_CTAID_X) && ir_is_special(x, IR_NTID_X));
}

static bool is_place_in_row(const IrInst *inst, uint32_t width)
{
    if (width == 1)
        return ir_is_special(inst, IR_CTAID_X);
    return inst->op == IR_ADD &&
           ((ir_is_special(inst->args[0], IR_TID_X) && is_block_start(inst->args[1], width)) ||
            (ir_is_special(inst->args[1], IR_TID_X) && is_block_start(inst->args[0], width)));
}

static bool could_tell(const IrInst *inst, uint32_t width)
{
    if (ir_involves_other_lanes(inst) || ir_is_special(inst, IR_LANE) ||
        ir_is_special(inst, IR_WARP) || ir_is_special(inst, IR_SHARED_BASE) ||
        (ir_is_access(inst) && inst->space == IR_SHARED))
        return true;
    if (width == 1 || is_place_in_row(inst, width) || is_block_start(inst, width))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_is_special(inst->args[i], IR_TID_X) || ir_is_special(inst->args[i], IR_CTAID_X) ||
            is_block_start(inst->args[i], width))
            return true;
    return false;
}

static bool should_join(const IrFunction *function, BlockShape shape)
{
    uint32_t width = shape.size[0];
    if (!width || width % CPU_WARP_LANES == 0 ||
        (width >= MIN_GOOD_ROW && CPU_WARP_LANES % width == 0))
        return false;
    bool has_place = false;
    IR_EACH_BLOCK (block, function) {
        // A few narrow blocks with much to do would leave most lanes idle.
        if (block->loop && width < MIN_GOOD_ROW)
            return false;
        IR_EACH_INST (inst, block) {
            if (could_tell(inst, width))
                return false;
            has_place |= is_place_in_row(inst, width);
        }
    }
    return has_place;
}

void join_rows(IrFunction *function, BlockShape shape)
{
    function->joins_rows = should_join(function, shape);
    if (!function->joins_rows)
        return;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            IrBuilder b = ir_builder_before(function, inst);
            if (is_place_in_row(inst, shape.size[0]))
                ir_replace(inst, ir_binary(&b, IR_ADD, ir_special(&b, IR_COLUMN),
                                           ir_special(&b, IR_LANE)));
            else if (ir_is_special(inst, IR_TID_Y))
                ir_replace(inst,
                           ir_binary_const(&b, IR_UREM, ir_special(&b, IR_ROW), shape.size[1]));
            else if (ir_is_special(inst, IR_TID_Z))
                ir_replace(inst,
                           ir_binary_const(&b, IR_UDIV, ir_special(&b, IR_ROW), shape.size[1]));
        }
    ir_resolve_all(function);
}
