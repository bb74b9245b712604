#include "simt/cfg.h"

#include <assert.h>

uint32_t cfg_edge_index(const IrBlock *from, const IrBlock *to)
{
    uint32_t index = 0;
    while (index < to->predecessors.count && to->predecessors.items[index] != from)
        index++;
    assert(index < to->predecessors.count);
    return index;
}

void cfg_forget_edge(const IrBlock *from, IrBlock *to)
{
    uint32_t index = cfg_edge_index(from, to), last = --to->predecessors.count;
    to->predecessors.items[index] = to->predecessors.items[last];
    for (IrInst *phi = to->first; phi && phi->op == IR_PHI; phi = phi->next)
        phi->args[index] = phi->args[--phi->arg_count];
}

void cfg_reopen(IrBlock *block)
{
    ir_remove(block->last);
    while (block->successor_count)
        cfg_forget_edge(block, block->successors[--block->successor_count]);
}

IrBlock *cfg_divert_edge(IrFunction *function, IrBlock *from, IrBlock *to)
{
    IrBlock *diversion = ir_new_block(function);
    cfg_forget_edge(from, to);
    from->successors[from->successors[0] == to ? 0 : 1] = diversion;
    VEC_PUSH(function->arena, &diversion->predecessors, from);
    return diversion;
}

static void move_tail(IrInst *first, IrBlock *to)
{
    IrBlock *from = first->block;
    for (IrInst *inst = first, *next; inst; inst = next) {
        next = inst->next;
        ir_remove(inst);
        ir_insert(to, NULL, inst);
    }
    for (uint32_t i = 0; i < from->successor_count; i++) {
        IrBlock *successor = to->successors[i] = from->successors[i];
        successor->predecessors.items[cfg_edge_index(from, successor)] = to;
    }
    to->successor_count = from->successor_count;
    from->successor_count = 0;
}

IrBlock *cfg_split_block(IrFunction *function, IrInst *first)
{
    IrBlock *tail = ir_new_block(function);
    move_tail(first, tail);
    return tail;
}

void cfg_move_block(IrBlock *from, IrBlock *to)
{
    move_tail(from->first, to);
}

// Fills `postorder` with the blocks that the entry reaches, and returns how many there are.
static uint32_t walk(IrFunction *function, Bitset reached, IrBlock **postorder)
{
    VEC(IrBlock *) path = {0};
    uint8_t *tried = ARENA_ARRAY(function->arena, uint8_t, function->blocks.count);
    uint32_t count = 0;
    bitset_add(reached, 0);
    VEC_PUSH(function->arena, &path, function->blocks.items[0]);
    while (path.count) {
        IrBlock *block = VEC_LAST(&path);
        if (tried[block->id] == block->successor_count) {
            postorder[count++] = VEC_POP(&path);
            continue;
        }
        IrBlock *successor = block->successors[tried[block->id]++];
        if (bitset_add(reached, successor->id))
            VEC_PUSH(function->arena, &path, successor);
    }
    return count;
}

void cfg_prune(IrFunction *function)
{
    Bitset reached = bitset_new(function->arena, function->blocks.count);
    IrBlock **postorder = ARENA_ARRAY(function->arena, IrBlock *, function->blocks.count);
    uint32_t count = walk(function, reached, postorder);
    IR_EACH_BLOCK (block, function)
        if (!bitset_has(reached, block->id) && block->successor_count)
            cfg_reopen(block);

    function->blocks.count = count;
    for (uint32_t id = 0; id < count; id++) {
        function->blocks.items[id] = postorder[count - 1 - id];
        function->blocks.items[id]->id = id;
    }
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b)
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

// One pass is enough: in a reducible graph, back edges change no dominator.
void cfg_find_dominators(IrFunction *function)
{
    IR_EACH_BLOCK (block, function) {
        IrBlock *dominator = NULL;
        VEC_EACH (from, &block->predecessors)
            if ((*from)->id < block->id)
                dominator = dominator ? common_dominator(dominator, *from) : *from;
        block->dominator = dominator;
    }
}

bool cfg_dominates(const IrBlock *a, const IrBlock *b)
{
    while (a->id && b->id > a->id)
        b = b->dominator;
    return !a->id || a == b;
}

IrBlock *cfg_use_block(const IrInst *user, uint32_t arg_index)
{
    return user->op == IR_PHI ? user->block->predecessors.items[arg_index] : user->block;
}
