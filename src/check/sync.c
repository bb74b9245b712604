// Follows which accesses happen before which. Barriers of the whole block and *_sync functions only
// note the time. Flags and barriers of some warps carry clocks: a fence puts what a thread has done
// and knows into one, its next ordered write leaves that at the address, and a read finds it there.
//
// A clock is left before the write and looked for after the read. So a reader may learn too much,
// but never too little.
#include "check/check.h"

// In a clock's key, in place of a warp: all threads of the block.
enum { WHOLE_BLOCK = CPU_MAX_BLOCK_WARPS, KEYS_PER_BLOCK = 2 * CPU_MAX_BLOCK_WARPS };

// An address that a block has read or written with ordering.
typedef struct Flag {
    Clock *released; // to the block itself
    bool was_read;
    struct Flag *next;
} Flag;

// Once its time is used up, a block is no longer checked for races.
static uint32_t tick(Runner *runner)
{
    return runner->now += runner->now < runner->launch->last_time;
}

static LaneMask live_lanes(const Runner *runner, uint32_t warp, LaneMask active)
{
    return runner->launch->kernel->point_count > 1 ? runner->block->live[warp] : active;
}

static uint64_t key_of(uint64_t block, uint32_t warp)
{
    return block * KEYS_PER_BLOCK + warp;
}

bool sync_orders(const Event *event, unsigned lane, Actor earlier, Knowledge knowledge)
{
    const Warp *warp = &event->runner->warps[event->warp];
    unsigned its_warp = earlier.thread >> LANE_BITS, its_lane = earlier.thread % CPU_WARP_LANES;
    if (earlier.block == event->runner->block_number && its_warp == event->warp &&
        earlier.time < max_u64(warp->sync_time, warp->pair_times[lane][its_lane]))
        return true;
    const Clock *clock = warp->clocks[knowledge][lane];
    return earlier.time < clock_time(clock, key_of(earlier.block, its_warp), its_lane) ||
           earlier.time < clock_time(clock, key_of(earlier.block, WHOLE_BLOCK), 0);
}

// Clocks of lanes. These need the launch's lock.

static void gather(Runner *runner, Clock **sum, Clock *const *clocks, LaneMask lanes)
{
    const Clock *previous = NULL;
    EACH_LANE (lane, lanes)
        if (clocks[lane] != previous) {
            clock_add(&runner->launch->clocks, sum, clocks[lane]);
            previous = clocks[lane];
        }
}

// Neighbouring lanes mostly have one clock, and keep sharing it.
static void teach(Runner *runner, Warp *warp, Knowledge knowledge, LaneMask lanes, Clock *news)
{
    Clocks *clocks = &runner->launch->clocks;
    Clock *before = NULL, *after = clock_retain(news);
    EACH_LANE (lane, news ? lanes : 0) {
        Clock **own = &warp->clocks[knowledge][lane];
        if (*own != before) {
            clock_release(clocks, before);
            clock_release(clocks, after);
            before = clock_retain(*own);
            after = clock_join(clocks, before, news);
        }
        if (*own != after) {
            clock_release(clocks, *own);
            *own = clock_retain(after);
            warp->has_clocks = warp->has_uneven_clocks = runner->has_uneven_clocks = true;
        }
    }
    clock_release(clocks, before);
    clock_release(clocks, after);
}

static void add_fact(Runner *runner, Clock **sum, uint32_t warp, const uint32_t *times)
{
    Clocks *clocks = &runner->launch->clocks;
    Clock *fact = clock_new(clocks, key_of(runner->block_number, warp), times);
    clock_add(clocks, sum, fact);
    clock_release(clocks, fact);
}

// Adds all that happens before what the lanes do next.
static void gather_past(Runner *runner, Clock **sum, uint32_t warp_number, LaneMask lanes)
{
    const Warp *warp = &runner->warps[warp_number];
    uint32_t now = tick(runner), times[CPU_WARP_LANES];
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++)
        times[lane] = lanes >> lane & 1 ? now : warp->sync_time;
    EACH_LANE (lane, warp->has_pair_times ? lanes : 0)
        for (unsigned other = 0; other < CPU_WARP_LANES; other++)
            times[other] = max_u64(times[other], warp->pair_times[lane][other]);
    gather(runner, sum, warp->clocks[ACQUIRED], lanes);
    add_fact(runner, sum, warp_number, times);
    if (runner->barrier_time)
        add_fact(runner, sum, WHOLE_BLOCK, (uint32_t[CPU_WARP_LANES]){runner->barrier_time});
}

static void release_all(Runner *runner, Clock **clocks, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        clock_release(&runner->launch->clocks, clocks[i]);
        clocks[i] = NULL;
    }
}

// Fences and flags

static void release_past(const Event *event, LaneMask lanes)
{
    Runner *runner = event->runner;
    Warp *warp = &runner->warps[event->warp];
    Clock *past = NULL;
    gather_past(runner, &past, event->warp, lanes);
    teach(runner, warp, RELEASED_TO_BLOCK, lanes, past);
    if (!event->site->is_block_scoped)
        teach(runner, warp, RELEASED_TO_DEVICE, lanes, past);
    release_all(runner, &past, 1);
}

void probe_fence(CpuBlock *block, const CpuSite *site, uint32_t warp_number, LaneMask lanes,
                 const CpuLanes *operands)
{
    Runner *runner = block->tool_state;
    Warp *warp = &runner->warps[warp_number];
    HOLD(&runner->launch->lock);
    Clock *observed = NULL;
    gather(runner, &observed, warp->clocks[OBSERVED], lanes);
    teach(runner, warp, ACQUIRED, lanes, observed);
    release_all(runner, &observed, 1);
    release_past(&(Event){runner, site, warp_number, .operands = operands}, lanes);
}

static Flag *flag_at(Runner *runner, uint64_t address)
{
    void **slot = map_slot(&runner->block_arena, &runner->flags, &address, sizeof address);
    if (!*slot) {
        Flag *flag = *slot = ARENA_NEW(&runner->block_arena, Flag);
        flag->next = runner->all_flags;
        runner->all_flags = flag;
    }
    return *slot;
}

// Takes out of `lanes` the first one, and those that follow it with the same address.
static LaneMask take_same_address(const Event *event, LaneMask *lanes, uint64_t *address)
{
    LaneMask same = 0;
    *address = address_of(event, __builtin_ctz(*lanes));
    for (; *lanes && address_of(event, __builtin_ctz(*lanes)) == *address; *lanes &= *lanes - 1)
        same |= *lanes & -*lanes;
    return same;
}

void sync_note_reading(const Event *event, LaneMask lanes)
{
    for (uint64_t address; lanes;) {
        take_same_address(event, &lanes, &address);
        flag_at(event->runner, address)->was_read = true;
    }
}

bool sync_has_read(const Runner *runner, uint64_t address)
{
    const Flag *flag = map_get(&runner->flags, &address, sizeof address);
    return flag && flag->was_read;
}

static bool reaches_other_blocks(const Event *event, uint64_t address)
{
    return !event->site->is_block_scoped &&
           address - (uintptr_t)event->runner->block->shared >= CPU_MAX_SHARED_BYTES;
}

// What a thread has only observed was released by someone, so it may pass that on without a fence.
void sync_publish(const Event *event, LaneMask lanes)
{
    Runner *runner = event->runner;
    Launch *launch = runner->launch;
    Warp *warp = &runner->warps[event->warp];
    if (!warp->has_clocks && !event->site->releases)
        return;
    HOLD(&launch->lock);
    if (event->site->releases)
        release_past(event, lanes);
    for (uint64_t address; lanes;) {
        LaneMask writers = take_same_address(event, &lanes, &address);
        Clock **near = &flag_at(runner, address)->released;
        gather(runner, near, warp->clocks[RELEASED_TO_BLOCK], writers);
        gather(runner, near, warp->clocks[OBSERVED], writers);
        if (!reaches_other_blocks(event, address))
            continue;
        void **slot = map_slot(&launch->arena, &launch->released, &address, sizeof address);
        Clock *far = *slot;
        gather(runner, &far, warp->clocks[RELEASED_TO_DEVICE], writers);
        gather(runner, &far, warp->clocks[OBSERVED], writers);
        *slot = far;
    }
}

void probe_observed(CpuBlock *block, const CpuSite *site, uint32_t warp_number, LaneMask lanes,
                    const CpuLanes *operands)
{
    Runner *runner = block->tool_state;
    Launch *launch = runner->launch;
    Event event = {runner, site, warp_number, .operands = operands};
    if (site->space >= CPU_SPACE_LOCAL)
        return;
    HOLD(&launch->lock);
    for (uint64_t address; lanes;) {
        LaneMask readers = take_same_address(&event, &lanes, &address);
        const Flag *flag = map_get(&runner->flags, &address, sizeof address);
        Clock *far = reaches_other_blocks(&event, address)
                         ? map_get(&launch->released, &address, sizeof address)
                         : NULL;
        Clock *news = clock_join(&launch->clocks, far, flag ? flag->released : NULL);
        teach(runner, &runner->warps[warp_number], OBSERVED, readers, news);
        if (site->acquires)
            teach(runner, &runner->warps[warp_number], ACQUIRED, readers, news);
        release_all(runner, &news, 1);
    }
}

// Barriers

// Also a fence for those that wait: the Programming Guide's own reduction relies on that.
static void share_clocks(Runner *runner, Barrier *barrier)
{
    HOLD(&runner->launch->lock);
    for (uint32_t i = 0; barrier->is_whole && i < runner->launch->warp_count; i++)
        for (Knowledge kind = 0; runner->warps[i].has_clocks && kind < KNOWLEDGE_COUNT; kind++)
            gather(runner, &barrier->clocks[kind], runner->warps[i].clocks[kind], UINT32_MAX);
    clock_add(&runner->launch->clocks, &barrier->clocks[ACQUIRED], barrier->clocks[OBSERVED]);
    for (uint32_t i = 0; i < runner->launch->warp_count; i++)
        for (Knowledge kind = 0; kind < KNOWLEDGE_COUNT; kind++)
            teach(runner, &runner->warps[i], kind, barrier->waiting[i], barrier->clocks[kind]);
    release_all(runner, barrier->clocks, KNOWLEDGE_COUNT);
}

static void open_barrier(Runner *runner, Barrier *barrier)
{
    if (barrier->clocks[ACQUIRED] || runner->has_uneven_clocks)
        share_clocks(runner, barrier);
    if (barrier->is_whole) {
        runner->barrier_time = tick(runner);
        runner->has_uneven_clocks = false;
        forget_deferred_reads(runner);
    }
    *barrier = (Barrier){0};
}

static bool is_same_place(CpuPlace a, CpuPlace b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

// What is wrong with an arrival, or NULL.
static const char *judge_arrival(const Barrier *barrier, const CpuSite *site, uint64_t number,
                                 uint32_t threads)
{
    if (number >= CPU_BARRIER_COUNT)
        return "a block has only the barriers 0 to 15";
    if (threads % CPU_WARP_LANES)
        return "a barrier's count of threads must be a multiple of 32";
    if (threads && barrier->expected_threads && threads != barrier->expected_threads)
        return "these threads expect different numbers of threads at one barrier";
    if (!threads && site->is_aligned && barrier->is_whole && barrier->site->is_aligned &&
        !is_same_place(site->place, barrier->site->place))
        return "the threads of a block wait at different calls of __syncthreads";
    return NULL;
}

static void arrive_with_some(Runner *runner, Barrier *barrier, uint32_t warp, LaneMask lanes)
{
    HOLD(&runner->launch->lock);
    for (Knowledge kind = 0; kind < KNOWLEDGE_COUNT; kind++)
        gather(runner, &barrier->clocks[kind], runner->warps[warp].clocks[kind], lanes);
    gather_past(runner, &barrier->clocks[ACQUIRED], warp, lanes);
}

void probe_arrive(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                  const CpuLanes *operands)
{
    Runner *runner = current_runner = block->tool_state;
    unsigned lane = __builtin_ctz(lanes), number = operands[0][lane] % CPU_BARRIER_COUNT;
    uint32_t threads = cpu_words(operands, 1)[lane];
    Barrier *barrier = &runner->barriers[number];
    const char *fault = judge_arrival(barrier, site, operands[0][lane], threads);
    if (fault) {
        Actor own = actor_of(&(Event){runner, site, warp, .operands = operands}, lane);
        Actor first = {barrier->site == site ? NULL : barrier->site, own.block, barrier->thread, 0};
        report_finding(runner, &(Report){FINDING_BARRIER,
                                         fault,
                                         {own, first},
                                         .deeds = {"arrives here", "arrives here"}});
    }
    if (!barrier->site) {
        barrier->site = site;
        barrier->thread = warp * CPU_WARP_LANES + lane;
        barrier->expected_threads = threads;
    }
    runner->used_barriers |= 1U << number;
    runner->warps[warp].barrier_site = site;
    barrier->waiting[warp] |= site->waits ? lanes : 0;
    barrier->is_whole |= !threads;
    if (!threads)
        return;

    arrive_with_some(runner, barrier, warp, lanes);
    if (((barrier->arrived[warp] |= lanes) & block->live[warp]) == block->live[warp]) {
        barrier->arrived[warp] = 0;
        barrier->arrived_threads += CPU_WARP_LANES;
    }
    if (barrier->arrived_threads >= threads)
        open_barrier(runner, barrier);
}

// Where threads may exit instead of coming, it is the first departure that shows a barrier open.
void probe_depart(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                  const CpuLanes *operands)
{
    (void)site;
    Runner *runner = block->tool_state;
    Barrier *barrier = &runner->barriers[operands[0][__builtin_ctz(lanes)] % CPU_BARRIER_COUNT];
    if (barrier->waiting[warp] & lanes)
        open_barrier(runner, barrier);
}

// Warp functions

static void share_among_lanes(Runner *runner, Warp *warp, LaneMask lanes)
{
    HOLD(&runner->launch->lock);
    for (Knowledge kind = 0; kind < KNOWLEDGE_COUNT; kind++) {
        Clock *sum = NULL;
        gather(runner, &sum, warp->clocks[kind], lanes);
        teach(runner, warp, kind, lanes, sum);
        release_all(runner, &sum, 1);
    }
}

static void sync_lanes(Runner *runner, Warp *warp, LaneMask lanes, bool is_whole)
{
    if (warp->has_uneven_clocks)
        share_among_lanes(runner, warp, lanes);
    uint32_t now = tick(runner), times[CPU_WARP_LANES] = {0};
    if (is_whole) {
        warp->sync_time = now;
        warp->has_uneven_clocks = false;
        return;
    }
    EACH_LANE (lane, lanes) {
        for (unsigned other = 0; other < CPU_WARP_LANES; other++)
            times[other] = times[other] > warp->pair_times[lane][other]
                               ? times[other]
                               : warp->pair_times[lane][other];
        times[lane] = now;
    }
    EACH_LANE (lane, lanes)
        memcpy(warp->pair_times[lane], times, sizeof times);
    warp->has_pair_times = true;
}

// What is wrong with a lane's mask, or NULL. It may name lanes that have exited.
static const char *judge_mask(const Event *event, unsigned lane, LaneMask active, LaneMask live)
{
    LaneMask members = event->operands[0][lane], present = cpu_words(event->operands, 1)[lane];
    if (!(members >> lane & 1))
        return "the mask leaves out the lane that calls";
    if (members & live & ~present)
        return "the mask names lanes that never come";
    EACH_LANE (other, event->site->is_uniform ? 0 : members & active)
        if (event->operands[0][other] != members)
            return "the mask names a lane that brings another mask";
    return NULL;
}

// Any *_sync counts, not only __syncwarp: a GPU has no way to reorder accesses around the others.
void probe_warp_sync(CpuBlock *block, const CpuSite *site, uint32_t warp_number, LaneMask lanes,
                     const CpuLanes *operands)
{
    Runner *runner = block->tool_state;
    Warp *warp = &runner->warps[warp_number];
    Event event = {runner, site, warp_number, .operands = operands};
    LaneMask live = live_lanes(runner, warp_number, lanes);
    for (LaneMask rest = lanes; rest;) {
        unsigned lane = __builtin_ctz(rest);
        LaneMask present = cpu_words(operands, 1)[lane] | 1U << lane;
        const char *fault = judge_mask(&event, lane, lanes, live);
        if (fault) {
            char deed[sizeof "calls it with the mask 0x12345678"];
            snprintf(deed, sizeof deed, "calls it with the mask 0x%08x",
                     (LaneMask)operands[0][lane]);
            report_finding(
                runner,
                &(Report){FINDING_SYNC_MASK, fault, {actor_of(&event, lane)}, .deeds = {deed}});
        }
        // Lanes that met on different paths go on one group after another.
        if (!(warp->has_synced >> lane & 1)) {
            sync_lanes(runner, warp, present, !(live & ~present));
            warp->has_synced |= present;
        }
        rest &= ~present;
    }
    warp->has_synced &= ~lanes;
}

void probe_shuffle(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                   const CpuLanes *operands)
{
    Event event = {block->tool_state, site, warp, .operands = operands};
    EACH_LANE (lane, lanes)
        if (!(cpu_words(operands, 1)[lane] >> operands[0][lane] % CPU_WARP_LANES & 1))
            report_finding(event.runner,
                           &(Report){FINDING_SYNC_MASK,
                                     "a shuffle reads a lane that takes no part in it",
                                     {actor_of(&event, lane)},
                                     .deeds = {"stores what it gets"}});
}

// Blocks

static void release_clocks(Runner *runner)
{
    HOLD(&runner->launch->lock);
    for (Flag *flag = runner->all_flags; flag; flag = flag->next)
        release_all(runner, &flag->released, 1);
    for (unsigned i = 0; i < CPU_BARRIER_COUNT; i++)
        release_all(runner, runner->barriers[i].clocks, KNOWLEDGE_COUNT);
    for (Warp *warp = runner->warps; warp < runner->warps + runner->launch->warp_count; warp++)
        for (Knowledge kind = 0; warp->has_clocks && kind < KNOWLEDGE_COUNT; kind++)
            release_all(runner, warp->clocks[kind], CPU_WARP_LANES);
}

void sync_begin_block(Runner *runner)
{
    Warp *end = runner->warps + runner->launch->warp_count;
    bool has_clocks = false;
    for (const Warp *warp = runner->warps; warp < end; warp++)
        has_clocks |= warp->has_clocks;
    EACH_LANE (number, runner->used_barriers)
        has_clocks |= runner->barriers[number].clocks[ACQUIRED] != NULL;
    if (has_clocks)
        release_clocks(runner);

    for (Warp *warp = runner->warps; warp < end; warp++) {
        if (warp->has_pair_times)
            memset(warp->pair_times, 0, sizeof warp->pair_times);
        memset(warp, 0, offsetof(Warp, pair_times));
    }
    EACH_LANE (number, runner->used_barriers)
        runner->barriers[number] = (Barrier){0};
    arena_release(&runner->block_arena);
    runner->flags = (Map){0};
    runner->all_flags = NULL;
    runner->used_barriers = runner->barrier_time = 0;
    runner->has_uneven_clocks = false;
    runner->now = 1;
}
