// What a thread knows to have happened: for some threads of the launch, a time before which all
// their accesses lie. A clock never changes, so clocks share their parts, and joining two costs
// only as much as they differ. NULL is the empty one.
#pragma once

#include "abi/kernel.h"
#include "base/arena.h"

typedef struct Clock Clock;

// Holds the clocks of one launch. Only clock_time needs no lock around it.
typedef struct Clocks {
    Arena arena;
    Clock *spare_leaves, *spare_branches;
} Clocks;

// The results of these two are new references.
Clock *clock_new(Clocks *clocks, uint64_t key, const uint32_t times[CPU_WARP_LANES]);
Clock *clock_join(Clocks *clocks, Clock *a, Clock *b);

Clock *clock_retain(Clock *clock);
void clock_release(Clocks *clocks, Clock *clock);

// Replaces a reference with one to the join.
void clock_add(Clocks *clocks, Clock **clock, Clock *more);

// 0 if the clock knows nothing of the key.
uint32_t clock_time(const Clock *clock, uint64_t key, unsigned lane);
