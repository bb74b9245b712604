// PTX lets the assembler fuse a product into a sum unless either names a rounding mode, and
// NVIDIA's does. That changes results, so this pass is never switched off.
#include "simt/build.h"
#include "simt/passes.h"

static bool is_fusable_product(const IrInst *inst)
{
    return inst->op == IR_FMUL && inst->imm == IR_MAY_FUSE;
}

static void fuse(IrFunction *function, IrInst *sum)
{
    unsigned side = is_fusable_product(sum->args[0]) ? 0 : 1;
    const IrInst *product = sum->args[side];
    if (!is_fusable_product(product))
        return;

    IrBuilder b = ir_builder_before(function, sum);
    IrInst *factor = product->args[0], *addend = sum->args[1 - side];
    if (sum->op == IR_FSUB && side == 0)
        addend = ir_unary(&b, IR_FNEG, addend);
    else if (sum->op == IR_FSUB)
        factor = ir_unary(&b, IR_FNEG, factor);
    ir_replace(sum, ir_fma(&b, factor, product->args[1], addend));
}

void fuse_multiply_adds(IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if ((inst->op == IR_FADD || inst->op == IR_FSUB) && inst->imm == IR_MAY_FUSE)
                fuse(function, inst);
    ir_resolve_all(function);
}
