// Makes the graph reducible, with canonical loops. Each strongly connected set of blocks gets a
// preheader for the edges that enter it and a latch for those that go round again; then the same is
// done inside it. A set with several entries gets a new header, which sends each thread on by the
// value of a variable, so no code is copied.
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

typedef VEC(IrBlock *) Blocks;

// Tarjan's algorithm, for one block of the function as it was before this pass.
typedef struct Node {
    uint32_t region; // the innermost set that is known to hold the block
    uint32_t visit, lowest_reached;
    bool on_stack;
} Node;

typedef struct Normalizer {
    IrFunction *function;
    Node *nodes;
    uint32_t node_count, region_count, visit_count;
    Blocks stack;
    VEC(Blocks) cycles; // found, and not yet normalized
} Normalizer;

static bool in_region(const Normalizer *n, const IrBlock *block, uint32_t region)
{
    return block->id < n->node_count && n->nodes[block->id].region == region;
}

static void find_cycles(Normalizer *n, IrBlock *block)
{
    Node *node = &n->nodes[block->id];
    node->visit = node->lowest_reached = ++n->visit_count;
    node->on_stack = true;
    VEC_PUSH(n->function->arena, &n->stack, block);

    bool loops_on_itself = false;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        IrBlock *successor = block->successors[i];
        if (!in_region(n, successor, node->region))
            continue;
        const Node *next = &n->nodes[successor->id];
        if (!next->visit)
            find_cycles(n, successor);
        if (next->on_stack)
            node->lowest_reached = min_u64(node->lowest_reached, next->lowest_reached);
        loops_on_itself |= successor == block;
    }
    if (node->lowest_reached != node->visit)
        return;

    Blocks members = {0};
    while (node->on_stack) {
        IrBlock *member = VEC_POP(&n->stack);
        n->nodes[member->id].on_stack = false;
        VEC_PUSH(n->function->arena, &members, member);
    }
    if (members.count > 1 || loops_on_itself)
        VEC_PUSH(n->function->arena, &n->cycles, members);
}

static void search_region(Normalizer *n, Blocks region)
{
    VEC_EACH (block, &region)
        n->nodes[(*block)->id].visit = 0;
    VEC_EACH (block, &region)
        if (!n->nodes[(*block)->id].visit)
            find_cycles(n, *block);
}

static Blocks find_entries(const Normalizer *n, Blocks cycle, uint32_t region)
{
    Blocks entries = {0};
    VEC_EACH (block, &cycle) {
        bool is_entry = false;
        VEC_EACH (from, &(*block)->predecessors)
            is_entry |= !in_region(n, *from, region);
        if (is_entry)
            VEC_PUSH(n->function->arena, &entries, *block);
    }
    return entries;
}

static void normalize_cycle(Normalizer *n, Blocks cycle)
{
    IrFunction *function = n->function;
    uint32_t region = ++n->region_count;
    VEC_EACH (block, &cycle)
        n->nodes[(*block)->id].region = region;

    Blocks entries = find_entries(n, cycle, region);
    IrBlock *preheader = ir_new_block(function), *latch = ir_new_block(function);
    IrVariable target = ir_new_variable(function, 32);
    for (uint32_t i = 0; i < entries.count; i++)
        for (IrBlock *entry = entries.items[i]; entry->predecessors.count;) {
            IrBlock *from = VEC_LAST(&entry->predecessors);
            IrBuilder b = ir_builder_at_end(function, cfg_divert_edge(function, from, entry));
            ir_set(&b, target, ir_const(&b, 32, i));
            ir_jump(&b, in_region(n, from, region) ? latch : preheader);
        }

    IrBlock *header = VEC_LAST(&entries);
    for (uint32_t i = entries.count - 1; i-- > 0;) {
        IrBuilder b = ir_builder_at_end(function, ir_new_block(function));
        IrInst *is_chosen = ir_compare(&b, IR_EQ, ir_get(&b, target), ir_const(&b, 32, i));
        ir_branch(&b, is_chosen, entries.items[i], header);
        header = b.block;
    }
    IrBuilder entering = ir_builder_at_end(function, preheader);
    IrBuilder repeating = ir_builder_at_end(function, latch);
    ir_jump(&entering, header);
    ir_jump(&repeating, header);
}

void normalize_loops(IrFunction *function)
{
    cfg_prune(function);
    demote_values(function);

    Normalizer n = {.function = function, .node_count = function->blocks.count};
    n.nodes = ARENA_ARRAY(function->arena, Node, n.node_count);
    find_cycles(&n, function->blocks.items[0]);
    while (n.cycles.count) {
        Blocks cycle = VEC_POP(&n.cycles);
        normalize_cycle(&n, cycle);
        search_region(&n, cycle);
    }
}
