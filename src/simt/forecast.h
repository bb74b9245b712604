// Computes ahead of time the address that an access will have in a later trip or block.
#pragma once

#include "simt/build.h"

typedef struct Forecast {
    IrBuilder b;
    const IrLoop *loop; // whose trips are counted, or NULL to count blocks along x
    unsigned distance;
    bool moves;             // the value will differ
    bool strides_with_grid; // some trip moves the value by a multiple of the grid's size
} Forecast;

// What `value` will be, or NULL if that follows from more than counters and what does not change.
IrInst *foresee(Forecast *forecast, IrInst *value);

// Asks for the memory that `access` will touch at `address`.
IrInst *prefetch(IrBuilder *b, const IrInst *access, IrInst *address);

// Whether a vector of such accesses can be asked for ahead.
static inline bool is_prefetchable(const IrInst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->space < IR_SHARED &&
           !ir_is_uniform(inst->args[0]);
}
