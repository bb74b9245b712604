// Chooses the GPU architectures to compile for, from those that the command line asks for.
#pragma once

#include "cc/options.h"

typedef struct Target {
    uint32_t announced; // what __CUDA_ARCH__ says, over ten
    uint32_t compiled;  // what the PTX needs, which is never less than our headers do
    uint32_t ptx_version;
    bool is_specific; // sm_90a
} Target;

typedef VEC(Target) Targets;

// One to three, in rising order. `native` is the device's capability, needed for -arch=native.
Targets targets_choose(Arena *arena, const Options *options, uint32_t native);

// "80" or "90a".
const char *target_name(Arena *arena, Target target);

// Prints each of CUDA 13's architectures on a line, after the prefix.
void targets_list(FILE *out, const char *prefix);
