// The passes that make a kernel report to a tool (see abi/probe.h). Each puts a PROBE at the places
// that the tool wants to hear of, and describes each place in a CpuSite.
#pragma once

#include "abi/probe.h"
#include "base/map.h"
#include "simt/ir.h"

// What becomes the kernel's CpuProbeTable.
typedef struct IrProbes {
    VEC(CpuSite) sites; // by the imm of a PROBE
    VEC(CpuOrigin) origins;
    VEC(char) text;
    Map strings;
} IrProbes;

// The first needs a kernel without calls, and the last its spin loops.
void probe_lines(IrFunction *kernel);
void probe_accesses(IrFunction *kernel, uint32_t sets);
void probe_syncs(IrFunction *kernel);

// Removes COMMIT_COPIES and AWAIT_COPIES, which only probe_syncs has a use for.
void forget_copy_groups(IrFunction *kernel);
