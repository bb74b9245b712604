// Turns a program's NVTX calls into records.
#include "prof/prof.h"

#include <heddle/nvtx_listener.h>
#include <iconv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>
#include <wchar.h>

EXPORT __HeddleNvtxListener heddle_nvtx;

typedef struct Range {
    uint64_t start;
    uint64_t id;            // 0 if it was pushed
    uint64_t domain, depth; // of one that was pushed
    pid_t thread;
    LIST_ENTRY(Range) link;
    char name[];
} Range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, Range) open_ranges; // the latest first
static uint64_t last_id;

// Stops at a character that Unicode lacks. NULL when memory runs out.
static char *to_utf8(const wchar_t *wide)
{
    size_t left = wcslen(wide) * sizeof *wide, room = left;
    char *text = calloc(room + 1, 1), *to = text, *from = (char *)wide;
    iconv_t conversion = iconv_open("UTF-8", "WCHAR_T");
    if (conversion != (iconv_t)-1) { // NOLINT(performance-no-int-to-ptr)
        if (text)
            iconv(conversion, &from, &left, &to, &room);
        iconv_close(conversion);
    }
    return text;
}

// The one with this id, or with no id the top of this thread's stack for the domain. May be NULL.
static Range *find_range(uint64_t id, uint64_t domain)
{
    pid_t thread = gettid();
    Range *range;
    LIST_FOREACH (range, &open_ranges, link)
        if (range->id == id && (id || (range->domain == domain && range->thread == thread)))
            break;
    return range;
}

// Returns its depth.
static uint64_t begin_range(const char *name, uint64_t id, uint64_t domain)
{
    const Range *outer = id ? NULL : find_range(0, domain);
    size_t name_size = strlen(name) + 1;
    Range *range = malloc(sizeof *range + name_size);
    if (!range)
        return UINT64_MAX;
    *range = (Range){.start = now(),
                     .id = id,
                     .domain = domain,
                     .depth = outer ? outer->depth + 1 : 0,
                     .thread = gettid()};
    memcpy(range->name, name, name_size);
    LIST_INSERT_HEAD(&open_ranges, range, link);
    return range->depth;
}

// Returns its depth, or -1 for NULL.
static uint64_t end_range(Range *range)
{
    if (!range)
        return UINT64_MAX;
    uint64_t depth = range->depth;
    write_record((Record){.kind = RECORD_RANGE,
                          .place = range->thread,
                          .span = {.start = range->start, .end = now()}},
                 range->name, "");
    LIST_REMOVE(range, link);
    free(range);
    return depth;
}

static uint64_t act(int action, uint64_t subject, const char *name)
{
    unsigned long long stream;
    uint64_t time = now();
    switch (action) {
    case __HEDDLE_NVTX_MARK:
        write_record(
            (Record){.kind = RECORD_MARK, .place = gettid(), .span = {.start = time, .end = time}},
            name, "");
        return 0;
    case __HEDDLE_NVTX_START: begin_range(name, ++last_id, 0); return last_id;
    case __HEDDLE_NVTX_END: return subject ? end_range(find_range(subject, 0)) : 0;
    case __HEDDLE_NVTX_PUSH: return begin_range(name, 0, subject);
    case __HEDDLE_NVTX_POP: return end_range(find_range(0, subject));
    case __HEDDLE_NVTX_KEEP: return (uintptr_t)strdup(name);
    case __HEDDLE_NVTX_NAME_THREAD:
        write_record((Record){.kind = RECORD_THREAD, .place = subject}, name, "");
        return 0;
    case __HEDDLE_NVTX_NAME_STREAM:
        if (inner.cuStreamGetId && !inner.cuStreamGetId((CUstream)subject, &stream))
            write_record((Record){.kind = RECORD_STREAM, .place = stream}, name, "");
        return 0;
    default: return 0;
    }
}

uint64_t heddle_nvtx(int action, uint64_t subject, const char *text, const wchar_t *wide)
{
    char *converted = wide ? to_utf8(wide) : NULL;
    pthread_mutex_lock(&lock);
    uint64_t result = act(action, subject, converted ? converted : text ? text : "");
    pthread_mutex_unlock(&lock);
    free(converted);
    return result;
}

void forget_open_ranges(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    LIST_INIT(&open_ranges);
}

void end_open_ranges(void)
{
    pthread_mutex_lock(&lock);
    for (Range *range = LIST_FIRST(&open_ranges), *next; range; range = next) {
        next = LIST_NEXT(range, link);
        end_range(range);
    }
    pthread_mutex_unlock(&lock);
}
