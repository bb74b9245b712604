// Follows the stores of cp.async. The device makes one at once, but a GPU at any time until the
// thread waits for its group. So its bytes count as unwritten until then, and it is checked for
// races twice: when it begins, and when it lands.
#include "check/check.h"

enum { MAX_COPIES_IN_FLIGHT = 1024 }; // of a warp; past this, the older ones count as done

typedef struct Copy {
    const CpuSite *site;
    View *view;
    LaneMask lanes; // that have not waited for it
    uint32_t groups[CPU_WARP_LANES];
    CpuLanes addresses;
} Copy;

typedef struct Copies {
    uint32_t open_groups[CPU_WARP_LANES]; // the number of each lane's next group
    VEC(Copy) in_flight;
} Copies;

static Copies *copies_of(Runner *runner, uint32_t warp)
{
    Copies **copies = &runner->warps[warp].copies;
    if (!*copies)
        *copies = ARENA_NEW(&runner->block_arena, Copies);
    return *copies;
}

static Event event_of(Runner *runner, uint32_t warp, const Copy *copy)
{
    return (Event){runner, copy->site, warp, &copy->addresses, .is_landing = true};
}

static void mark(const Event *event, Buffer *buffer, LaneMask lanes, bool is_written)
{
    EACH_LANE (lane, lanes) {
        uint64_t offset = address_of(event, lane) - buffer->start;
        memset(buffer->written + offset, is_written, event->site->bytes);
        if (!is_written)
            buffer_doubt_from(buffer, offset);
    }
}

static void drop_landed(Copies *copies)
{
    uint32_t kept = 0;
    VEC_EACH (copy, &copies->in_flight)
        if (copy->lanes)
            copies->in_flight.items[kept++] = *copy;
    copies->in_flight.count = kept;
}

static void forget_older_half(Runner *runner, uint32_t warp, Copies *copies)
{
    for (uint32_t i = 0; i < copies->in_flight.count / 2; i++) {
        Copy *copy = &copies->in_flight.items[i];
        Event event = event_of(runner, warp, copy);
        mark(&event, copy->view->buffer, copy->lanes, true);
        copy->lanes = 0;
    }
    drop_landed(copies);
}

void async_begin(const Event *event, View *view, LaneMask lanes)
{
    Runner *runner = event->runner;
    Copies *copies = copies_of(runner, event->warp);
    if (copies->in_flight.count == MAX_COPIES_IN_FLIGHT)
        forget_older_half(runner, event->warp, copies);
    VEC_PUSH(&runner->block_arena, &copies->in_flight, (Copy){event->site, view, .lanes = lanes});
    Copy *copy = &VEC_LAST(&copies->in_flight);
    memcpy(copy->groups, copies->open_groups, sizeof copy->groups);
    memcpy(copy->addresses, event->operands[0], sizeof copy->addresses);
    mark(event, view->buffer, lanes, false);
}

void probe_commit(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                  const CpuLanes *operands)
{
    (void)site, (void)operands;
    Copies *copies = copies_of(block->tool_state, warp);
    EACH_LANE (lane, lanes)
        copies->open_groups[lane]++;
}

void probe_await(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                 const CpuLanes *operands)
{
    (void)site;
    Runner *runner = block->tool_state;
    Copies *copies = copies_of(runner, warp);
    VEC_EACH (copy, &copies->in_flight) {
        LaneMask landed = 0;
        EACH_LANE (lane, lanes & copy->lanes)
            if (copies->open_groups[lane] - copy->groups[lane] > operands[0][lane])
                landed |= 1U << lane;
        Event event = event_of(runner, warp, copy);
        mark(&event, copy->view->buffer, landed, true);
        if (landed && copy->view->pages)
            check_races(&event, copy->view, landed);
        copy->lanes &= ~landed;
    }
    drop_landed(copies);
}

Actor async_filler(const Event *event, unsigned lane)
{
    Runner *runner = event->runner;
    uint64_t start = address_of(event, lane), end = start + event->site->bytes;
    for (uint32_t warp = 0; warp < runner->launch->warp_count; warp++) {
        const Copies *copies = runner->warps[warp].copies;
        for (uint32_t i = 0; copies && i < copies->in_flight.count; i++) {
            const Copy *copy = &copies->in_flight.items[i];
            Event store = event_of(runner, warp, copy);
            EACH_LANE (other, copy->lanes)
                if (address_of(&store, other) < end &&
                    start < address_of(&store, other) + copy->site->bytes)
                    return actor_of(&store, other);
        }
    }
    return (Actor){0};
}
