// A block in progress, as block.c and block_schedule.c share it.
#pragma once

#include "cpu/kernel/block.h"

#include <stddef.h>

// Each thread may be a group, and each group that a sweep starts with may be left empty by it.
enum { BLOCK_MAX_GROUPS = 2 * CPU_MAX_BLOCK_WARPS * CPU_WARP_LANES };

typedef struct BarrierState {
    uint32_t arrived_threads; // in whole warps, including those that went on without waiting
    uint32_t waiting_warps;   // a bit for each
    uint32_t votes;
} BarrierState;

typedef struct Resident {
    CpuBlock block; // first, so that `split` can find the rest
    const CpuKernel *kernel;
    char *group_memory; // room for two groups for each thread
    size_t group_bytes;
    uint32_t groups_made; // from the memory, of which the spare ones are free again
    CpuGroup *spare;
    uint32_t group_count;
    CpuGroup *groups[BLOCK_MAX_GROUPS];
    BarrierState barriers[CPU_BARRIER_COUNT];
    bool alone; // see CpuEntry
} Resident;

typedef enum BlockProgress { BLOCK_FINISHED, BLOCK_RUNNING, BLOCK_SPINNING } BlockProgress;

// Makes each warp one group, at the kernel's start. The block's memory and index are set.
void block_start(Resident *resident);

// Runs the ready groups, and decides which are ready next.
BlockProgress block_advance(Resident *resident);
