// Estimates where scalar code beats vector code.
#pragma once

#include "simt/ir.h"

// The blocks from `first` to `last` in the function's order. Control enters only at `first`, which
// has one predecessor and no phi.
typedef struct Region {
    IrBlock *first, *last;
} Region;

// The region from `first` that gains most by running one lane at a time. Has no blocks if none
// does.
Region choose_lanewise_region(const IrFunction *function, IrBlock *first);
