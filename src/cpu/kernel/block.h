// Runs the blocks of a launch on one worker.
#pragma once

#include "abi/kernel.h"

// A worker whose blocks all spin starts another, up to this many.
enum { BLOCK_MAX_RESIDENT = 32 };

// One worker's shared memory, local memory and frames, kept from launch to launch.
typedef struct BlockRunner BlockRunner;

// Hands out neighbouring blocks, numbered with x fastest. Returns how many, or 0 at the end.
typedef uint64_t BlockClaim(void *context, uint64_t *first);

// NULL when memory runs out.
BlockRunner *block_runner_create(uint32_t worker);
void block_runner_destroy(BlockRunner *runner);

// Runs blocks until none is left or the launch is stopped. If the kernel spins, claim one block at
// a time, in order. Faults go to the launch's services, and this holds no lock: a fault, or the
// handler of a signal in the kernel, may jump out of it and use the runner again.
void block_runner_run(BlockRunner *runner, const CpuKernel *kernel, const CpuLaunch *launch,
                      BlockClaim *claim, void *context);
