// A warp at the start of a line, in a kernel that was compiled with -G. See stops.c.
#pragma once

#include "abi/kernel.h"

#define STOP_VARIABLES(X) X(threadIdx) X(blockIdx) X(blockDim) X(gridDim)

typedef struct Stop {
#define X(name) uint32_t name[3];
    STOP_VARIABLES(X)
#undef X
    uint32_t warp;
    LaneMask active, remaining;
} Stop;
