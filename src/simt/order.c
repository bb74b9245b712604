// Sorts the blocks so that every edge but a loop's back edge leads forward, and a loop's blocks are
// adjacent. Diverged lanes always run the first block that any of them waits at, so this order
// decides where they meet again: as early as they can (Diamos and others, "SIMD re-convergence at
// thread frontiers", 2011).
#include "simt/cfg.h"
#include "simt/passes.h"

#include <assert.h>

typedef VEC(IrBlock *) Blocks;

// Walks back from the latch to the header, stepping over the inner loops that are already known.
static void collect_loop(Arena *arena, IrBlock *header, IrBlock *latch)
{
    IrLoop *loop = header->loop = ARENA_NEW(arena, IrLoop);
    *loop = (IrLoop){header, latch, NULL};
    Blocks pending = {0};
    VEC_PUSH(arena, &pending, latch);
    while (pending.count) {
        IrBlock *block = VEC_POP(&pending);
        IrLoop *outermost = block->loop;
        while (outermost && outermost->parent)
            outermost = outermost->parent;
        if (outermost == loop)
            continue;
        if (outermost) {
            outermost->parent = loop;
            block = outermost->header;
        } else {
            block->loop = loop;
        }
        VEC_EACH (from, &block->predecessors)
            VEC_PUSH(arena, &pending, *from);
    }
}

static void find_loops(IrFunction *function)
{
    IR_EACH_BLOCK (block, function)
        block->loop = NULL;
    for (uint32_t id = function->blocks.count; id-- > 0;) {
        IrBlock *block = function->blocks.items[id];
        VEC_EACH (from, &block->predecessors)
            if ((*from)->id >= id) {
                assert(!block->loop && "a loop has one latch");
                collect_loop(function->arena, block, *from);
            }
    }
}

typedef struct Sorter {
    Arena *arena;
    Blocks sorted;
    uint32_t *placed_predecessors;
    Blocks *ready; // by the header of the loop that they belong directly to; the entry for none
} Sorter;

static Blocks *ready_in(const Sorter *s, const IrLoop *loop)
{
    return &s->ready[loop ? loop->header->id : 0];
}

static void place(Sorter *s, IrBlock *block)
{
    VEC_PUSH(s->arena, &s->sorted, block);
    for (uint32_t i = block->successor_count; i-- > 0;) {
        IrBlock *next = block->successors[i];
        uint32_t forward_edges = next->predecessors.count - ir_is_header(next);
        if (next->id > block->id && ++s->placed_predecessors[next->id] == forward_edges)
            VEC_PUSH(s->arena, ready_in(s, ir_is_header(next) ? next->loop->parent : next->loop),
                     next);
    }
}

// Taking the block that became ready last finishes one arm of a branch before the other begins.
static void place_loop(Sorter *s, const IrLoop *loop, IrBlock *header)
{
    place(s, header);
    for (Blocks *ready = ready_in(s, loop); ready->count;) {
        IrBlock *block = VEC_POP(ready);
        if (ir_is_header(block))
            place_loop(s, block->loop, block);
        else
            place(s, block);
    }
}

void order_blocks(IrFunction *function)
{
    cfg_prune(function);
    find_loops(function);

    Sorter s = {.arena = function->arena};
    s.placed_predecessors = ARENA_ARRAY(s.arena, uint32_t, function->blocks.count);
    s.ready = ARENA_ARRAY(s.arena, Blocks, function->blocks.count);
    place_loop(&s, NULL, function->blocks.items[0]);
    assert(s.sorted.count == function->blocks.count);
    for (uint32_t id = 0; id < s.sorted.count; id++) {
        function->blocks.items[id] = s.sorted.items[id];
        s.sorted.items[id]->id = id;
    }
    cfg_find_dominators(function);
}
