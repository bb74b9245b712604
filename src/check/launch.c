// Sets up each launch and block: which buffers its pointers lead to, and what it may do to them.
#include "check/check.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 256 << 10, MIN_TIME_BITS = 8 };

// Memory for runners. It is kept from launch to launch, since fresh pages cost far more than
// clearing old ones.
typedef struct Chunk {
    struct Chunk *next;
    _Alignas(64) char bytes[CHUNK_BYTES];
} Chunk;

static struct {
    pthread_mutex_t lock;
    Launch *launches;
    Chunk *spare_chunks;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

_Thread_local Runner *current_runner;

static Chunk *take_chunk(void)
{
    HOLD(&all.lock);
    Chunk *chunk = all.spare_chunks;
    if (!chunk)
        return or_die(aligned_alloc(_Alignof(Chunk), sizeof(Chunk)));
    all.spare_chunks = chunk->next;
    return chunk;
}

void *runner_allocate(Runner *runner, size_t size)
{
    size = align_up(size, _Alignof(Chunk));
    if (size > CHUNK_BYTES)
        return arena_alloc(&runner->arena, size, 1);
    if (size > (size_t)(runner->room_end - runner->room)) {
        Chunk *chunk = take_chunk();
        chunk->next = runner->chunks;
        runner->chunks = chunk;
        runner->room = chunk->bytes;
        runner->room_end = chunk->bytes + CHUNK_BYTES;
    }
    runner->room += size;
    return memset(runner->room - size, 0, size);
}

// Views

static void add_usage(Usage *to, Usage more)
{
    to->write_sizes |= more.write_sizes;
    to->has_plain_access |= more.has_plain_access;
    to->has_ordered_write |= more.has_ordered_write;
    to->has_weak_order |= more.has_weak_order;
}

static uint64_t page_count(const View *view)
{
    return (view->cell_count + PAGE_CELLS - 1) / PAGE_CELLS;
}

// Most data is only read by a launch, or only changed by atomics, and then needs no cells.
static void make_pages(const Launch *launch, Arena *arena, View *view)
{
    Usage usage = view->usage;
    if (!usage.write_sizes || !(usage.has_plain_access || usage.has_weak_order) ||
        !launch->last_time)
        return;
    view->cell_shift = trailing_zeros(usage.write_sizes);
    view->cell_count = (view->buffer->size >> view->cell_shift) + 2; // both ends may be partial
    view->pages = ARENA_ARRAY(arena, Page, page_count(view));
}

static View *find_or_add_view(Launch *launch, Buffer *buffer, bool *is_new)
{
    void **slot = map_slot(&launch->arena, &launch->views, &buffer, sizeof(Buffer *));
    *is_new = !*slot;
    if (*slot) {
        buffer_release(buffer);
        return *slot;
    }
    View *view = *slot = ARENA_NEW(&launch->arena, View);
    view->buffer = buffer;
    VEC_PUSH(&launch->arena, &launch->all_views, view);
    return view;
}

View *launch_view(Launch *launch, Buffer *buffer)
{
    HOLD(&launch->lock);
    bool is_new;
    View *view = find_or_add_view(launch, buffer, &is_new);
    if (is_new) {
        view->usage = launch->any_global;
        make_pages(launch, &launch->arena, view);
    }
    return view;
}

static View *view_of_origin(Launch *launch, const CpuOrigin *origin)
{
    uint64_t address;
    if (origin->kind == CPU_ORIGIN_PARAMETER)
        memcpy(&address, (const char *)launch->cpu->params + origin->offset, sizeof address);
    else if (origin->kind == CPU_ORIGIN_SYMBOL)
        address = launch->cpu->symbols[origin->offset];
    else
        return NULL;
    Buffer *buffer = buffer_nearest(address);
    // A pointer may be to the end. Mappings and registered ranges may adjoin, and form one array.
    if (buffer && buffer_holds(buffer, address, 0) && buffer->kind != MEMORY_VIRTUAL &&
        buffer->kind != MEMORY_REGISTERED)
        return find_or_add_view(launch, buffer, &(bool){false});
    buffer_release(buffer);
    return NULL;
}

static void add_site(Launch *launch, const CpuSite *site)
{
    bool writes = site->event != CPU_EVENT_LOAD;
    Usage usage = {.write_sizes = writes ? site->bytes : 0,
                   .has_plain_access = !is_strong(site),
                   .has_ordered_write = writes && is_strong(site),
                   .has_weak_order = site->is_block_scoped || reads_volatile_data(site)};
    unsigned known = 0;
    for (unsigned i = 0; i < site->origin_count; i++) {
        uint16_t origin = site->origins[i];
        add_usage(&launch->origin_usages[origin], usage);
        known +=
            launch->origin_views[origin] || launch->table->origins[origin].kind > CPU_ORIGIN_SYMBOL;
    }
    bool is_known = known && (known == site->origin_count || site->has_offsets);
    if (!is_known && site->space < CPU_SPACE_SHARED)
        add_usage(&launch->any_global, usage);
    if (!is_known && (site->space == CPU_SPACE_GENERIC || site->space == CPU_SPACE_SHARED))
        add_usage(&launch->any_shared, usage);
}

static void make_origin_views(Launch *launch)
{
    const CpuProbeTable *table = launch->table;
    launch->origin_views = ARENA_ARRAY(&launch->arena, View *, table->origin_count);
    launch->origin_usages = ARENA_ARRAY(&launch->arena, Usage, table->origin_count);
    for (uint32_t i = 0; i < table->origin_count; i++)
        launch->origin_views[i] = view_of_origin(launch, &table->origins[i]);
    for (const CpuSite *site = table->sites; site < table->sites + table->site_count; site++)
        if (site->event <= CPU_EVENT_ATOMIC)
            add_site(launch, site);
    for (uint32_t i = 0; i < table->origin_count; i++)
        if (launch->origin_views[i])
            add_usage(&launch->origin_views[i]->usage, launch->origin_usages[i]);
    VEC_EACH (view, &launch->all_views) {
        add_usage(&(*view)->usage, launch->any_global);
        make_pages(launch, &launch->arena, *view);
    }
}

// Launches

static unsigned bits_to_count(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 1;
}

static void lay_out_cells(Launch *launch)
{
    const uint32_t *grid = launch->cpu->grid;
    launch->time_shift = THREAD_BITS + bits_to_count(launch->table->site_count);
    launch->block_shift = 64 - bits_to_count((uint64_t)grid[0] * grid[1] * grid[2]);
    if (launch->block_shift >= launch->time_shift + MIN_TIME_BITS)
        launch->last_time = low_bits(min_u64(launch->block_shift - launch->time_shift, 32));
}

// Whether it may hand data to another stream's work by a flag, or take data that way.
static bool may_signal(const CpuKernel *kernel)
{
    const CpuProbeTable *table = kernel->probes;
    for (const CpuSite *site = table->sites; site < table->sites + table->site_count; site++)
        if (!site->is_block_scoped && site->space < CPU_SPACE_SHARED &&
            (site->event == CPU_EVENT_FENCE || site->is_volatile || site->acquires ||
             site->releases))
            return true;
    return kernel->spins;
}

static void take_turn(Launch *launch)
{
    launch->may_signal = may_signal(launch->kernel);
    if (launch->may_signal)
        streams_hide_order();
    if (streams_take_turn(launch->cpu->stream_id, &launch->turn) && !launch->may_signal)
        launch->trace_numbers =
            ARENA_ARRAY(&launch->arena, _Atomic uint32_t, launch->table->site_count);
}

void *launch_begin(const char *name, const CpuKernel *kernel, const CpuLaunch *cpu)
{
    Launch *launch = or_die(malloc(sizeof *launch));
    uint32_t threads = cpu->block[0] * cpu->block[1] * cpu->block[2];
    *launch = (Launch){.name = name,
                       .kernel = kernel,
                       .table = kernel->probes,
                       .cpu = cpu,
                       .warp_count = (threads + CPU_WARP_LANES - 1) / CPU_WARP_LANES,
                       .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    lay_out_cells(launch);
    make_origin_views(launch);
    take_turn(launch);
    HOLD(&all.lock);
    launch->next = all.launches;
    return all.launches = launch;
}

static void unlist(const Launch *launch)
{
    HOLD(&all.lock);
    Launch **link = &all.launches;
    while (*link != launch)
        link = &(*link)->next;
    *link = launch->next;
    for (const Runner *runner = launch->runners; runner; runner = runner->next)
        for (Chunk *chunk = runner->chunks, *next; chunk; chunk = next) {
            next = chunk->next;
            chunk->next = all.spare_chunks;
            all.spare_chunks = chunk;
        }
}

void launch_end(const CpuLaunch *cpu)
{
    Launch *launch = cpu->tool_state;
    if (settings.wants_coverage)
        coverage_add_launch(launch);
    if (launch->may_signal)
        streams_reveal_order();
    unlist(launch);
    for (Runner *runner = launch->runners, *next; runner; runner = next) {
        next = runner->next;
        reports_add_counts(runner);
        arena_release(&runner->block_arena);
        arena_release(&runner->arena);
        free(runner);
    }
    VEC_EACH (view, &launch->all_views)
        buffer_release((*view)->buffer);
    arena_release(&launch->clocks.arena);
    arena_release(&launch->arena);
    free(launch);
}

bool all_runners(bool test(const Runner *, uint64_t), uint64_t argument)
{
    HOLD(&all.lock);
    for (const Launch *launch = all.launches; launch; launch = launch->next)
        for (const Runner *runner = launch->runners; runner; runner = runner->next)
            if (!test(runner, argument))
                return false;
    return true;
}

// Blocks

#define RUNNER_ARRAY(runner, Type, count) ((Type *)runner_allocate(runner, (count) * sizeof(Type)))

static View *new_shared_view(Runner *runner, uint32_t origin_number)
{
    const Launch *launch = runner->launch;
    const CpuOrigin *origin = &launch->table->origins[origin_number];
    bool is_dynamic = origin->kind == CPU_ORIGIN_DYNAMIC_SHARED;
    Buffer *buffer = RUNNER_ARRAY(runner, Buffer, 1);
    buffer->start = (uintptr_t)runner->block->shared + origin->offset;
    buffer->size = is_dynamic ? launch->cpu->dynamic_shared_bytes : origin->size;
    buffer->is_shared = true;
    buffer->name = is_dynamic ? NULL : launch->table->text + origin->name;
    buffer->written = runner_allocate(runner, buffer->size);

    View *view = RUNNER_ARRAY(runner, View, 1);
    view->buffer = buffer;
    view->belongs_to_heddle = buffer->name && strstr(buffer->name, "__heddle");
    view->usage = launch->origin_usages[origin_number];
    add_usage(&view->usage, launch->any_shared);
    make_pages(launch, &runner->arena, view);
    VEC_PUSH(&runner->arena, &runner->shared_views, view);
    return view;
}

static Runner *new_runner(Launch *launch, const CpuBlock *block)
{
    const CpuProbeTable *table = launch->table;
    Runner *runner = or_die(calloc(1, sizeof *runner));
    runner->launch = launch;
    runner->block = block;
    runner->thread = pthread_self();
    runner->warps = RUNNER_ARRAY(runner, Warp, launch->warp_count);
    runner->latest_views = RUNNER_ARRAY(runner, View *, table->site_count);
    runner->origin_views = RUNNER_ARRAY(runner, View *, table->origin_count);
    if (settings.wants_coverage)
        runner->line_counts = RUNNER_ARRAY(runner, uint64_t, table->site_count);
    for (uint32_t i = 0; i < table->origin_count; i++) {
        CpuOriginKind kind = table->origins[i].kind;
        bool is_shared = kind == CPU_ORIGIN_SHARED || kind == CPU_ORIGIN_DYNAMIC_SHARED;
        runner->origin_views[i] = is_shared ? new_shared_view(runner, i) : launch->origin_views[i];
    }
    runner->next = launch->runners;
    while (!atomic_compare_exchange_weak(&launch->runners, &runner->next, runner))
        continue;
    return runner;
}

static void clear_shared_view(View *view)
{
    if (view->buffer->size)
        memset(view->buffer->written, 0, view->buffer->size);
    atomic_store_explicit(&view->buffer->written_prefix, 0, memory_order_relaxed);
    view->write_time = 0;
    for (uint64_t i = 0; view->pages && i < page_count(view); i++)
        for (Plane plane = 0; plane < PLANE_COUNT; plane++)
            if (view->pages[i].planes[plane])
                memset(view->pages[i].planes[plane], 0,
                       min_u64(view->cell_count - i * PAGE_CELLS, PAGE_CELLS) * sizeof(Cell));
}

void block_begin(CpuBlock *block)
{
    if (!block->tool_state)
        block->tool_state = new_runner(block->launch->tool_state, block);
    Runner *runner = current_runner = block->tool_state;
    const uint32_t *grid = block->launch->grid, *index = block->index;
    atomic_store_explicit(&runner->block_number,
                          ((uint64_t)index[2] * grid[1] + index[1]) * grid[0] + index[0],
                          memory_order_relaxed);
    atomic_store_explicit(&runner->is_running, true, memory_order_release);
    runner->is_watched = false;
    VEC_EACH (view, &runner->shared_views)
        clear_shared_view(*view);
    forget_deferred_reads(runner);
    sync_begin_block(runner);
    hang_note_progress();
}

void block_end(CpuBlock *block)
{
    Runner *runner = block->tool_state;
    atomic_store_explicit(&runner->is_running, false, memory_order_release);
    current_runner = NULL;
}
