#include "simt/probe/prober.h"

#include <string.h>

uint32_t probe_string(const Prober *p, const char *string)
{
    IrProbes *probes = p->probes;
    size_t size = strlen(string) + 1;
    void **slot = map_slot(p->kernel->arena, &probes->strings, string, size);
    if (!*slot) {
        *slot = (void *)(uintptr_t)(probes->text.count + 1);
        for (size_t i = 0; i < size; i++)
            VEC_PUSH(p->kernel->arena, &probes->text, string[i]);
    }
    return (uintptr_t)*slot - 1;
}

Prober new_prober(IrFunction *kernel)
{
    if (!kernel->probes)
        kernel->probes = ARENA_NEW(kernel->arena, IrProbes);
    Prober p = {.kernel = kernel,
                .probes = kernel->probes,
                .user_locations = ARENA_ARRAY(kernel->arena, IrLocation, kernel->blocks.count)};
    probe_string(&p, ""); // so that zero stands for none
    return p;
}

static bool is_in_library(IrLocation location)
{
    return location.file && cpu_is_library_file(location.file);
}

// Line tables in PTX do not say where a function was inlined, so this is the best guess.
void visit_all(Prober *p, void visit(Prober *, IrInst *))
{
    IR_EACH_BLOCK (block, p->kernel) {
        if (block->dominator && block->dominator->id < block->id)
            p->user_location = p->user_locations[block->dominator->id];
        IR_EACH_INST (inst, block) {
            if (inst->location.file && !is_in_library(inst->location) && !ir_is_leaf(inst))
                p->user_location = inst->location;
            visit(p, inst);
        }
        p->user_locations[block->id] = p->user_location;
    }
}

CpuPlace probe_place(const Prober *p, IrLocation location)
{
    return (CpuPlace){probe_string(p, location.file ? location.file : ""), location.line,
                      location.column};
}

CpuSite *add_probe(const Prober *p, IrBuilder *b, CpuEvent event, uint32_t count,
                   IrInst *const *operands)
{
    ir_emit(b, IR_PROBE, 0, p->probes->sites.count, count, operands);
    VEC_PUSH(p->kernel->arena, &p->probes->sites, (CpuSite){0});
    CpuSite *site = memset(&VEC_LAST(&p->probes->sites), 0, sizeof *site);
    site->event = event;
    site->is_in_library = is_in_library(b->location);
    site->place = probe_place(p, b->location);
    site->user_place = site->is_in_library && p->user_location.file
                           ? probe_place(p, p->user_location)
                           : site->place;
    return site;
}

IrBuilder builder_after(const Prober *p, const IrInst *inst)
{
    IrInst *next = inst->next;
    while (next->op == IR_PICK)
        next = next->next;
    return (IrBuilder){p->kernel, inst->block, next, inst->location};
}
