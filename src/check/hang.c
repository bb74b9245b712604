// Reports kernels that would hang. At barriers the device knows that for certain. Loops that wait
// are taken to hang once all running blocks have done nothing else for a while, and have kept
// finding the same values at the same addresses.
#include "check/check.h"

enum { WATCHED_ADDRESSES = 1021 }; // a prime, so that strides do not collide

typedef struct Watch {
    struct Sighting {
        uint64_t address, value;
    } sightings[WATCHED_ADDRESSES];
    bool has_polled; // since the block last gave way
    Actor poller;
    const Buffer *buffer;
    uint64_t address;
} Watch;

static atomic_bool has_progress;
static _Atomic uint64_t progress_time;

void hang_note_progress(void)
{
    if (!atomic_load_explicit(&has_progress, memory_order_relaxed))
        has_progress = true;
}

void hang_watch(const Event *event, const View *view, unsigned lane)
{
    Watch *watch = event->runner->watch;
    struct Sighting now = {address_of(event, lane), 0};
    memcpy(&now.value, (const void *)now.address, min_u64(event->site->bytes, sizeof now.value));
    struct Sighting *before = &watch->sightings[now.address / sizeof(uint32_t) % WATCHED_ADDRESSES];
    // The host, or another process, may take its time.
    bool is_private = view->buffer->is_shared || (!is_host_accessible(view->buffer->kind) &&
                                                  view->buffer->kind != MEMORY_IMPORTED);
    if (before->address != now.address || before->value != now.value || !is_private)
        hang_note_progress();
    *before = now;
    if (event->site->is_polled) {
        watch->has_polled = true;
        watch->poller = actor_of(event, lane);
        watch->buffer = view->buffer;
        watch->address = now.address;
    }
}

static bool has_spun_since(const Runner *runner, uint64_t time)
{
    return !runner->is_running || runner->spin_time >= time;
}

void probe_spin(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                const CpuLanes *operands)
{
    (void)site, (void)warp;
    Runner *runner = block->tool_state;
    if (!operands[0][__builtin_ctz(lanes)] || !settings.hang_nanoseconds)
        return;
    if (!runner->watch)
        runner->watch = runner_allocate(runner, sizeof(Watch));
    Watch *watch = runner->watch;
    uint64_t now = runner->spin_time = block->launch->services->nanoseconds();
    // A loop that reads no memory is waiting for time to pass.
    if (!runner->is_watched || !watch->has_polled || has_progress) {
        progress_time = now;
        has_progress = false;
    }
    runner->is_watched = true;
    watch->has_polled = false;
    if (now < progress_time + settings.hang_nanoseconds ||
        !all_runners(has_spun_since, now - settings.hang_nanoseconds / 2))
        return;
    report_finding(runner, &(Report){FINDING_DEADLOCK,
                                     "every running block waits, and memory no longer changes",
                                     {watch->poller},
                                     {"keeps reading"},
                                     .buffer = watch->buffer,
                                     .has_address = true,
                                     .address = watch->address});
    current_runner = NULL; // or the fault would be put down to barriers
    block->launch->services->fault(block->launch, CPU_FAULT_DEADLOCK);
}

// Names the first waiting warp, and one that waits elsewhere.
void hang_report_barriers(Runner *runner)
{
    Report report = {FINDING_DEADLOCK, "a barrier waits for threads that can no longer come",
                     .deeds = {"waits here", "waits here"}};
    for (const Barrier *barrier = runner->barriers; barrier < runner->barriers + CPU_BARRIER_COUNT;
         barrier++)
        for (uint32_t warp = 0; warp < runner->launch->warp_count; warp++) {
            if (!barrier->waiting[warp])
                continue;
            Event event = {runner, runner->warps[warp].barrier_site, warp, .operands = NULL};
            if (event.site != report.actors[0].site)
                report.actors[report.actors[0].site != NULL] =
                    actor_of(&event, __builtin_ctz(barrier->waiting[warp]));
        }
    report_finding(runner, &report);
}
