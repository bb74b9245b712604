// The probe of every access. Mostly all lanes lie in the view that the site's origin names, and one
// pass over their addresses shows that nothing is wrong.
#include "check/check.h"

// Whether the lanes are aligned, and lie in the buffer's first `size` bytes. An offset outside them
// sets the top bit of itself or of its distance to the last one, and a misaligned one a low bit.
INLINE bool lie_within(const Event *event, const Buffer *buffer, uint64_t size, LaneMask lanes)
{
    const uint64_t *addresses = event->operands[0];
    uint64_t bytes = event->site->bytes, start = buffer->start - space_base(event);
    uint64_t first = align_up(start, bytes), last = ((start + size) & -bytes) - bytes, signs;
    if (event->site->is_uniform) {
        signs = (addresses[0] - first) | (last - addresses[0]);
    } else if (lanes == UINT32_MAX) {
        const Quad *quads = (const Quad *)addresses;
        Quad all = {0};
#pragma GCC unroll 4
        for (unsigned i = 0; i < CPU_WARP_LANES / QUAD_LANES; i++)
            all |= (quads[i] - first) | (last - quads[i]);
        signs = QUAD_OR(all);
    } else {
        const Quad *quad = (const Quad *)addresses, lane_bits = {1, 2, 4, 8};
        Quad all = {0};
        for (uint64_t rest = lanes; rest; rest >>= QUAD_LANES, quad++)
            all |= ((*quad - first) | (last - *quad)) & (Quad)((lane_bits & rest) == lane_bits);
        signs = QUAD_OR(all);
    }
    return !(signs & (UINT64_C(1) << 63 | (bytes - 1)));
}

INLINE bool is_contiguous(const Event *event, LaneMask lanes)
{
    const Quad *quads = (const Quad *)event->operands[0];
    uint64_t bytes = event->site->bytes;
    Quad expected = quads[0][0] + (Quad){0, bytes, 2 * bytes, 3 * bytes}, strays = {0};
    if (lanes != UINT32_MAX)
        return false;
    for (unsigned i = 0; i < CPU_WARP_LANES / QUAD_LANES; i++, expected += QUAD_LANES * bytes)
        strays |= quads[i] ^ expected;
    return !QUAD_OR(strays);
}

// Unwritten memory

static bool is_all_unwritten(const Buffer *buffer, uint64_t offset, const CpuSite *site)
{
    uint64_t start = offset - min_u64(offset, site->record_offset);
    uint64_t end = min_u64(offset - site->record_offset + site->record_bytes, buffer->size);
    return !memchr(buffer->written + start, 1, end - start);
}

// A struct may be copied with its padding, and with members that are not set yet.
static bool uses_unwritten(const Buffer *buffer, uint64_t offset, const CpuSite *site)
{
    uint64_t unwritten = 0;
    for (unsigned i = 0; i < site->bytes; i++)
        unwritten |= (uint64_t)!buffer->written[offset + i] << i;
    return unwritten & site->used_bytes ||
           (unwritten & site->copied_bytes && is_all_unwritten(buffer, offset, site));
}

INLINE bool are_all_set(const uint8_t *marks, unsigned count)
{
    static const uint8_t set[sizeof(uint64_t)] = {1, 1, 1, 1, 1, 1, 1, 1};
    return count == 4   ? !memcmp(marks, set, 4)
           : count == 8 ? !memcmp(marks, set, 8)
           : count == 1 ? *marks
                        : !memchr(marks, 0, count);
}

static void report_unwritten(const Event *event, unsigned lane, const Buffer *buffer)
{
    Actor filler = buffer->is_shared ? async_filler(event, lane) : (Actor){0};
    report_finding(event->runner,
                   &(Report){filler.site ? FINDING_RACE : FINDING_UNINITIALIZED,
                             filler.site ? "the copy that fills this memory has not been waited for"
                                         : "nothing has written this memory",
                             {actor_of(event, lane), filler},
                             {NULL, "starts the copy"},
                             .buffer = buffer,
                             .has_address = true,
                             .address = address_of(event, lane)});
}

INLINE void check_written(const Event *event, const View *view, LaneMask lanes)
{
    const Buffer *buffer = view->buffer;
    const CpuSite *site = event->site;
    uint64_t start = buffer->start - space_base(event);
    // Libraries fill a tile partly, work on all of it, and drop the results that mean nothing.
    if (buffer->is_shared && (site->is_in_library || view->belongs_to_heddle))
        return;
    if (is_contiguous(event, lanes) && !memchr(buffer->written + (event->operands[0][0] - start), 0,
                                               (size_t)CPU_WARP_LANES * site->bytes))
        return;
    EACH_LANE (lane, lanes) {
        uint64_t offset = event->operands[0][lane] - start;
        if (!are_all_set(buffer->written + offset, site->bytes) &&
            uses_unwritten(buffer, offset, site))
            report_unwritten(event, lane, buffer);
    }
}

INLINE void mark_written(const Event *event, const Buffer *buffer, LaneMask lanes)
{
    uint64_t start = buffer->start - space_base(event);
    unsigned bytes = event->site->bytes;
    if (is_contiguous(event, lanes)) {
        memset(buffer->written + (event->operands[0][0] - start), 1,
               (size_t)CPU_WARP_LANES * bytes);
        return;
    }
    EACH_LANE (lane, lanes) {
        uint8_t *marks = buffer->written + (event->operands[0][lane] - start);
        if (bytes == 4)
            memset(marks, 1, 4);
        else
            memset(marks, 1, bytes);
    }
}

// False, and nothing is done, unless all of the lanes lie rightly in the view.
INLINE bool check_in_view(const Event *event, View *view, LaneMask lanes)
{
    const CpuSite *site = event->site;
    Buffer *buffer = view->buffer;
    uint64_t prefix = site->event == CPU_EVENT_STORE
                          ? atomic_load_explicit(&buffer->written_prefix, memory_order_relaxed)
                          : buffer_written_prefix(buffer);
    bool is_written = prefix && lie_within(event, buffer, prefix, lanes);
    if (!(is_written || lie_within(event, buffer, buffer->size, lanes)) ||
        atomic_load_explicit(&buffer->is_freed, memory_order_relaxed))
        return false;
    if (event->runner->is_watched)
        hang_watch(event, view, __builtin_ctz(lanes));
    if (site->is_guarded && !(lanes &= cpu_words(event->operands, 1)[0]))
        return true;

    if (!is_written && site->event != CPU_EVENT_STORE)
        check_written(event, view, lanes);
    if (!is_written && site->event != CPU_EVENT_LOAD)
        mark_written(event, buffer, lanes);
    if (view->pages)
        check_races(event, view, lanes);
    if (buffer->is_shared && site->is_async)
        async_begin(event, view, lanes);
    if (!buffer->is_shared && event->runner->launch->trace_numbers)
        history_check_access(event, buffer, lanes);
    return true;
}

// Of the lanes, those that are aligned and in the view.
static LaneMask lanes_within(const Event *event, const View *view, LaneMask lanes)
{
    LaneMask within = 0;
    unsigned bytes = event->site->bytes;
    EACH_LANE (lane, lanes) {
        uint64_t address = address_of(event, lane);
        within |= (LaneMask)(buffer_holds(view->buffer, address, bytes) && address % bytes == 0)
                  << lane;
    }
    return within;
}

static void check_view_by_view(const Event *event, LaneMask lanes)
{
    Runner *runner = event->runner;
    while (lanes) {
        View *view = locate(event, __builtin_ctz(lanes));
        LaneMask done = view ? lanes_within(event, view, lanes) : lanes & -lanes;
        if (view) {
            runner->latest_views[site_number(runner->launch, event->site)] = view;
            check_in_view(event, view, done);
        }
        lanes &= ~done;
    }
}

VECTORISED void probe_access(CpuBlock *block, const CpuSite *site, uint32_t warp, LaneMask lanes,
                             const CpuLanes *operands)
{
    Runner *runner = block->tool_state;
    Event event = {runner, site, warp, .operands = operands};
    if (site->space >= CPU_SPACE_LOCAL) {
        check_private_access(&event, lanes);
        return;
    }
    atomic_store_explicit(&runner->access_count,
                          atomic_load_explicit(&runner->access_count, memory_order_relaxed) + 1,
                          memory_order_release);
    if (site->is_ordered && site->event != CPU_EVENT_LOAD)
        sync_publish(&event, lanes);
    View *view = runner->latest_views[site_number(runner->launch, site)];
    if (!view || !check_in_view(&event, view, lanes))
        check_view_by_view(&event, lanes);
}
