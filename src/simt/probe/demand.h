// What a kernel does with its values.
#pragma once

#include "simt/ir.h"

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
