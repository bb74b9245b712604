// Takes an LLVM module to a shared object for this machine's processor. Failures take the arena's
// bailout.
#pragma once

#include "base/arena.h"
#include "codegen/llvm.h"

#include <llvm-c/TargetMachine.h>

typedef struct Machine {
    Arena *arena;
    bool optimizes, has_avx512;
    LLVMTargetMachineRef target;
    LLVMModuleRef module;
} Machine;

// Starts with an empty module. `features` amends what the processor is found to have, in LLVM's
// notation, and may be empty.
Machine machine_create(Arena *arena, const char *features, bool optimizes);

// Links in the routines that the module declares, checks it and optimises it.
void machine_finish_module(const Machine *machine);

void machine_print_assembly(const Machine *machine);
void machine_write_library(const Machine *machine, const char *path);
