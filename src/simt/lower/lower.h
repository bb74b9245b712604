// Translates PTX to the SIMT IR.
#pragma once

#include "ptx/module.h"
#include "simt/ir.h"

// The kernel, with calls of the functions that it reaches. Bails out through the arena, naming the
// PTX line and instruction, at anything that the CPU device cannot run.
IrFunction *lower_kernel(Arena *arena, const PtxModule *module, const PtxFunction *kernel);
