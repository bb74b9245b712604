// Gives blocks their memory, and decides which of a worker's blocks runs.
#include "cpu/kernel/block.h"

#include "base/util.h"
#include "cpu/kernel/block_state.h"
#include "cpu/kernel/deferred.h"
#include "cpu/tool.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    // A block that yields this often in a row is taken to be waiting for another.
    SPINS_BEFORE_SWITCH = 8,
    // A frame here also holds what a GPU keeps in registers across a call.
    STACK_FACTOR = 8,
    GUARD_BYTES = 16 << 20,
};

// Memory between two inaccessible guards. Its pages cost nothing until they are touched.
typedef struct Guarded {
    char *start;
    size_t bytes;
} Guarded;

typedef struct Place {
    Resident resident;
    Guarded shared, local, groups;
} Place;

struct BlockRunner {
    uint32_t worker;
    Guarded deferred;
    Place *places[BLOCK_MAX_RESIDENT]; // made as they are needed
};

typedef struct Run {
    BlockRunner *runner;
    const CpuKernel *kernel;
    const CpuLaunch *launch;
    BlockClaim *claim;
    void *context;
    CpuDeferred *deferred;
    uint64_t next, end; // the blocks that are claimed and not yet started
} Run;

static void release(Guarded *memory)
{
    if (memory->start)
        munmap(memory->start - GUARD_BYTES, memory->bytes + 2 * (size_t)GUARD_BYTES);
    *memory = (Guarded){0};
}

// Returns the start of `bytes` with CPU_MEMORY_SLACK on both sides, or NULL.
static char *reserve(Guarded *memory, size_t bytes)
{
    bytes = align_up(bytes + 2 * (size_t)CPU_MEMORY_SLACK, CPU_MEMORY_SLACK);
    if (bytes > memory->bytes) {
        release(memory);
        char *mapping = mmap(NULL, bytes + 2 * (size_t)GUARD_BYTES, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping == MAP_FAILED)
            return NULL;
        *memory = (Guarded){mapping + GUARD_BYTES, bytes};
        if (mprotect(memory->start, bytes, PROT_READ | PROT_WRITE)) {
            release(memory);
            return NULL;
        }
    }
    return memory->start + CPU_MEMORY_SLACK;
}

BlockRunner *block_runner_create(uint32_t worker)
{
    BlockRunner *runner = calloc(1, sizeof *runner);
    if (runner)
        runner->worker = worker;
    return runner;
}

void block_runner_destroy(BlockRunner *runner)
{
    for (unsigned i = 0; runner && i < BLOCK_MAX_RESIDENT; i++) {
        Place *place = runner->places[i];
        if (!place)
            continue;
        release(&place->shared);
        release(&place->local);
        release(&place->groups);
        free(place);
    }
    if (runner)
        release(&runner->deferred);
    free(runner);
}

static bool suspends(const CpuKernel *kernel)
{
    return kernel->point_count > 1;
}

static bool furnish(Place *place, const Run *run)
{
    const CpuKernel *kernel = run->kernel;
    const uint32_t *size = run->launch->block;
    size_t threads =
        suspends(kernel) ? align_up(size[0] * size[1] * size[2], CPU_WARP_LANES) : CPU_WARP_LANES;
    size_t stack_bytes = kernel->has_stack ? (size_t)STACK_FACTOR * run->launch->stack_bytes : 0;
    // An odd number of cache lines spreads the groups over the cache's sets.
    size_t group_bytes = (CPU_FRAME_OFFSET + kernel->frame_bytes) | CPU_FRAME_ALIGNMENT;

    Resident *resident = &place->resident;
    CpuBlock *block = &resident->block;
    block->launch = run->launch;
    block->tool_state = NULL;
    block->deferred = run->deferred;
    block->worker = run->runner->worker;
    block->local_stride = kernel->local_bytes + align_up(stack_bytes, CPU_FRAME_ALIGNMENT);
    block->shared = reserve(&place->shared, CPU_MAX_SHARED_BYTES);
    block->local = reserve(&place->local, threads * block->local_stride);
    resident->kernel = kernel;
    resident->group_bytes = group_bytes;
    resident->group_memory = reserve(&place->groups, 2 * threads * group_bytes);
    return block->shared && block->local && resident->group_memory &&
           threads * block->local_stride <= INT32_MAX;
}

static Resident *prepare_resident(const Run *run, unsigned number)
{
    Place **place = &run->runner->places[number];
    if (!*place)
        *place = calloc(1, sizeof **place);
    if (!*place || !furnish(*place, run))
        run->launch->services->fault(run->launch, CPU_FAULT_OUT_OF_MEMORY);
    return &(*place)->resident;
}

static bool is_stopped(const Run *run)
{
    return atomic_load_explicit(&run->launch->stopped, memory_order_relaxed);
}

static bool has_blocks_to_start(Run *run)
{
    if (run->next == run->end) {
        uint64_t count = run->claim(run->context, &run->next);
        run->end = run->next + count;
    }
    return run->next != run->end && !is_stopped(run);
}

// Gives `block` the next block, and up to `most` in all that follow it in its row.
static void take_blocks(Run *run, CpuBlock *block, uint64_t most)
{
    const uint32_t *grid = run->launch->grid;
    uint64_t row = run->next / grid[0];
    block->index[0] = run->next % grid[0];
    block->index[1] = row % grid[1];
    block->index[2] = row / grid[1];
    block->run_length = min_u64(min_u64(run->end - run->next, grid[0] - block->index[0]), most);
    run->next += block->run_length;
}

static bool start_next(Run *run, Resident *resident)
{
    if (!has_blocks_to_start(run))
        return false;
    take_blocks(run, &resident->block, 1);
    TELL_TOOL(begin_block, &resident->block);
    block_start(resident);
    return true;
}

// Runs blocks in one place until one spins for long. Returns false if none is left there.
static bool take_turn(Run *run, Resident *resident)
{
    for (unsigned spins = 0; spins < SPINS_BEFORE_SWITCH;) {
        BlockProgress progress = block_advance(resident);
        if (progress == BLOCK_FINISHED)
            TELL_TOOL(end_block, &resident->block);
        if (progress == BLOCK_FINISHED && !start_next(run, resident))
            return false;
        spins = progress == BLOCK_FINISHED ? 0 : spins + (progress == BLOCK_SPINNING);
    }
    return true;
}

// A block may be waiting for one that has not started, so each round of turns adds another.
static void run_suspending(Run *run)
{
    Resident *running[BLOCK_MAX_RESIDENT];
    unsigned count = 0, places = 0;
    do {
        if (places < BLOCK_MAX_RESIDENT && has_blocks_to_start(run)) {
            running[count] = prepare_resident(run, places++);
            count += start_next(run, running[count]);
        }
        for (unsigned i = 0; i < count;)
            if (take_turn(run, running[i]))
                i++;
            else
                running[i] = running[--count];
    } while (count && !is_stopped(run));
}

static void run_to_end(Run *run)
{
    CpuBlock *block = &prepare_resident(run, 0)->block;
    while (has_blocks_to_start(run)) {
        take_blocks(run, block, run->kernel->probes ? 1 : CPU_MAX_RUN_LENGTH);
        TELL_TOOL(begin_block, block);
        run->kernel->entry(block, true);
        TELL_TOOL(end_block, block);
    }
}

void block_runner_run(BlockRunner *runner, const CpuKernel *kernel, const CpuLaunch *launch,
                      BlockClaim *claim, void *context)
{
    Run run = {runner, kernel, launch, claim, context, NULL, 0, 0};
    if (kernel->defers) {
        run.deferred = (CpuDeferred *)reserve(&runner->deferred, sizeof(CpuDeferred));
        if (!run.deferred)
            launch->services->fault(launch, CPU_FAULT_OUT_OF_MEMORY);
        deferred_begin(run.deferred, launch->may_defer);
    }
    (suspends(kernel) ? run_suspending : run_to_end)(&run);
    if (kernel->defers)
        deferred_finish(run.deferred);
}
