#include "simt/forecast.h"

#include "simt/cfg.h"

enum { MAX_DEPTH = 12 };

// What a phi of the loop's header gains on each trip, if that is the same for all lanes.
static IrInst *stride_of(const IrLoop *loop, const IrInst *phi)
{
    if (phi->op != IR_PHI || phi->block != loop->header)
        return NULL;
    const IrInst *next = phi->args[cfg_edge_index(loop->latch, loop->header)];
    if (next->op != IR_ADD || (next->args[0] != phi && next->args[1] != phi))
        return NULL;
    IrInst *stride = next->args[next->args[0] == phi];
    return ir_is_uniform(stride) && !ir_loop_has(loop, stride->block) ? stride : NULL;
}

static bool grows_with_grid(const IrInst *value, unsigned depth)
{
    if (value->op == IR_SPECIAL)
        return IR_NCTAID_X <= value->imm && value->imm <= IR_NCTAID_Z;
    for (uint32_t i = 0; depth && ir_is(value, IR_PURE) && i < value->arg_count; i++)
        if (grows_with_grid(value->args[i], depth - 1))
            return true;
    return false;
}

static IrInst *foresee_within(Forecast *forecast, IrInst *value, unsigned depth)
{
    IrBuilder *b = &forecast->b;
    const IrLoop *loop = forecast->loop;
    if (!loop && ir_is_special(value, IR_CTAID_X)) {
        forecast->moves = true;
        return ir_binary_const(b, IR_ADD, value, forecast->distance);
    }
    if (ir_is_leaf(value) || !ir_loop_has(loop, value->block))
        return value;
    IrInst *stride = loop ? stride_of(loop, value) : NULL, *args[2];
    if (stride) {
        forecast->moves = true;
        forecast->strides_with_grid |= grows_with_grid(stride, MAX_DEPTH / 2);
        return ir_binary(b, IR_ADD, value, ir_binary_const(b, IR_MUL, stride, forecast->distance));
    }
    if (!depth || !ir_is(value, IR_PURE) || value->op == IR_ROUTINE ||
        value->arg_count > COUNT_OF(args))
        return NULL;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!(args[i] = foresee_within(forecast, value->args[i], depth - 1)))
            return NULL;
    return ir_clone(b, value, args);
}

IrInst *foresee(Forecast *forecast, IrInst *value)
{
    return foresee_within(forecast, value, MAX_DEPTH);
}

IrInst *prefetch(IrBuilder *b, const IrInst *access, IrInst *address)
{
    IrInst *hint = ir_emit(b, IR_PREFETCH, ir_access_bits(access), 0, 1, &address);
    hint->space = access->space;
    hint->count = ir_access_count(access);
    return hint;
}
