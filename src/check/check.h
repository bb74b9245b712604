// The state of the checker inside a program, and what its files offer one another. docs/check.md
// has the rules that it applies.
//
// A Launch has a Runner for each place where a block runs. Only that block's worker uses a Runner,
// so the common paths take no lock.
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "check/buffer.h"
#include "check/clock.h"
#include "check/finding.h"
#include "check/streams.h"
#include "client/table.h"

#include <stdio.h>

// The hot loops are written for vectors of four lanes, and compiled for the processor at hand.
typedef uint64_t Quad __attribute__((vector_size(32), aligned(8), may_alias));
enum { QUAD_LANES = 4 };
#define INLINE static inline __attribute__((always_inline))
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
#define QUAD_OR(quad) ((quad)[0] | (quad)[1] | (quad)[2] | (quad)[3])

// An access that a location remembers: from the top, its block, time, site and thread. 0 is none.
typedef uint64_t Cell;
enum { LANE_BITS = 5, THREAD_BITS = 10, PAGE_CELLS = 512 };

// A location keeps its latest plain write, and of reads and of ordered writes the latest and one
// from a thread as far from that as possible.
typedef enum Plane {
    PLANE_WRITE,
    PLANE_READ,
    PLANE_FAR_READ,
    PLANE_ORDERED_WRITE,
    PLANE_FAR_ORDERED_WRITE,
    PLANE_COUNT,
} Plane;

typedef struct Page {
    Cell *_Atomic planes[PLANE_COUNT]; // each is made when it is first written
} Page;

// What the sites that may reach a buffer do.
typedef struct Usage {
    unsigned write_sizes; // each is a power of two, so this is a set
    bool has_plain_access, has_ordered_write;
    bool has_weak_order; // even two ordered accesses may race
} Usage;

// A buffer, as one launch or for shared memory one block uses it.
typedef struct View {
    Buffer *buffer;
    Usage usage;
    unsigned cell_shift; // a cell stands for as many bytes as the narrowest write has
    uint64_t cell_count;
    Page *pages; // NULL if nothing can race there
    // Of shared memory
    uint32_t write_time; // the latest
    bool has_deferred_reads;
    bool belongs_to_heddle;
} View;

typedef enum Knowledge {
    OBSERVED, // released by others to flags that the thread has read
    ACQUIRED,
    RELEASED_TO_BLOCK, // by the thread's next ordered write
    RELEASED_TO_DEVICE,
    KNOWLEDGE_COUNT,
} Knowledge;

typedef struct Warp {
    uint32_t sync_time;  // of the latest *_sync of all its lanes
    LaneMask has_synced; // lanes whose partners have gone on from a *_sync already
    bool has_pair_times, has_clocks, has_uneven_clocks;
    struct Copies *copies;                               // see async.c
    const CpuSite *barrier_site;                         // the latest that it came to
    uint32_t pair_times[CPU_WARP_LANES][CPU_WARP_LANES]; // what each lane knows of each other
    Clock *clocks[KNOWLEDGE_COUNT][CPU_WARP_LANES];
} Warp;

typedef struct Barrier {
    LaneMask waiting[CPU_MAX_BLOCK_WARPS];
    LaneMask arrived[CPU_MAX_BLOCK_WARPS]; // of warps that are not counted yet
    uint32_t arrived_threads, expected_threads;
    bool is_whole;
    const CpuSite *site; // of the first to come
    uint32_t thread;
    Clock *clocks[KNOWLEDGE_COUNT];
} Barrier;

typedef struct Runner Runner;

typedef struct Launch {
    const char *name;
    const CpuKernel *kernel;
    const CpuProbeTable *table;
    const CpuLaunch *cpu;
    unsigned warp_count, time_shift, block_shift;
    uint32_t last_time;  // that a cell can hold
    View **origin_views; // by origin; NULL where that is no buffer of the device
    Usage *origin_usages, any_global, any_shared;
    Runner *_Atomic runners;
    atomic_bool has_findings;
    bool may_signal; // to another stream, or wait for one
    Turn turn;
    _Atomic uint32_t *trace_numbers; // by site; NULL unless it is checked against other streams
    struct Launch *next;             // among those that run

    pthread_mutex_t lock; // for the rest
    Arena arena;
    Map views; // by Buffer
    VEC(View *) all_views;
    Clocks clocks;
    Map released; // by address, a Clock
} Launch;

struct Runner {
    Launch *launch;
    const CpuBlock *block;
    Runner *next;
    View **origin_views; // the launch's, and its own of shared memory
    View **latest_views; // by site
    VEC(View *) shared_views;
    uint64_t *line_counts; // by site

    // Time passes at each sync of any of the block's threads, and starts at 1.
    _Atomic uint64_t block_number;
    uint32_t now, barrier_time;
    Warp *warps;
    Barrier barriers[CPU_BARRIER_COUNT];
    uint32_t used_barriers; // a bit for each
    bool has_uneven_clocks;
    Arena block_arena;
    Map flags; // by address, a Flag of sync.c
    struct Flag *all_flags;

    uint64_t *deferred_reads; // see race.c
    uint32_t deferred_words;

    pthread_t thread;
    atomic_bool is_running;
    _Atomic uint64_t access_count;
    _Atomic uint64_t spin_time;
    struct Watch *watch; // see hang.c
    bool is_watched;

    Arena arena;
    struct Chunk *chunks;
    char *room, *room_end;
    Map tallies; // see report.c
    struct Tally *all_tallies;
};

// One warp's visit to a site.
typedef struct Event {
    Runner *runner;
    const CpuSite *site;
    uint32_t warp;
    const CpuLanes *operands;
    bool is_landing; // of an asynchronous store, which has only its addresses now
} Event;

static inline uint64_t space_base(const Event *event)
{
    return event->site->space == CPU_SPACE_SHARED ? (uintptr_t)event->runner->block->shared : 0;
}

// A shared offset just below zero stays just below the block's memory.
static inline uint64_t address_of(const Event *event, unsigned lane)
{
    uint64_t address = event->operands[0][lane];
    return event->site->space < CPU_SPACE_SHARED ? address : space_base(event) + (int32_t)address;
}

static inline uint32_t site_number(const Launch *launch, const CpuSite *site)
{
    return site - launch->table->sites;
}

static inline bool is_strong(const CpuSite *site)
{
    return site->is_ordered || site->is_guess;
}

// A bit for each byte. Compilers widen loads over gaps, and over a few bytes past the end.
static inline uint64_t bytes_that_count(const CpuSite *site)
{
    return site->event == CPU_EVENT_LOAD ? site->used_bytes | site->copied_bytes
                                         : low_bits(site->bytes);
}

// A volatile load that waits for nothing wants data, and needs what orders any other load.
static inline bool reads_volatile_data(const CpuSite *site)
{
    return site->event == CPU_EVENT_LOAD && site->is_volatile && !site->is_polled &&
           !site->is_in_library;
}

// Some access, or some arrival at a barrier.
typedef struct Actor {
    const CpuSite *site;
    uint64_t block;
    uint32_t thread, time;
} Actor;

static inline Actor actor_of(const Event *event, unsigned lane)
{
    const Runner *runner = event->runner;
    return (Actor){event->site, atomic_load_explicit(&runner->block_number, memory_order_relaxed),
                   event->warp * CPU_WARP_LANES + lane, runner->now};
}

// tool.c

typedef struct Settings {
    const char *folder;
    bool wants_leaks, wants_coverage;
    uint64_t hang_nanoseconds; // 0 to wait for ever
} Settings;

extern Settings settings;

// False in the child of a fork, which has nothing to report and may hold any of our locks.
bool is_checked_process(void);

// A checker that has lost track of the program would mislead, so without memory it ends it. So do
// its arenas, which have no bailout.
void *or_die(void *memory);

// calls.c

extern DriverTable inner; // the back end's own
void wrap_calls(DriverTable *table);

// launch.c

void *launch_begin(const char *name, const CpuKernel *kernel, const CpuLaunch *cpu);
void launch_end(const CpuLaunch *cpu);
void block_begin(CpuBlock *block);
void block_end(CpuBlock *block);
extern _Thread_local Runner *current_runner; // or an earlier one of this thread, which may be gone

View *launch_view(Launch *launch, Buffer *buffer);  // takes over the reference
void *runner_allocate(Runner *runner, size_t size); // zeroed, until the launch ends
bool all_runners(bool test(const Runner *, uint64_t), uint64_t argument);

// access.c

CpuProbe probe_access;

// bounds.c: these report the lanes that are wrong, and may end the kernel.

void check_private_access(const Event *event, LaneMask lanes);
// The view that one lane's address rightly lies in, or NULL.
View *locate(const Event *event, unsigned lane);

// race.c

void check_races(const Event *event, View *view, LaneMask lanes);
void forget_deferred_reads(Runner *runner);
bool stores_what_is_there(const Event *event, unsigned lane);

// async.c

CpuProbe probe_commit, probe_await;
void async_begin(const Event *event, View *view, LaneMask lanes);
// The copy that has yet to fill some of the bytes that a lane accesses. It has no site if none has.
Actor async_filler(const Event *event, unsigned lane);

// history.c

void history_check_access(const Event *event, Buffer *buffer, LaneMask lanes);
void history_check_range(const Turn *turn, const Trace *trace, uint64_t start, uint64_t size,
                         bool writes);
void history_release(Buffer *buffer);

// sync.c

CpuProbe probe_observed, probe_fence, probe_arrive, probe_depart, probe_warp_sync, probe_shuffle;
void sync_begin_block(Runner *runner);
void sync_publish(const Event *event, LaneMask lanes);
void sync_note_reading(const Event *event, LaneMask lanes);
bool sync_has_read(const Runner *runner, uint64_t address);
// Whether an access happens before what a lane does now, by what that has acquired or observed.
bool sync_orders(const Event *event, unsigned lane, Actor earlier, Knowledge knowledge);

// hang.c

CpuProbe probe_spin;
void hang_note_progress(void);
void hang_watch(const Event *event, const View *view, unsigned lane);
void hang_report_barriers(Runner *runner);

// host_guard.c

void host_guard_prepare(void);
void host_guard_start(void);
void host_guard_place(Buffer *buffer);
void host_guard_lift(Buffer *buffer);
// Lets this thread use device memory. The result restores what it could do before.
int host_guard_open(void);
void host_guard_restore(int rights);

// native.c

void check_native(const NativeTask *task);

// coverage.c

CpuProbe probe_line;
void coverage_add_module(const PtxModule *module);
void coverage_add_launch(const Launch *launch);
void coverage_write(void);

// report.c

// What a finding says, until it is known to be the first of its kind at its place.
typedef struct Report {
    FindingKind kind;
    const char *summary;
    Actor actors[2];        // those that have a site
    const char *deeds[2];   // what each does; NULL for an access
    const Trace *traces[2]; // follow the actors, with whom they are two at most
    const Buffer *buffer;   // may be NULL
    bool has_address;
    uint64_t address;
    const char *task_name; // where there is no launch
} Report;

bool reports_open(void);
int open_output(const char *prefix); // a new file in the folder, or -1 after a message
// `runner` is NULL outside kernels.
void report_finding(Runner *runner, const Report *report);
bool was_reported(Runner *runner, const Report *report);
void reports_add_counts(const Runner *runner);
