// What one access of a warp costs a GPU. Each adds to the counts.
#pragma once

#include "abi/kernel.h"
#include "prof/record.h"

typedef struct Access {
    const uint64_t *addresses; // by lane
    LaneMask lanes;
    unsigned bytes; // of each lane: a power of two, to which the addresses are aligned
    bool is_load, is_atomic;
} Access;

void count_global(Counts *counts, Access access);
void count_shared(Counts *counts, Access access);
