// Reads the records, and adds them up.
#include "prof/command/profile.h"

#include "base/demangle.h"
#include "base/file.h"
#include "base/map.h"

#include <jansson.h>
#include <stdlib.h>

#define ORDER_BY(a, b) \
    if ((a) != (b))    \
    return (a) < (b) ? -1 : 1

const char *const kind_names[] = {"kernel", "library", "graph", "copy", "fill", "range", "mark"};

typedef struct Reader {
    Arena *arena;
    Profile profile;
    Map names[2];            // as they are shown, by what was recorded: others', and kernels'
    Map totals[RECORD_MARK]; // by kind and name: the index plus one
} Reader;

// Text in another encoding keeps its ASCII.
static const char *as_utf8(Arena *arena, const char *text)
{
    json_t *valid = json_string(text);
    json_decref(valid);
    char *copy = valid ? NULL : arena_printf(arena, "%s", text);
    for (char *c = copy; c && *c; c++)
        *c = *c & 0x80 ? '?' : *c;
    return copy ? copy : text;
}

// Millions of records may share a few names.
static const char *shown(Reader *reader, const char *text, bool names_kernel)
{
    Arena *arena = reader->arena;
    void **slot = map_slot(arena, &reader->names[names_kernel], text, strlen(text));
    if (!*slot)
        *slot = (void *)as_utf8(arena, names_kernel ? demangle(arena, text) : text);
    return *slot;
}

static Total *total_of(Reader *reader, RecordKind kind, const char *name)
{
    Profile *profile = &reader->profile;
    void **slot = map_slot(reader->arena, &reader->totals[kind], name, strlen(name));
    if (!*slot) {
        VEC_PUSH(reader->arena, &profile->totals, (Total){.kind = kind, .name = name});
        *slot = (void *)(uintptr_t)profile->totals.count;
    }
    return &profile->totals.items[(uintptr_t)*slot - 1];
}

static void add_span(Reader *reader, Entry entry)
{
    VEC_PUSH(reader->arena, &reader->profile.spans, entry);
    if (entry.record.kind == RECORD_MARK)
        return;
    Total *total = total_of(reader, entry.record.kind, entry.name);
    uint64_t length = entry.record.span.end - entry.record.span.start;
    total->shortest = total->calls++ ? min_u64(total->shortest, length) : length;
    total->longest = max_u64(total->longest, length);
    total->time += length;
    total->bytes += entry.record.span.bytes;
}

static void add_line(Reader *reader, Entry entry)
{
    Total *kernel = total_of(reader, RECORD_KERNEL, entry.name);
    reader->profile.has_counts = true;
    counts_add(&kernel->counts, &entry.record.counts);
    VEC_EACH (line, &kernel->lines) // of another process
        if (line->record.place == entry.record.place && text_equal(line->path, entry.path)) {
            counts_add(&line->record.counts, &entry.record.counts);
            return;
        }
    VEC_PUSH(reader->arena, &kernel->lines, entry);
}

static void add_record(Reader *reader, Record record, const char *name, const char *path)
{
    bool names_kernel = record.kind == RECORD_KERNEL || record.kind == RECORD_LINE;
    Entry entry = {record, shown(reader, name, names_kernel), shown(reader, path, false), path};
    if (record.kind <= RECORD_MARK)
        add_span(reader, entry);
    else if (record.kind == RECORD_LINE)
        add_line(reader, entry);
    else if (record.kind == RECORD_DEVICE)
        reader->profile.device = entry.name;
    else
        VEC_PUSH(reader->arena, &reader->profile.names, entry);
}

// Of two that start together, the longer holds the other.
static int compare_spans(const void *left, const void *right)
{
    const Record *a = &((const Entry *)left)->record, *b = &((const Entry *)right)->record;
    ORDER_BY(a->process, b->process);
    ORDER_BY(is_of_stream(a->kind), is_of_stream(b->kind));
    ORDER_BY(a->place, b->place);
    ORDER_BY(a->span.start, b->span.start);
    ORDER_BY(b->span.end, a->span.end);
    return 0;
}

static int compare_totals(const void *left, const void *right)
{
    const Total *a = left, *b = right;
    ORDER_BY(a->kind == RECORD_RANGE, b->kind == RECORD_RANGE);
    ORDER_BY(b->time, a->time);
    return strcmp(a->name, b->name);
}

static int compare_lines(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    ORDER_BY(strcmp(a->path, b->path), 0);
    ORDER_BY(a->record.place, b->record.place);
    return 0;
}

#define SORT(vec, compare) \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

Profile read_profile(Arena *arena, const char *path, Words command)
{
    Reader reader = {.arena = arena, .profile.command = as_utf8(arena, shell_join(arena, command))};
    Bytes left = {0};
    file_try_read(arena, path, &left); // there is none if no process loaded the library
    for (Record record; left.size >= sizeof record;) {
        memcpy(&record, left.data, sizeof record);
        size_t size = sizeof record + record.name_size + record.file_size;
        if (size > left.size) // the disk was full, which the library has said
            break;
        const char *name = left.data + sizeof record;
        add_record(&reader, record, name, name + record.name_size);
        left = (Bytes){left.data + size, left.size - size};
    }
    Profile *profile = &reader.profile;
    SORT(&profile->spans, compare_spans);
    SORT(&profile->totals, compare_totals);
    VEC_EACH (total, &profile->totals)
        SORT(&total->lines, compare_lines);
    return *profile;
}
