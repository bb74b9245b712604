// Writes each finding down once, as soon as it is seen, and counts how often it recurs.
#include "check/check.h"

#include "client/table.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#define PRINT(array, ...) snprintf(array, sizeof(array), __VA_ARGS__)

// A finding in the file.
typedef struct Entry {
    off_t offset;
    uint64_t count;
} Entry;

// What one runner has yet to add to an entry.
typedef struct Tally {
    Entry *entry;
    uint64_t count;
    struct Tally *next;
} Tally;

static struct {
    pthread_mutex_t lock;
    int file;
    off_t size;
    Arena arena;
    Map entries; // by key
    Finding draft;
} reports = {.lock = PTHREAD_MUTEX_INITIALIZER};

int open_output(const char *prefix)
{
    char path[FINDING_PATH_BYTES];
    PRINT(path, "%s/%sXXXXXX", settings.folder, prefix);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        complain("cannot create %s: %s", path, strerror(errno));
    return file;
}

bool reports_open(void)
{
    return (reports.file = open_output(FINDINGS_PREFIX)) >= 0;
}

// Describing

static void describe_place(SourceLine *line, Place place)
{
    PRINT(line->file, "%s", place.file ? place.file : "");
    line->line = place.line;
}

static const char *verb_of(const CpuSite *site)
{
    if (site->event == CPU_EVENT_ATOMIC)
        return "atomically changes";
    return site->event == CPU_EVENT_LOAD ? "reads" : "writes";
}

static void describe_step(Step *step, const Launch *launch, Actor actor, const char *deed)
{
    const uint32_t *size = launch->cpu->block, *grid = launch->cpu->grid;
    char access[FINDING_TEXT_BYTES / 4];
    PRINT(access, "%s %u byte%s", verb_of(actor.site), actor.site->bytes,
          actor.site->bytes == 1 ? "" : "s");
    PRINT(step->text, "thread (%u,%u,%u) of block (%u,%u,%u) %s", actor.thread % size[0],
          actor.thread / size[0] % size[1], actor.thread / size[0] / size[1],
          (uint32_t)(actor.block % grid[0]), (uint32_t)(actor.block / grid[0] % grid[1]),
          (uint32_t)(actor.block / grid[0] / grid[1]), deed ? deed : access);
    describe_place(&step->place, place_in(launch->table, actor.site->place));
    describe_place(&step->user_place, place_in(launch->table, actor.site->user_place));
    step->last_line = actor.site->last_line;
}

static const char *description_of(const Buffer *buffer)
{
    static const char *const kinds[] = {
        [MEMORY_DEVICE] = "device memory",
        [MEMORY_VARIABLE] = "a device variable",
        [MEMORY_POOLED] = "device memory from a pool",
        [MEMORY_GRAPH] = "device memory of a graph",
        [MEMORY_VIRTUAL] = "a mapping of device memory",
        [MEMORY_IMPORTED] = "device memory of another process",
        [MEMORY_HEAP] = "memory from malloc in a kernel",
        [MEMORY_MANAGED] = "managed memory",
        [MEMORY_PINNED] = "pinned host memory",
        [MEMORY_REGISTERED] = "registered host memory",
    };
    if (buffer->is_shared)
        return buffer->name ? "a shared variable" : "dynamic shared memory";
    return buffer->description ? buffer->description : kinds[buffer->kind];
}

static void describe_memory(Finding *finding, const Report *report)
{
    const Buffer *buffer = report->buffer;
    if (buffer && report->has_address)
        PRINT(finding->memory, "at offset %" PRId64 " in the %" PRIu64 " bytes of %s",
              (int64_t)(report->address - buffer->start), buffer->size, description_of(buffer));
    else if (buffer)
        PRINT(finding->memory, "%" PRIu64 " bytes of %s", buffer->size, description_of(buffer));
    else if (report->has_address)
        PRINT(finding->memory, "at address 0x%" PRIx64, report->address);
    if (buffer && buffer->name)
        PRINT(finding->variable, "%s", buffer->name);
}

// Leaves out Heddle's libraries and the C library. A return address is moved back into its call.
static void describe_stack(HostFrame *frames, const HostStack *stack)
{
    HostFrame *frame = frames;
    for (int i = 0; i < stack->depth && frame < frames + FINDING_FRAMES; i++) {
        CodeAddress code = code_address(stack->frames[i]);
        if (!code.object || strstr(code.object, "/libheddle-") || strstr(code.object, "/libcuda") ||
            strstr(code.object, "/libc.so"))
            continue;
        if (realpath(code.object, frame->object))
            frame++->address = code.offset - 1;
        else
            *frame->object = '\0';
    }
}

static void describe_trace(Step *step, const Trace *trace)
{
    PRINT(step->text, "%s", trace->deed);
    PRINT(step->kernel, "%s", trace->kernel ? trace->kernel : "");
    describe_place(&step->place, trace->place);
    describe_place(&step->user_place, trace->user_place);
    describe_stack(step->host_code, &trace->host_code);
}

static void describe(Finding *finding, const Launch *launch, const Report *report)
{
    finding->kind = report->kind;
    PRINT(finding->summary, "%s", report->summary);
    PRINT(finding->kernel, "%s",
          launch              ? launch->name
          : report->task_name ? report->task_name
                              : "");
    for (unsigned i = 0; launch && i < COUNT_OF(report->actors) && report->actors[i].site; i++)
        describe_step(&finding->steps[finding->step_count++], launch, report->actors[i],
                      report->deeds[i]);
    describe_memory(finding, report);
    for (unsigned i = 0; i < COUNT_OF(report->traces) && report->traces[i]; i++)
        describe_trace(&finding->steps[finding->step_count++], report->traces[i]);
    if (report->buffer)
        describe_stack(finding->allocated_by, &report->buffer->allocated_by);
}

// Recording

// Equal for one kind at the same places, in either order and in any process.
static uint64_t key_of(const Launch *launch, const Report *report)
{
    uint64_t places = 0;
    for (unsigned i = 0; launch && i < COUNT_OF(report->actors) && report->actors[i].site; i++)
        places += hash_site(launch->name, launch->table, report->actors[i].site);
    for (unsigned i = 0; i < COUNT_OF(report->traces) && report->traces[i]; i++)
        places += report->traces[i]->hash;
    const char *task = launch ? launch->name : report->task_name;
    if (!places)
        places = task ? XXH3_64bits(task, strlen(task)) : hash_stack(&report->buffer->allocated_by);
    return XXH3_64bits_withSeed(&places, sizeof places, report->kind);
}

static void write_at(const void *bytes, size_t size, off_t offset)
{
    if (pwrite(reports.file, bytes, size, offset) != (ssize_t)size)
        complain("cannot record a finding in %s: %s", settings.folder, strerror(errno));
}

static void add_count(Entry *entry, uint64_t count)
{
    entry->count += count;
    write_at(&entry->count, sizeof entry->count, entry->offset);
}

static Entry *record(const Launch *launch, const Report *report)
{
    uint64_t key = key_of(launch, report);
    HOLD(&reports.lock);
    void **slot = map_slot(&reports.arena, &reports.entries, &key, sizeof key);
    if (!*slot) {
        Entry *entry = *slot = ARENA_NEW(&reports.arena, Entry);
        entry->offset = reports.size;
        reports.size += sizeof(Finding);
        describe(memset(&reports.draft, 0, sizeof(Finding)), launch, report);
        reports.draft.key = key;
        write_at(&reports.draft, sizeof(Finding), entry->offset);
    }
    add_count(*slot, 1);
    return *slot;
}

static void **tally_slot(Runner *runner, const Report *report)
{
    uintptr_t key[] = {report->kind, (uintptr_t)report->actors[0].site,
                       (uintptr_t)report->actors[1].site, (uintptr_t)report->traces[0]};
    return map_slot(&runner->arena, &runner->tallies, key, sizeof key);
}

bool was_reported(Runner *runner, const Report *report)
{
    return *tally_slot(runner, report);
}

void report_finding(Runner *runner, const Report *report)
{
    if (!runner) {
        record(NULL, report);
        return;
    }
    void **slot = tally_slot(runner, report);
    Tally *tally = *slot;
    if (tally) {
        tally->count++;
        return;
    }
    runner->launch->has_findings = true;
    tally = *slot = ARENA_NEW(&runner->arena, Tally);
    *tally = (Tally){record(runner->launch, report), 0, runner->all_tallies};
    runner->all_tallies = tally;
}

void reports_add_counts(const Runner *runner)
{
    for (const Tally *tally = runner->all_tallies; tally; tally = tally->next) {
        HOLD(&reports.lock);
        add_count(tally->entry, tally->count);
    }
}
