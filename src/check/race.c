// Finds races. Each location remembers a few accesses (see Plane), and a new access must happen
// after those that it conflicts with. That is decided by sync.c and not by the order of the run.
//
// Workers share the cells of global memory without a lock. Each cell is one word, so an update that
// is lost can hide a race for once, and never invents one.
#include "check/check.h"

#include <sched.h>

enum { MAX_DEFERRED_WORDS = 24 << 10, MAX_YIELDS_FOR_STORE = 100000 };

// What one warp's access needs to judge cells quickly.
typedef struct Pass {
    const Event *event;
    View *view;
    Cell stamp;          // of lane 0
    Cell block_start;    // cells from here lie before the block's latest barrier...
    Cell settled;        // ...up to this distance
    Cell identity;       // the bits of the block and the thread
    uint64_t first_byte; // of cell 0, as the site counts addresses
    unsigned cells;      // for each lane
} Pass;

INLINE Pass begin_pass(const Event *event, View *view, uint32_t time)
{
    const Runner *runner = event->runner;
    const Launch *launch = runner->launch;
    Cell block = atomic_load_explicit(&runner->block_number, memory_order_relaxed)
                 << launch->block_shift;
    Cell site = site_number(launch, event->site);
    return (Pass){
        .event = event,
        .view = view,
        .stamp = block | (Cell)time << launch->time_shift | site << THREAD_BITS |
                 event->warp << LANE_BITS,
        .block_start = block,
        .settled = (Cell)runner->barrier_time << launch->time_shift,
        .identity = UINT64_MAX << launch->block_shift | low_bits(THREAD_BITS),
        .first_byte = (view->buffer->start & ~low_bits(view->cell_shift)) - space_base(event),
        .cells = max_u64(event->site->bytes >> view->cell_shift, 1),
    };
}

// Whether a cell is plainly no concern of the access `own`.
INLINE bool is_clear(const Pass *pass, Cell cell, Cell own)
{
    return !cell || cell - pass->block_start < pass->settled || !((cell ^ own) & pass->identity);
}

// Judging a pair

static Actor actor_in(const Launch *launch, Cell cell)
{
    return (Actor){
        .site = &launch->table->sites[(cell & low_bits(launch->time_shift)) >> THREAD_BITS],
        .block = cell >> launch->block_shift,
        .thread = cell & low_bits(THREAD_BITS),
        .time = (cell & low_bits(launch->block_shift)) >> launch->time_shift,
    };
}

static bool reads_data_of(const CpuSite *reader, const CpuSite *writer)
{
    return reads_volatile_data(reader) && writer->event == CPU_EVENT_STORE && writer->is_volatile;
}

// Of two accesses that are both volatile or atomic. A warp's volatile code runs in lock step.
static bool are_compatible(Actor a, Actor b)
{
    if (a.block != b.block && (a.site->is_block_scoped || b.site->is_block_scoped))
        return false;
    bool is_one_warp = a.block == b.block && a.thread >> LANE_BITS == b.thread >> LANE_BITS;
    return is_one_warp || !(reads_data_of(a.site, b.site) || reads_data_of(b.site, a.site));
}

static const char *element_of(const Event *event, unsigned element, unsigned lane)
{
    return (const char *)event->operands[1 + element] + (size_t)lane * event->site->element_bytes;
}

// With no other lane, compares with what memory holds.
static bool stores_the_same(const Event *event, unsigned lane, const unsigned *other_lane)
{
    size_t size = event->site->element_bytes;
    const char *memory = (const char *)address_of(event, lane);
    for (unsigned i = 0; i * size < event->site->bytes; i++)
        if (memcmp(element_of(event, i, lane),
                   other_lane ? element_of(event, i, *other_lane) : memory + i * size, size) != 0)
            return false;
    return true;
}

bool stores_what_is_there(const Event *event, unsigned lane)
{
    return stores_the_same(event, lane, NULL);
}

// A cell is written just before its store is made, perhaps on another worker.
static void await_store(const Runner *own, uint64_t block)
{
    for (const Runner *runner = own->launch->runners; runner; runner = runner->next) {
        uint64_t count = runner->access_count;
        for (unsigned i = 0; i < MAX_YIELDS_FOR_STORE && runner->block_number == block &&
                             !pthread_equal(runner->thread, own->thread) && runner->is_running &&
                             runner->access_count == count;
             i++)
            sched_yield();
    }
}

// Many threads may set one flag, since it cannot matter which of them comes last.
static bool repeats_store(const Event *event, unsigned lane, const Report *race)
{
    Actor own = race->actors[0], other = race->actors[1];
    if (own.site->event != CPU_EVENT_STORE || other.site->event != CPU_EVENT_STORE)
        return false;
    if (event->is_landing) // the values were compared when it began
        return true;
    unsigned other_lane = other.thread % CPU_WARP_LANES;
    bool is_this_instruction = other.site == own.site && other.block == own.block &&
                               other.time == own.time && other.thread >> LANE_BITS == event->warp &&
                               other_lane < lane &&
                               event->operands[0][other_lane] == event->operands[0][lane];
    if (is_this_instruction)
        return stores_the_same(event, lane, &other_lane);
    if (other.block != own.block && !stores_what_is_there(event, lane) &&
        !was_reported(event->runner, race))
        await_store(event->runner, other.block);
    return stores_what_is_there(event, lane);
}

static const char *describe_race(const Event *event, unsigned lane, Actor own, Actor other)
{
    if (sync_orders(event, lane, other, OBSERVED))
        return "the reader has seen a flag that orders these, but has taken no fence since";
    if (own.block != other.block && is_strong(own.site) && is_strong(other.site) &&
        (own.site->is_block_scoped || other.site->is_block_scoped))
        return "an access that is atomic only within its block meets one of another block";
    return own.block != other.block ? "nothing orders these accesses by different blocks"
           : own.thread >> LANE_BITS != other.thread >> LANE_BITS
               ? "nothing orders these accesses by different warps"
               : "nothing orders these accesses by lanes of one warp";
}

static __attribute__((noinline)) void examine(const Event *event, const View *view, unsigned lane,
                                              Cell cell)
{
    Actor own = actor_of(event, lane), other = actor_in(event->runner->launch, cell);
    uint64_t address = address_of(event, lane);
    bool is_plain_load = own.site->event == CPU_EVENT_LOAD && !own.site->is_ordered;
    if (is_strong(own.site) && is_strong(other.site) && are_compatible(own, other))
        return;
    // Only a plain load can be served, by a cache or a register, from before the flag was seen.
    if (sync_orders(event, lane, other, ACQUIRED) ||
        (!is_plain_load && sync_orders(event, lane, other, OBSERVED)))
        return;
    // The atomics on one word form a chain, and whoever has read its end comes after them all.
    if (!is_strong(own.site) && other.site->event != CPU_EVENT_LOAD && other.site->is_ordered &&
        sync_has_read(event->runner, address))
        return;
    Report race = {FINDING_RACE,        describe_race(event, lane, own, other),
                   {own, other},        .buffer = view->buffer,
                   .has_address = true, .address = address};
    if (!repeats_store(event, lane, &race))
        report_finding(event->runner, &race);
}

// Cells

static __attribute__((noinline)) Cell *make_plane(Runner *runner, View *view, Page *page,
                                                  Plane plane)
{
    uint64_t count = min_u64(view->cell_count - (page - view->pages) * PAGE_CELLS, PAGE_CELLS);
    Cell *cells = runner_allocate(runner, count * sizeof(Cell)), *theirs = NULL;
    return atomic_compare_exchange_strong(&page->planes[plane], &theirs, cells) ? cells : theirs;
}

INLINE Cell *plane_if_any(Page *page, Plane plane)
{
    return atomic_load_explicit(&page->planes[plane], memory_order_acquire);
}

INLINE Cell *plane_of(const Pass *pass, Page *page, Plane plane)
{
    Cell *cells = plane_if_any(page, plane);
    return cells ? cells : make_plane(pass->event->runner, pass->view, page, plane);
}

INLINE Cell load_cell(const Cell *cell)
{
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}

INLINE void store_cell(Cell *cell, Cell value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

// 0 for one thread, then one warp, one block, and different blocks.
INLINE unsigned distance(const Pass *pass, Cell a, Cell b)
{
    Cell differing = (a ^ b) & pass->identity;
    return (differing != 0) + (differing >> LANE_BITS != 0) + (differing >> THREAD_BITS != 0);
}

// In a pair of planes. Whatever is unordered with some access that has passed through them is then
// unordered with one of the two, unless flags have ordered just those.
INLINE void remember(const Pass *pass, Page *page, Plane plane, unsigned index, Cell own)
{
    Cell *latest = plane_of(pass, page, plane) + index, old = load_cell(latest);
    if (!is_clear(pass, old, own)) {
        Cell *far = plane_of(pass, page, plane + 1) + index, old_far = load_cell(far);
        if (is_clear(pass, old_far, own) ||
            distance(pass, old, own) >= distance(pass, old_far, own))
            store_cell(far, old);
    }
    store_cell(latest, own);
}

// The sets of planes that a kind of access must come after, and the one that remembers it.
typedef struct Role {
    unsigned conflicts;
    Plane plane;
} Role;

enum {
    WRITES = 1 << PLANE_WRITE,
    READS = 1 << PLANE_READ | 1 << PLANE_FAR_READ,
    ORDERED_WRITES = 1 << PLANE_ORDERED_WRITE | 1 << PLANE_FAR_ORDERED_WRITE,
};

INLINE void visit_cell(const Pass *pass, Role role, uint64_t number, unsigned lane)
{
    Page *page = &pass->view->pages[number / PAGE_CELLS];
    unsigned index = number % PAGE_CELLS;
    Cell own = pass->stamp | lane;
#pragma GCC unroll 5
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        const Cell *cells = role.conflicts >> plane & 1 ? plane_if_any(page, plane) : NULL;
        Cell cell = cells ? load_cell(cells + index) : 0;
        if (!is_clear(pass, cell, own))
            examine(pass->event, pass->view, lane, cell);
    }
    if (role.plane == PLANE_WRITE)
        store_cell(plane_of(pass, page, PLANE_WRITE) + index, own);
    else
        remember(pass, page, role.plane, index, own);
}

// For four lanes at neighbouring cells. False, and nothing is done, unless all is clear.
INLINE bool visit_quad(const Pass *pass, Role role, uint64_t number, unsigned lane)
{
    Page *page = &pass->view->pages[number / PAGE_CELLS];
    unsigned index = number % PAGE_CELLS;
    Quad own = (pass->stamp | lane) + (Quad){0, 1, 2, 3}, unclear = {0};
    if (index > PAGE_CELLS - QUAD_LANES)
        return false;
#pragma GCC unroll 5
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        bool matters = role.conflicts >> plane & 1 || plane == role.plane;
        const Cell *cells = matters ? plane_if_any(page, plane) : NULL;
        if (!cells)
            continue;
        Quad found = *(const Quad *)(cells + index);
        unclear |= ~(Quad)((found == 0) | (found - pass->block_start < pass->settled) |
                           (((found ^ own) & pass->identity) == 0));
    }
    if (QUAD_OR(unclear))
        return false;
    *(Quad *)(plane_of(pass, page, role.plane) + index) = own;
    return true;
}

INLINE void visit_lanes(const Pass *pass, Role role, const uint64_t *addresses, LaneMask lanes)
{
    unsigned shift = pass->view->cell_shift;
    uint64_t step = UINT64_C(1) << shift;
    while (lanes) {
        unsigned lane = __builtin_ctz(lanes);
        const uint64_t *address = addresses + lane;
        uint64_t number = (address[0] - pass->first_byte) >> shift;
        if ((~lanes >> lane & 15) == 0 && lane <= CPU_WARP_LANES - QUAD_LANES && pass->cells == 1 &&
            address[1] == address[0] + step && address[2] == address[1] + step &&
            address[3] == address[2] + step && visit_quad(pass, role, number, lane)) {
            lanes &= ~(15U << lane);
            continue;
        }
        for (unsigned i = 0; i < pass->cells; i++)
            if (pass->cells == 1 ||
                bytes_that_count(pass->event->site) >> (i << shift) & low_bits(step))
                visit_cell(pass, role, number + i, lane);
        lanes &= lanes - 1;
    }
}

// Between two barriers, a block mostly either writes a shared array or reads it. So reads of one
// that has not been written since the latest barrier are only listed. They enter the cells if a
// write comes after all, and are dropped at the next barrier.

typedef struct DeferredRead {
    View *view;
    const CpuSite *site;
    uint32_t warp, time;
    LaneMask lanes;
    uint32_t address_count;
    uint64_t addresses[];
} DeferredRead;

static uint32_t words_of(const DeferredRead *read)
{
    return sizeof *read / sizeof(uint64_t) + read->address_count;
}

void forget_deferred_reads(Runner *runner)
{
    if (!runner->deferred_words)
        return;
    runner->deferred_words = 0;
    VEC_EACH (view, &runner->shared_views)
        (*view)->has_deferred_reads = false;
}

VECTORISED static void enter_deferred_reads(Runner *runner)
{
    for (uint32_t word = 0; word < runner->deferred_words;) {
        const DeferredRead *read = (const DeferredRead *)&runner->deferred_reads[word];
        Event event = {runner, read->site, read->warp, .operands = NULL};
        Pass pass = begin_pass(&event, read->view, read->time);
        CpuLanes same;
        EACH_LANE (lane, read->address_count == 1 ? read->lanes : 0)
            same[lane] = read->addresses[0];
        visit_lanes(&pass, (Role){0, PLANE_READ}, read->address_count == 1 ? same : read->addresses,
                    read->lanes);
        word += words_of(read);
    }
    forget_deferred_reads(runner);
}

INLINE void defer_read(const Event *event, View *view, LaneMask lanes)
{
    Runner *runner = event->runner;
    if (!runner->deferred_reads)
        runner->deferred_reads = ARENA_ARRAY(&runner->arena, uint64_t, MAX_DEFERRED_WORDS);
    if (runner->deferred_words > MAX_DEFERRED_WORDS - 2 * CPU_WARP_LANES)
        enter_deferred_reads(runner);
    DeferredRead *read = (DeferredRead *)&runner->deferred_reads[runner->deferred_words];
    *read = (DeferredRead){view, event->site, event->warp, runner->now, lanes, 1};
    read->addresses[0] = event->operands[0][0];
    if (!event->site->is_uniform) {
        read->address_count = CPU_WARP_LANES;
        for (unsigned lane = 0; lane < CPU_WARP_LANES; lane += QUAD_LANES)
            *(Quad *)&read->addresses[lane] = *(const Quad *)&event->operands[0][lane];
    }
    runner->deferred_words += words_of(read);
    view->has_deferred_reads = true;
}

VECTORISED void check_races(const Event *event, View *view, LaneMask lanes)
{
    Runner *runner = event->runner;
    const CpuSite *site = event->site;
    bool is_load = site->event == CPU_EVENT_LOAD;
    if (runner->now == runner->launch->last_time)
        return;
    // Two lanes stand for all that do the same.
    if (site->is_uniform && site->event != CPU_EVENT_STORE)
        lanes = (lanes & -lanes) | 1U << 31 >> __builtin_clz(lanes);
    if (site->is_ordered && site->is_polled)
        sync_note_reading(event, lanes);
    if (view->buffer->is_shared && is_load && view->write_time < runner->barrier_time) {
        defer_read(event, view, lanes);
        return;
    }
    if (view->buffer->is_shared && !is_load) {
        if (view->has_deferred_reads)
            enter_deferred_reads(runner);
        view->write_time = runner->now;
    }

    Pass pass = begin_pass(event, view, runner->now);
    const uint64_t *addresses = event->operands[0];
    bool minds_ordered =
        is_strong(site) ? view->usage.has_weak_order : view->usage.has_ordered_write;
    if (is_load && !minds_ordered)
        visit_lanes(&pass, (Role){WRITES, PLANE_READ}, addresses, lanes);
    else if (is_load)
        visit_lanes(&pass, (Role){WRITES | ORDERED_WRITES, PLANE_READ}, addresses, lanes);
    else if (!is_strong(site) && !minds_ordered)
        visit_lanes(&pass, (Role){WRITES | READS, PLANE_WRITE}, addresses, lanes);
    else if (!is_strong(site))
        visit_lanes(&pass, (Role){WRITES | READS | ORDERED_WRITES, PLANE_WRITE}, addresses, lanes);
    else
        visit_lanes(
            &pass,
            (Role){WRITES | READS | (minds_ordered ? ORDERED_WRITES : 0), PLANE_ORDERED_WRITE},
            addresses, lanes);
}
