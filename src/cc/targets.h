// Chooses the GPU architectures to compile for, from those that the command line asks for.
#pragma once

#include "cc/options.h"

// Those of CUDA 13. Older ones are accepted too.
static const uint32_t CURRENT_ARCHITECTURES[] = {75, 80,  86,  87,  88,  89,
                                                 90, 100, 103, 110, 120, 121};

typedef struct Target {
    uint32_t announced; // what __CUDA_ARCH__ says, over ten
    uint32_t compiled;  // what the PTX needs, which is never less than our headers do
    uint32_t ptx_version;
    bool is_specific; // sm_90a
} Target;

typedef VEC(Target) Targets;

// The nearest target that can be compiled.
Target target_make(uint32_t capability, bool is_specific);

// At least one. `native` is the device's capability, which is needed only for -arch=native.
Targets targets_requested(Arena *arena, const Options *options, uint32_t native);

// The one to three that are worth compiling, in rising order.
Targets targets_reduce(Arena *arena, Targets list);

// "80" or "90a".
const char *target_name(Arena *arena, Target target);

// Prints each current architecture on a line, after the prefix.
void targets_list(FILE *out, const char *prefix);
