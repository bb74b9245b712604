// Many programs read a block's result from shared memory and then reuse the array, with no barrier
// between. That is a race, but a GPU's warps leave the last barrier together, so all have read long
// before the first one writes. Here the first warp would run on and overwrite what the others have
// yet to read. This pass gives them a turn before such a store.
#include "simt/cfg.h"
#include "simt/evaluate.h"
#include "simt/passes.h"

enum { MAX_DEPTH = 8 };

// Offsets in shared memory. It is empty unless start < end.
typedef struct Span {
    int64_t start, end;
} Span;

typedef struct Readers {
    IrFunction *function;
    unsigned warp_count;
    Bitset with_barrier; // blocks
    Bitset phased;       // the headers of loops that have a barrier
    Bitset differing;    // values that may differ between warps, or from phase to phase
    Bitset common;       // blocks that several warps may run
    Span *leaving;       // by block: what several warps have read since they were last together
} Readers;

static void find_barriers(Readers *r)
{
    IR_EACH_BLOCK (block, r->function)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_BARRIER && bitset_add(r->with_barrier, block->id))
                for (const IrLoop *loop = block->loop; loop; loop = loop->parent)
                    bitset_add(r->phased, loop->header->id);
}

static bool differs(const Readers *r, const IrInst *inst)
{
    // As in `tid % 32`, the lane alone decides a value whose base is zero.
    if (inst->shape.kind == SHAPE_LINEAR && !inst->shape.dynamic && inst->shape.zeros >= inst->bits)
        return false;
    bool found = ir_is_special(inst, IR_WARP) || inst->op == IR_ATOMIC ||
                 (inst->op == IR_PHI && bitset_has(r->phased, inst->block->id));
    for (uint32_t i = 0; i < inst->arg_count; i++)
        found |= bitset_has(r->differing, inst->args[i]->id);
    return found;
}

static void find_differing_values(Readers *r)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, r->function)
            IR_EACH_INST (inst, block)
                changed |= differs(r, inst) && bitset_add(r->differing, inst->id);
    }
}

// As under `if (tid == 0)` or `if (tid < 32)`.
static bool only_one_warp_takes(const Readers *r, const IrInst *condition, bool way)
{
    unsigned takers = 0;
    for (unsigned warp = 0; warp < r->warp_count && takers < 2; warp++) {
        bool takes = false;
        for (unsigned lane = 0; lane < CPU_WARP_LANES && !takes; lane++) {
            uint64_t value;
            takes = !evaluate_in_thread(condition, warp, lane, &value) || value == way;
        }
        takers += takes;
    }
    return takers < 2;
}

static bool is_common(const Readers *r, const IrBlock *block)
{
    const IrBlock *above = block->dominator;
    if (!above || bitset_has(r->with_barrier, block->id))
        return true;
    bool is_arm = block->predecessors.count == 1 && above->successor_count == 2;
    return bitset_has(r->common, above->id) &&
           !(is_arm && only_one_warp_takes(r, above->last->args[0], above->successors[0] == block));
}

static Span offsets_of(const IrInst *offset, unsigned depth)
{
    if (offset->op == IR_CONST)
        return (Span){(int32_t)offset->imm, (int32_t)offset->imm};
    if (offset->op == IR_ADD && depth) {
        Span x = offsets_of(offset->args[0], depth - 1), y = offsets_of(offset->args[1], depth - 1);
        return (Span){x.start + y.start, x.end + y.end};
    }
    // An index of unknown size is taken to start at zero, and stands for its first element.
    uint64_t largest = largest_value(offset);
    return (Span){0, largest < CPU_MAX_SHARED_BYTES ? (int64_t)largest : 0};
}

static Span span_of(const IrInst *access)
{
    Span span = offsets_of(access->args[0], MAX_DEPTH);
    span.end += ir_access_bits(access) / 8 * ir_access_count(access);
    return span;
}

static Span hull(Span a, Span b)
{
    if (a.start >= a.end || b.start >= b.end)
        return a.start < a.end ? a : b;
    return (Span){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

static bool overlap(Span a, Span b)
{
    return a.start < a.end && a.start < b.end && b.start < a.end;
}

static Span read_before(const Readers *r, const IrBlock *block)
{
    Span read = {0};
    VEC_EACH (from, &block->predecessors)
        read = hull(read, r->leaving[(*from)->id]);
    return read;
}

static Span read_after(const Readers *r, const IrInst *inst, Span read)
{
    if (inst->op == IR_BARRIER || ir_is_step(inst))
        return (Span){0};
    bool is_shared_result = inst->op == IR_LOAD && inst->space == IR_SHARED &&
                            bitset_has(r->common, inst->block->id) &&
                            !bitset_has(r->differing, inst->args[0]->id);
    return is_shared_result ? hull(read, span_of(inst)) : read;
}

static void find_reads(Readers *r)
{
    r->leaving = ARENA_ARRAY(r->function->arena, Span, r->function->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, r->function) {
            Span read = read_before(r, block), *old = &r->leaving[block->id];
            IR_EACH_INST (inst, block)
                read = read_after(r, inst, read);
            changed |= read.start != old->start || read.end != old->end;
            *old = read;
        }
    }
}

// Whole warps come there, and no more often than to a barrier.
static bool suits_a_turn(const Readers *r, const IrBlock *block)
{
    return bitset_has(r->with_barrier, block->id) ||
           (bitset_has(r->common, block->id) && ir_runs_alone(block) &&
            (!block->loop || bitset_has(r->phased, block->loop->header->id)));
}

// The instruction before which the others need a turn, or NULL.
static IrInst *find_hazard(Readers *r)
{
    find_reads(r);
    IR_EACH_BLOCK (block, r->function) {
        const IrBlock *above = block;
        while (!suits_a_turn(r, above))
            above = above->dominator;
        Span read = read_before(r, block);
        IR_EACH_INST (inst, block) {
            bool overwrites = (inst->op == IR_STORE || inst->op == IR_ATOMIC) &&
                              inst->space == IR_SHARED && overlap(read, span_of(inst));
            if (overwrites && above == block)
                return inst;
            if (overwrites && overlap(r->leaving[above->id], span_of(inst)))
                return above->last;
            read = read_after(r, inst, read);
        }
    }
    return NULL;
}

bool let_readers_finish(IrFunction *function, BlockShape shape)
{
    Arena *arena = function->arena;
    uint32_t blocks = function->blocks.count, old_count = function->inst_count;
    uint32_t threads = block_threads(shape);
    Readers r = {.function = function,
                 .warp_count = threads ? (threads - 1) / CPU_WARP_LANES + 1 : CPU_MAX_BLOCK_WARPS,
                 .with_barrier = bitset_new(arena, blocks),
                 .phased = bitset_new(arena, blocks),
                 .differing = bitset_new(arena, old_count),
                 .common = bitset_new(arena, blocks)};
    find_barriers(&r);
    if (r.warp_count == 1 || bitset_is_empty(r.with_barrier))
        return false;

    find_differing_values(&r);
    IR_EACH_BLOCK (block, function)
        if (is_common(&r, block))
            bitset_add(r.common, block->id);
    for (IrInst *place; (place = find_hazard(&r));) {
        IrBuilder b = ir_builder_before(function, place);
        ir_emit(&b, IR_YIELD, 0, CPU_WAIT_STEP, 1, (IrInst *[]){ir_const(&b, 1, 1)});
    }
    return function->inst_count != old_count;
}
