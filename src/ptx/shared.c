// Lays out each kernel's shared memory: the variables of the functions that it may reach, in the
// order of their declarations, and after them the dynamic part.
#include "ptx/parser.h"

#include <stdlib.h>

enum { MAX_SHARED_BYTES = 1 << 24, DYNAMIC_ALIGNMENT = 16 };

typedef struct Walk {
    Parser *p;
    PtxFunction *kernel;
    const PtxFunction **function_marks, **variable_marks; // the last kernel that reached each
    VEC(const PtxFunction *) pending, address_taken;
} Walk;

static void reach(Walk *walk, const PtxFunction *function)
{
    if (walk->function_marks[function->index] == walk->kernel)
        return;
    walk->function_marks[function->index] = walk->kernel;
    VEC_PUSH(&walk->p->scratch, &walk->pending, function);
}

static void collect_variables(Walk *walk)
{
    bool calls_indirectly = false;
    for (reach(walk, walk->kernel); walk->pending.count;) {
        const PtxFunction *function = VEC_POP(&walk->pending);
        VEC_EACH (callee, &function->callees)
            reach(walk, *callee);
        if (function->calls_indirectly && !calls_indirectly)
            VEC_EACH (target, &walk->address_taken)
                reach(walk, *target);
        calls_indirectly |= function->calls_indirectly;

        VEC_EACH (variable, &function->used_variables) {
            const PtxFunction **mark = &walk->variable_marks[(*variable)->index];
            if ((*variable)->space == PTX_SPACE_SHARED && *mark != walk->kernel)
                VEC_PUSH(walk->p->arena, &walk->kernel->kernel.shared,
                         (PtxSharedSlot){*variable, 0});
            *mark = walk->kernel;
        }
    }
}

static int by_declaration(const void *a, const void *b)
{
    uint32_t first = ((const PtxSharedSlot *)a)->variable->index;
    uint32_t second = ((const PtxSharedSlot *)b)->variable->index;
    return (first > second) - (first < second);
}

static void assign_offsets(Parser *p, PtxFunction *function)
{
    PtxKernel *kernel = &function->kernel;
    if (!kernel->shared.count)
        return;
    qsort(kernel->shared.items, kernel->shared.count, sizeof(PtxSharedSlot), by_declaration);

    uint64_t size = 0, dynamic_alignment = DYNAMIC_ALIGNMENT;
    VEC_EACH (slot, &kernel->shared) {
        const PtxVariable *variable = slot->variable;
        if (variable->linkage == PTX_EXTERN) {
            dynamic_alignment = max_u64(dynamic_alignment, variable->alignment);
            continue;
        }
        slot->offset = align_up(size, variable->alignment);
        size = slot->offset + variable->size;
        if (size > MAX_SHARED_BYTES) {
            p->line = variable->line;
            INVALID(p, "'%.200s' uses too much shared memory", function->name);
        }
    }
    kernel->static_shared_size = size;
    kernel->dynamic_shared_offset = align_up(size, dynamic_alignment);
    VEC_EACH (slot, &kernel->shared)
        if (slot->variable->linkage == PTX_EXTERN)
            slot->offset = kernel->dynamic_shared_offset;
}

void lay_out_shared_memory(Parser *p)
{
    const PtxModule *module = p->module;
    Walk walk = {
        .p = p,
        .function_marks = ARENA_ARRAY(&p->scratch, const PtxFunction *, module->functions.count),
        .variable_marks = ARENA_ARRAY(&p->scratch, const PtxFunction *, module->variables.count),
    };
    VEC_EACH (function, &module->functions)
        if ((*function)->is_address_taken && !(*function)->is_kernel)
            VEC_PUSH(&p->scratch, &walk.address_taken, *function);
    VEC_EACH (function, &module->functions) {
        if (!(*function)->is_kernel)
            continue;
        walk.kernel = *function;
        collect_variables(&walk);
        assign_offsets(p, *function);
    }
}
