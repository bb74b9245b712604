// Translates a kernel that has been through the SIMT pipeline to an LLVM module, which defines the
// CpuKernel of abi/kernel.h and declares the routines that it calls.
#pragma once

#include "codegen/machine.h"
#include "simt/pipeline.h"

void emit_kernel(const Machine *machine, IrFunction *kernel, const CompileOptions *options);
