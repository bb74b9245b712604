// A loop such as `for (i = thread; i < n; i += threads in the grid)` jumps far through memory on
// every trip, so that one warp after another would use two cache lines of each page that it opens.
// Here the block's warps take turns every few trips instead, and each asks early for what it will
// load next, since no hardware prefetcher follows such strides.
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

enum {
    TRIPS_PER_TURN = 8, // as many lines as one set of a cache holds
    TRIPS_AHEAD = 4,
    MAX_DEPTH = 12,
};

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

// Other long strides, such as down a matrix's column, mostly find their lines in the caches.
static bool grows_with_grid(const IrInst *value, unsigned depth)
{
    if (value->op == IR_SPECIAL)
        return IR_NCTAID_X <= value->imm && value->imm <= IR_NCTAID_Z;
    for (uint32_t i = 0; depth && ir_is(value, IR_PURE) && i < value->arg_count; i++)
        if (grows_with_grid(value->args[i], depth - 1))
            return true;
    return false;
}

typedef struct Forecast {
    IrBuilder b;
    const IrLoop *loop;
    bool goes_far;
} Forecast;

// What `value` will be some trips later, or NULL if that does not follow from induction variables.
static IrInst *foresee(Forecast *forecast, IrInst *value, unsigned depth)
{
    IrBuilder *b = &forecast->b;
    if (!ir_loop_has(forecast->loop, value->block))
        return value;
    IrInst *stride = stride_of(forecast->loop, value), *args[2];
    if (stride) {
        forecast->goes_far |= grows_with_grid(stride, MAX_DEPTH / 2);
        return ir_binary(b, IR_ADD, value, ir_binary_const(b, IR_MUL, stride, TRIPS_AHEAD));
    }
    if (!depth || !ir_is(value, IR_PURE) || value->op == IR_ROUTINE ||
        value->arg_count > COUNT_OF(args))
        return NULL;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!(args[i] = foresee(forecast, value->args[i], depth - 1)))
            return NULL;
    return ir_clone(b, value, args);
}

static bool strides_far(IrFunction *function, const IrLoop *loop, IrInst *access)
{
    if (access->space >= IR_SHARED || access->op == IR_ATOMIC || ir_is_uniform(access->args[0]))
        return false;
    // At the latch, so that a grid which needs only one trip pays nothing.
    Forecast forecast = {ir_builder_before(function, loop->latch->last), loop, false};
    IrInst *ahead = foresee(&forecast, access->args[0], MAX_DEPTH);
    if (!ahead || !forecast.goes_far)
        return false;
    if (access->op == IR_LOAD) {
        IrInst *prefetch = ir_emit(&forecast.b, IR_PREFETCH, access->bits, 0, 1, &ahead);
        prefetch->space = access->space;
        prefetch->count = access->count;
    }
    return true;
}

static void stream(IrFunction *function, const IrLoop *loop)
{
    bool strides = false, suspends = false;
    EACH_LOOP_INST (inst, function, loop) {
        suspends |= ir_suspends(inst);
        if (ir_is_access(inst) && inst->block->loop == loop)
            strides |= strides_far(function, loop, inst);
    }
    if (strides && !suspends)
        yield_periodically(function, loop, CPU_WAIT_STEP, TRIPS_PER_TURN);
}

void stream_strided_loops(IrFunction *function)
{
    // Inner loops first: one that yields spares the loops around it.
    for (uint32_t id = function->blocks.count; id-- > 0;)
        if (ir_is_header(function->blocks.items[id]))
            stream(function, function->blocks.items[id]->loop);
}
