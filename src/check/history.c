// Finds races between streams. Each word of a buffer remembers one write and one read, and a new
// access must know the turns of those that it conflicts with (see streams.h).
//
// As in race.c, workers share these without a lock, so a lost update can only hide a race.
#include "check/check.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, PAGE_WORDS = 1024 };
enum { MAX_PAGES = 128 << 10 }; // 1 GiB in all; memory that finds no page is not checked

// 0 is none.
typedef union Mark {
    struct {
        uint64_t bytes : WORD_BYTES; // a bit for each
        uint64_t is_atomic : 1;
        uint64_t trace : TRACE_BITS;
        uint64_t track : TRACK_BITS;
        uint64_t time : 32;
    };
    uint64_t bits;
} Mark;

_Static_assert(sizeof(Mark) == sizeof(uint64_t), "a mark is read and written at once");

typedef _Atomic uint64_t *_Atomic MarkPage; // NULL until it is first written

// A buffer has an array of these.
typedef struct History {
    MarkPage reads, writes;
} History;

static atomic_uint page_count;

static uint64_t history_length(const Buffer *buffer)
{
    return (buffer->size / WORD_BYTES + 1) / PAGE_WORDS + 1; // both ends may be partial
}

static History *history_of(Buffer *buffer)
{
    History *history = buffer->history;
    if (history)
        return history;
    History *made = or_die(calloc(history_length(buffer), sizeof *made));
    if (atomic_compare_exchange_strong(&buffer->history, &history, made))
        return made;
    free(made);
    return history;
}

void history_release(Buffer *buffer)
{
    History *history = buffer->history;
    for (uint64_t i = 0; history && i < history_length(buffer); i++) {
        page_count -= (history[i].reads != NULL) + (history[i].writes != NULL);
        free(history[i].reads);
        free(history[i].writes);
    }
    free(history);
}

static _Atomic uint64_t *marks_of(const MarkPage *page)
{
    return atomic_load_explicit(page, memory_order_acquire);
}

static Mark load_mark(const MarkPage *page, unsigned index)
{
    _Atomic uint64_t *marks = marks_of(page);
    return (Mark){.bits = marks ? atomic_load_explicit(&marks[index], memory_order_relaxed) : 0};
}

// How many of `count` marks, from the first on, are equal to `mark`.
static unsigned count_equal(const MarkPage *page, unsigned first, unsigned count, Mark mark)
{
    _Atomic uint64_t *marks = marks_of(page);
    unsigned equal = marks ? 0 : count;
    while (equal < count &&
           atomic_load_explicit(&marks[first + equal], memory_order_relaxed) == mark.bits)
        equal++;
    return equal;
}

static void add_page(MarkPage *page)
{
    _Atomic uint64_t *made = or_die(calloc(PAGE_WORDS, sizeof *made)), *none = NULL;
    if (atomic_compare_exchange_strong(page, &none, made))
        page_count++;
    else
        free(made);
}

// The same site may write a word's bytes one by one.
static void replace_marks(MarkPage *page, unsigned first, unsigned count, Mark old, Mark mark)
{
    if (!marks_of(page) && page_count < MAX_PAGES)
        add_page(page);
    Mark both = mark;
    both.bytes = old.bytes;
    if (both.bits == old.bits)
        mark.bytes |= old.bytes;
    _Atomic uint64_t *marks = mark.bits != old.bits ? marks_of(page) : NULL;
    for (unsigned i = first; marks && i < first + count; i++)
        atomic_store_explicit(&marks[i], mark.bits, memory_order_relaxed);
}

// One launch's site, or one end of a copy, in one buffer.
typedef struct Visitor {
    const Turn *turn;
    History *history;
    uint64_t first_word;
    Mark stamp; // with no bytes
    bool writes;
} Visitor;

static Visitor new_visitor(const Turn *turn, Buffer *buffer, uint32_t trace, bool writes)
{
    return (Visitor){turn,
                     history_of(buffer),
                     buffer->start / WORD_BYTES,
                     {.trace = trace, .track = turn->track, .time = turn->time},
                     writes};
}

static bool is_known(const Visitor *visitor, Mark mark)
{
    return mark.time <= visitor->turn->known.times[mark.track];
}

static bool races_with(const Visitor *visitor, Mark own, Mark other)
{
    return own.bytes & other.bytes && !is_known(visitor, other) &&
           !(own.is_atomic && other.is_atomic);
}

// The traces of the accesses that a visit races with, or 0.
typedef struct Rivals {
    uint32_t reader, writer;
} Rivals;

// Visits these bytes of a word, and of up to `most` - 1 more that have the same past, as neighbours
// mostly do. Returns how many. A read stays until one comes that follows it.
static unsigned visit_words(const Visitor *visitor, uint64_t word, uint64_t most, unsigned bytes,
                            Rivals *rivals)
{
    History *history = &visitor->history[(word - visitor->first_word) / PAGE_WORDS];
    unsigned index = (word - visitor->first_word) % PAGE_WORDS;
    Mark own = visitor->stamp, read = load_mark(&history->reads, index),
         write = load_mark(&history->writes, index);
    own.bytes = bytes;
    unsigned more = min_u64(most, PAGE_WORDS - index) - 1;
    more = count_equal(&history->reads, index + 1, more, read);
    more = count_equal(&history->writes, index + 1, more, write);
    if (races_with(visitor, own, write))
        rivals->writer = write.trace;
    if (visitor->writes && races_with(visitor, own, read))
        rivals->reader = read.trace;
    if (visitor->writes)
        replace_marks(&history->writes, index, 1 + more, write, own);
    else if (is_known(visitor, read))
        replace_marks(&history->reads, index, 1 + more, read, own);
    return 1 + more;
}

// Visits the first bytes of a range that have one past, and returns how many they are.
static uint64_t visit_stretch(const Visitor *visitor, uint64_t start, uint64_t end, Rivals *rivals)
{
    uint64_t skipped = start % WORD_BYTES, size = min_u64(WORD_BYTES - skipped, end - start);
    uint64_t most = size == WORD_BYTES ? (end - start) / WORD_BYTES : 1;
    return size * visit_words(visitor, start / WORD_BYTES, most, low_bits(size) << skipped, rivals);
}

static Report race_in(const Buffer *buffer, uint64_t address)
{
    return (Report){FINDING_RACE, "nothing orders these accesses by different streams",
                    .buffer = buffer, .has_address = true, .address = address};
}

static uint32_t trace_number(const Event *event)
{
    const Launch *launch = event->runner->launch;
    _Atomic uint32_t *number = &launch->trace_numbers[site_number(launch, event->site)];
    if (!*number)
        *number = trace_of_site(launch->name, launch->table, event->site)->number;
    return *number;
}

static void judge_lane(const Event *event, const Buffer *buffer, unsigned lane, Rivals rivals)
{
    if (rivals.writer && event->site->event == CPU_EVENT_STORE && stores_what_is_there(event, lane))
        rivals.writer = 0;
    if (!rivals.reader && !rivals.writer)
        return;
    Report race = race_in(buffer, address_of(event, lane));
    race.actors[0] = actor_of(event, lane);
    race.traces[0] = trace_numbered(rivals.writer ? rivals.writer : rivals.reader);
    report_finding(event->runner, &race);
}

// Lanes from `first` up to `end`, which follow one another in memory and use all of their bytes.
static void check_neighbours(const Event *event, const Visitor *visitor, const Buffer *buffer,
                             unsigned first, unsigned end)
{
    uint64_t start = address_of(event, first), bytes = event->site->bytes;
    for (uint64_t offset = 0, total = (end - first) * bytes, size; offset < total; offset += size) {
        Rivals rivals = {0};
        size = visit_stretch(visitor, start + offset, start + total, &rivals);
        for (uint64_t i = offset / bytes;
             (rivals.reader || rivals.writer) && i * bytes < offset + size; i++)
            judge_lane(event, buffer, first + i, rivals);
    }
}

static void check_lane(const Event *event, const Visitor *visitor, const Buffer *buffer,
                       unsigned lane)
{
    uint64_t address = address_of(event, lane), word = address / WORD_BYTES;
    Rivals rivals = {0};
    for (uint64_t bytes = bytes_that_count(event->site) << address % WORD_BYTES; bytes;
         bytes >>= WORD_BYTES, word++)
        if (bytes & low_bits(WORD_BYTES))
            visit_words(visitor, word, 1, bytes & low_bits(WORD_BYTES), &rivals);
    judge_lane(event, buffer, lane, rivals);
}

void history_check_access(const Event *event, Buffer *buffer, LaneMask lanes)
{
    const CpuSite *site = event->site;
    const uint64_t *addresses = event->operands[0];
    Visitor visitor = new_visitor(&event->runner->launch->turn, buffer, trace_number(event),
                                  site->event != CPU_EVENT_LOAD);
    visitor.stamp.is_atomic = is_strong(site);
    // Lanes that share a word may differ in whether they race.
    bool is_whole = site->bytes >= WORD_BYTES && bytes_that_count(site) == low_bits(site->bytes);
    for (uint64_t rest = site->is_uniform ? lanes & -lanes : lanes; rest;) {
        unsigned first = trailing_zeros(rest), end = first + 1;
        while (is_whole && rest >> end & 1 && addresses[end] == addresses[end - 1] + site->bytes)
            end++;
        if (end - first > 1)
            check_neighbours(event, &visitor, buffer, first, end);
        else
            check_lane(event, &visitor, buffer, first);
        rest &= ~low_bits(end);
    }
}

// Reports the first race in the range.
static void check_range(const Visitor *visitor, const Trace *trace, const Buffer *buffer,
                        uint64_t start, uint64_t end)
{
    bool is_reported = false;
    for (uint64_t address = start, size; address < end; address += size) {
        Rivals rivals = {0};
        size = visit_stretch(visitor, address, end, &rivals);
        if (is_reported || (!rivals.reader && !rivals.writer))
            continue;
        Report race = race_in(buffer, address);
        race.traces[0] = trace;
        race.traces[1] = trace_numbered(rivals.writer ? rivals.writer : rivals.reader);
        report_finding(NULL, &race);
        is_reported = true;
    }
}

void history_check_range(const Turn *turn, const Trace *trace, uint64_t start, uint64_t size,
                         bool writes)
{
    Buffer *buffer = buffer_at(start);
    if (buffer && !buffer->is_freed && buffer_holds(buffer, start, size)) {
        Visitor visitor = new_visitor(turn, buffer, trace->number, writes);
        check_range(&visitor, trace, buffer, start, start + size);
    }
    buffer_release(buffer);
}
