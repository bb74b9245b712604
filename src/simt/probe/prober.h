// What the probing passes share: a walk over the kernel, and the sites that they add.
#pragma once

#include "simt/build.h"
#include "simt/origins.h"
#include "simt/probe/demand.h"
#include "simt/probe/probe.h"

typedef struct Prober {
    IrFunction *kernel;
    IrProbes *probes;
    IrLocation *user_locations; // by block: the program's own latest line in it
    IrLocation user_location;   // before the instruction in hand

    // Only for accesses
    const Origins *origins;
    const Demand *demands;
    bool reports_observations;
} Prober;

Prober new_prober(IrFunction *kernel);
void visit_all(Prober *p, void visit(Prober *, IrInst *));

// Where the string lies in the text.
uint32_t probe_string(const Prober *p, const char *string);
CpuPlace probe_place(const Prober *p, IrLocation location);
// The site stays valid until the next is added.
CpuSite *add_probe(const Prober *p, IrBuilder *b, CpuEvent event, uint32_t count,
                   IrInst *const *operands);
// Past the instruction and its picks, but with its location.
IrBuilder builder_after(const Prober *p, const IrInst *inst);

static inline bool is_same_line(IrLocation a, IrLocation b)
{
    return a.line == b.line && a.file == b.file;
}
