// Finds whether a kernel's atomic additions may be put off (see abi/deferred.h). No other block may
// count on seeing one, unless a fence follows it or that block waits in a loop. The block itself
// may, so whatever else it touches afterwards must be another array, which each launch then checks.
#include "simt/origins.h"
#include "simt/passes.h"

#include <string.h>

CpuAddition addition_of(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC || inst->space != IR_GLOBAL || inst->ordering > IR_RELAXED)
        return CPU_ADD_NONE;
    if (inst->bits == 32)
        return inst->imm == IR_ATOMIC_ADD        ? CPU_ADD_32
               : inst->imm == IR_ATOMIC_FADD_FTZ ? CPU_ADD_FLOAT
                                                 : CPU_ADD_NONE;
    return inst->bits != 64              ? CPU_ADD_NONE
           : inst->imm == IR_ATOMIC_ADD  ? CPU_ADD_64
           : inst->imm == IR_ATOMIC_FADD ? CPU_ADD_DOUBLE
                                         : CPU_ADD_NONE;
}

static Bitset find_candidates(const IrFunction *function)
{
    Bitset candidates = bitset_new(function->arena, function->inst_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (addition_of(inst) != CPU_ADD_NONE)
                bitset_add(candidates, inst->id);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                bitset_remove(candidates, inst->args[i]->id);
    return candidates;
}

// Threads that meet see what the others did before, wherever in the kernel they go on.
static bool meets_others(const IrInst *inst)
{
    return inst->op == IR_BARRIER || inst->op == IR_EXCHANGE || inst->op == IR_FENCE;
}

// The ids of the candidates, and of the instructions that may be ordered after one.
static Bitset find_followers(const IrFunction *function, Bitset candidates)
{
    Bitset followers = bitset_new(function->arena, function->inst_count);
    Bitset entered = bitset_new(function->arena, function->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, function) {
            bool follows = bitset_has(entered, block->id);
            IR_EACH_INST (inst, block) {
                follows |= bitset_has(candidates, inst->id);
                if (follows)
                    bitset_add(followers, inst->id);
                if (follows && meets_others(inst))
                    changed |= bitset_add(entered, 0);
            }
            for (uint32_t i = 0; follows && i < block->successor_count; i++)
                changed |= bitset_add(entered, block->successors[i]->id);
        }
    }
    return followers;
}

static bool publishes(const IrInst *inst)
{
    return inst->op == IR_WARP_ROUTINE || inst->ordering >= IR_RELEASE ||
           (inst->op == IR_FENCE && inst->imm != IR_BLOCK_SCOPE);
}

static void add_touch(IrFunction *function, CpuOrigin origin, CpuAddition addition)
{
    CpuTouch touch = {origin.offset, origin.kind == CPU_ORIGIN_SYMBOL, addition};
    VEC_EACH (known, &function->touches)
        if (!memcmp(known, &touch, sizeof touch))
            return;
    VEC_PUSH(function->arena, &function->touches, touch);
}

// Lists what the launch must check. Returns false if no check would do.
static bool list_touches(IrFunction *function, Bitset candidates)
{
    Bitset followers = find_followers(function, candidates);
    OriginTable origins = find_origins(function);
    uint32_t additions = 0; // a bit for each
    bool are_all_known = true;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block) {
            bool follows = bitset_has(followers, inst->id);
            if ((inst->op == IR_YIELD && !ir_is_step(inst)) || (follows && publishes(inst)))
                return false;
            if (!follows || !ir_is_access(inst) || inst->op == IR_PREFETCH ||
                inst->space > IR_GLOBAL)
                continue;
            CpuAddition addition =
                bitset_has(candidates, inst->id) ? addition_of(inst) : CPU_ADD_NONE;
            const Origins *sources = &origins.values[inst->args[0]->id];
            for (unsigned i = 0; i < sources->count; i++)
                add_touch(function, origins.all.items[sources->items[i]].place, addition);
            are_all_known &= sources->count != 0;
            additions |= 1U << addition;
        }
    if (__builtin_popcount(additions) > 1)
        return are_all_known && function->touches.count <= CPU_MAX_TOUCHES;
    function->touches.count = 0;
    return true;
}

void defer_additions(IrFunction *function)
{
    Bitset candidates = find_candidates(function);
    function->defers = !bitset_is_empty(candidates) && list_touches(function, candidates);
    if (!function->defers)
        function->touches.count = 0;
}
