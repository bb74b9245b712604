// The pass that makes a kernel report to a tool (see abi/probe.h), and the analyses behind it.
#pragma once

#include "abi/probe.h"
#include "base/map.h"
#include "simt/ir.h"

// What becomes the kernel's CpuProbeTable.
typedef struct IrProbes {
    Arena *arena;
    VEC(CpuSite) sites; // by the imm of a PROBE
    VEC(CpuOrigin) origins;
    VEC(char) text;
    Map strings, origin_numbers;
} IrProbes;

// probe.c: where the string lies in the text.
uint32_t probe_string(IrProbes *probes, const char *string);

// probe.c: the three steps. The first needs a kernel without calls, and the last its spin loops.
void probe_lines(IrFunction *kernel);
void probe_accesses(IrFunction *kernel, uint32_t sets);
void probe_syncs(IrFunction *kernel);

// origins.c

typedef struct Origins {
    uint8_t state;    // see origins.c
    uint8_t count;    // 0 where they are not known
    bool has_offsets; // some may be numbers that are added to the others
    uint16_t items[CPU_MAX_ORIGINS];
} Origins;

// Splits the one local variable that compilers make of a function's arrays. Needs SSA form, before
// anything is folded.
void separate_local_objects(IrFunction *function);
// By id: what each value, if it is an address, is computed from.
Origins *find_origins(IrFunction *function, IrProbes *probes);
// Replaces each OBJECT with its operand.
void forget_objects(IrFunction *function);

// demand.c

// What a kernel does with a value.
typedef struct Demand {
    uint64_t used, copied; // bits that are computed with, or stored as they are
    bool decides;          // a branch, a selection or a compare-and-swap may depend on it
    VEC(IrInst *) users;
} Demand;

// By id.
Demand *find_demands(IrFunction *function);

// A condition, put before the load, without which a lane drops what it has loaded; or NULL.
// Compilers move a load of shared memory out of its `if`, since it cannot fault.
IrInst *guard_of_load(IrFunction *function, const Demand *demands, IrInst *load);
