// The calls that Clang makes for OpenMP, written on those that GCC makes. heddle-cc links this into
// each object as private bitcode. The object then needs only the library that `g++ -fopenmp` links,
// and shares one team of threads with the program's other files.
//
// A construct that is missing here fails at link time, naming its __kmpc_ function.
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_level(void);
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);
void GOMP_barrier(void);
bool GOMP_single_start(void);
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);
void GOMP_atomic_start(void);
void GOMP_atomic_end(void);
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);
typedef bool LoopStart(long begin, long end, long step, long schedule, long chunk, long *first,
                       long *past, uintptr_t *reductions, void **memory);
LoopStart GOMP_loop_start, GOMP_loop_ordered_start;
bool GOMP_loop_runtime_next(long *first, long *past);
bool GOMP_loop_ordered_runtime_next(long *first, long *past);
void GOMP_loop_end_nowait(void);
void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool deferred, unsigned flags, void **depends, int priority,
               void *detach);
void GOMP_taskwait(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

// Every call starts with a source location and a thread's number, which only Clang's library reads.
#define CALLER void *location __attribute__((unused)), int32_t thread __attribute__((unused))
#define UNUSED __attribute__((unused))

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "heddle: OpenMP: %s\n", reason);
    abort();
}

// Parallel regions.

enum { MAX_CAPTURES = 256 };

#define TIMES_4(item, i) item(i), item((i) + 1), item((i) + 2), item((i) + 3)
#define TIMES_16(item, i) \
    TIMES_4(item, i), TIMES_4(item, (i) + 4), TIMES_4(item, (i) + 8), TIMES_4(item, (i) + 12)
#define TIMES_64(item, i) \
    TIMES_16(item, i), TIMES_16(item, (i) + 16), TIMES_16(item, (i) + 32), TIMES_16(item, (i) + 48)
#define EACH_CAPTURE(item) \
    TIMES_64(item, 0), TIMES_64(item, 64), TIMES_64(item, 128), TIMES_64(item, 192)
#define PARAMETER(i) void *
#define ARGUMENT(i) region->captures[i]

// The body takes a word for each variable that it captures, and the ABI lets it ignore the rest.
typedef void RegionBody(int32_t *thread, int32_t *bound_thread, EACH_CAPTURE(PARAMETER));

typedef struct Region {
    RegionBody *body;
    void *captures[MAX_CAPTURES];
} Region;

// The clauses of the region that this thread is about to start.
static _Thread_local unsigned next_threads, next_binding;

static void run_region(void *data)
{
    const Region *region = data;
    int32_t thread = 0;
    region->body(&thread, &thread, EACH_CAPTURE(ARGUMENT));
}

void __kmpc_fork_call(UNUSED void *location, int32_t count, RegionBody *body, ...)
{
    if (count > MAX_CAPTURES)
        give_up("a parallel region uses more than 256 outer variables");
    Region region = {.body = body};
    va_list captures;
    va_start(captures, body);
    for (int32_t i = 0; i < count; i++)
        region.captures[i] = va_arg(captures, void *);
    va_end(captures);
    unsigned threads = next_threads, binding = next_binding;
    next_threads = next_binding = 0;
    GOMP_parallel(run_region, &region, threads, binding);
}

int32_t __kmpc_global_thread_num(UNUSED void *location)
{
    return 0;
}
void __kmpc_push_num_threads(CALLER, int32_t threads)
{
    next_threads = threads;
}
void __kmpc_push_proc_bind(CALLER, int32_t binding)
{
    next_binding = binding;
}

// Around a region whose `if` clause is false. Clang calls the body itself, in a team of one.
void __kmpc_serialized_parallel(CALLER)
{
    next_threads = next_binding = 0;
    GOMP_parallel_start(NULL, NULL, 1);
}

void __kmpc_end_serialized_parallel(CALLER)
{
    GOMP_parallel_end();
}

// Synchronisation.

void __kmpc_barrier(CALLER)
{
    GOMP_barrier();
}
void __kmpc_flush(UNUSED void *location)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
int32_t __kmpc_master(CALLER)
{
    return omp_get_thread_num() == 0;
}
void __kmpc_end_master(CALLER) {}
int32_t __kmpc_masked(CALLER, int32_t chosen)
{
    return omp_get_thread_num() == chosen;
}
void __kmpc_end_masked(CALLER) {}
int32_t __kmpc_single(CALLER)
{
    return GOMP_single_start();
}
void __kmpc_end_single(CALLER) {}
void __kmpc_critical(CALLER, void **lock)
{
    GOMP_critical_name_start(lock);
}
void __kmpc_end_critical(CALLER, void **lock)
{
    GOMP_critical_name_end(lock);
}
void __kmpc_ordered(CALLER)
{
    GOMP_ordered_start();
}
void __kmpc_end_ordered(CALLER)
{
    GOMP_ordered_end();
}

#define REDUCTION                                                                        \
    UNUSED int32_t count, UNUSED size_t size, UNUSED void *values, UNUSED void *combine, \
        UNUSED void *lock

// The answer 1 tells the caller to add its share to the total itself.
int32_t __kmpc_reduce_nowait(CALLER, REDUCTION)
{
    GOMP_atomic_start();
    return 1;
}

int32_t __kmpc_reduce(CALLER, REDUCTION)
{
    GOMP_atomic_start();
    return 1;
}

void __kmpc_end_reduce_nowait(CALLER, UNUSED void *lock)
{
    GOMP_atomic_end();
}

void __kmpc_end_reduce(CALLER, UNUSED void *lock)
{
    GOMP_atomic_end();
    GOMP_barrier();
}

// Loops. Clang has already made each one count from 0 to `last`, in steps of 1.

// Clang's numbers for the schedules. An ordered one is 32 higher, and high bits hold modifiers.
enum { STATIC_CHUNKED = 33, STATIC, DYNAMIC, GUIDED, RUNTIME, ORDERED = 32, SCHEDULE_MASK = 0xff };
enum { GCC_RUNTIME, GCC_STATIC, GCC_DYNAMIC, GCC_GUIDED };

typedef struct Share {
    uint64_t first, last, stride;
    bool ends_loop;
} Share;

static Share static_share(int32_t schedule, uint64_t last, uint64_t chunk)
{
    uint64_t member = omp_get_thread_num(), team = omp_get_num_threads(), count = last + 1;
    if ((schedule & SCHEDULE_MASK) != STATIC) {
        chunk = chunk < count ? chunk : count;
        return (Share){member * chunk, (member + 1) * chunk - 1, team * chunk,
                       last / chunk % team == member};
    }
    uint64_t each = count / team, extra = count % team;
    uint64_t first = member * each + (member < extra ? member : extra);
    uint64_t size = each + (member < extra);
    return (Share){first, first + size - 1, count, size && first + size == count};
}

typedef struct Dispatch {
    long last;
    long first, past; // of the chunk that came with the start of the loop
    bool is_ordered, has_started, has_chunk;
} Dispatch;

enum { MAX_LEVELS = 16 };
static _Thread_local Dispatch dispatches[MAX_LEVELS];

static Dispatch *current_dispatch(void)
{
    int level = omp_get_level();
    if (level >= MAX_LEVELS)
        give_up("parallel regions are nested 16 deep");
    return &dispatches[level];
}

static void start_loop(int32_t schedule, long last, long chunk)
{
    schedule &= SCHEDULE_MASK;
    bool is_ordered = schedule >= STATIC_CHUNKED + ORDERED;
    schedule -= is_ordered ? ORDERED : 0;
    long kind = schedule == RUNTIME  ? GCC_RUNTIME
                : schedule == GUIDED ? GCC_GUIDED
                : schedule <= STATIC ? GCC_STATIC
                                     : GCC_DYNAMIC;
    Dispatch *loop = current_dispatch();
    *loop = (Dispatch){.is_ordered = is_ordered, .last = last};
    loop->has_chunk = (is_ordered ? GOMP_loop_ordered_start : GOMP_loop_start)(
        0, last + 1, 1, kind, schedule == STATIC ? 0 : chunk, &loop->first, &loop->past, NULL,
        NULL);
}

static bool next_chunk(Share *share)
{
    Dispatch *loop = current_dispatch();
    if (loop->has_started)
        loop->has_chunk = (loop->is_ordered ? GOMP_loop_ordered_runtime_next
                                            : GOMP_loop_runtime_next)(&loop->first, &loop->past);
    loop->has_started = true;
    *share = (Share){loop->first, loop->past - 1, 1, loop->past > loop->last};
    if (!loop->has_chunk)
        GOMP_loop_end_nowait();
    return loop->has_chunk;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define LOOP_FUNCTIONS(suffix, Index, Step)                                                      \
    static void give_##suffix(Share share, int32_t *ends_loop, Index *first, Index *last,        \
                              Step *stride)                                                      \
    {                                                                                            \
        *ends_loop = share.ends_loop;                                                            \
        *first = share.first;                                                                    \
        *last = share.last;                                                                      \
        *stride = share.stride;                                                                  \
    }                                                                                            \
    void __kmpc_for_static_init_##suffix(CALLER, int32_t schedule, int32_t *ends_loop,           \
                                         Index *first, Index *last, Step *stride,                \
                                         UNUSED Step step, Step chunk)                           \
    {                                                                                            \
        give_##suffix(static_share(schedule, *last, chunk > 0 ? chunk : 1), ends_loop, first,    \
                      last, stride);                                                             \
    }                                                                                            \
    void __kmpc_dispatch_init_##suffix(CALLER, int32_t schedule, UNUSED Index first, Index last, \
                                       UNUSED Step step, Step chunk)                             \
    {                                                                                            \
        start_loop(schedule, last, chunk > 0 ? chunk : 1);                                       \
    }                                                                                            \
    int32_t __kmpc_dispatch_next_##suffix(CALLER, int32_t *ends_loop, Index *first, Index *last, \
                                          Step *stride)                                          \
    {                                                                                            \
        Share share;                                                                             \
        if (!next_chunk(&share))                                                                 \
            return 0;                                                                            \
        give_##suffix(share, ends_loop, first, last, stride);                                    \
        return 1;                                                                                \
    }                                                                                            \
    void __kmpc_dispatch_fini_##suffix(CALLER) {}
// NOLINTEND(bugprone-macro-parentheses)

LOOP_FUNCTIONS(4, int32_t, int32_t)
LOOP_FUNCTIONS(4u, uint32_t, int32_t)
LOOP_FUNCTIONS(8, int64_t, int64_t)
LOOP_FUNCTIONS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(CALLER) {}
void __kmpc_dispatch_deinit(CALLER) {}

// Tasks.

typedef struct Task Task;
typedef int32_t TaskBody(int32_t thread, Task *task);

// Clang's record, which its private variables follow.
struct Task {
    void *shared;
    TaskBody *body;
    int32_t part;
    TaskBody *destructors;
};

// Lies before each Task.
typedef struct TaskState {
    _Alignas(64) bool has_destructors;
    bool is_running, has_next_part;
} TaskState;

static TaskState *state_of(Task *task)
{
    return (TaskState *)task - 1;
}

Task *__kmpc_omp_task_alloc(CALLER, int32_t flags, size_t size, size_t shared_size, TaskBody *body)
{
    enum { HAS_DESTRUCTORS = 8 };
    size_t units = 1 + (size + sizeof(TaskState) - 1) / sizeof(TaskState);
    TaskState *state =
        aligned_alloc(sizeof *state, (units + 1 + shared_size / sizeof *state) * sizeof *state);
    if (!state)
        give_up("out of memory for a task");
    *state = (TaskState){.has_destructors = flags & HAS_DESTRUCTORS};
    Task *task = (Task *)(state + 1);
    *task = (Task){.shared = state + units, .body = body};
    return task;
}

// An untied task comes in parts, and each submits the task again.
static void finish_task(Task *task)
{
    TaskState *state = state_of(task);
    while (state->has_next_part) {
        state->has_next_part = false;
        task->body(0, task);
    }
    if (state->has_destructors)
        task->destructors(0, task);
    free(state);
}

static void run_task(void *data)
{
    Task *task = *(Task **)data;
    state_of(task)->is_running = state_of(task)->has_next_part = true;
    finish_task(task);
}

static void submit(Task *task, bool deferred)
{
    GOMP_task(run_task, &task, NULL, sizeof task, _Alignof(Task *), deferred, 0, NULL, 0, NULL);
}

int32_t __kmpc_omp_task(CALLER, Task *task)
{
    if (state_of(task)->is_running)
        state_of(task)->has_next_part = true;
    else
        submit(task, true);
    return 0;
}

#define DEPENDENCES \
    UNUSED int32_t count, UNUSED void *list, UNUSED int32_t other_count, UNUSED void *other_list

// Running each such task at once satisfies any dependences among them.
int32_t __kmpc_omp_task_with_deps(CALLER, Task *task, DEPENDENCES)
{
    submit(task, false);
    return 0;
}

void __kmpc_omp_taskwait_deps_51(CALLER, DEPENDENCES, UNUSED int32_t no_wait) {}
void __kmpc_omp_task_begin_if0(CALLER, Task *task)
{
    state_of(task)->is_running = true;
}
void __kmpc_omp_task_complete_if0(CALLER, Task *task)
{
    finish_task(task);
}
void __kmpc_taskgroup(CALLER)
{
    GOMP_taskgroup_start();
}
void __kmpc_end_taskgroup(CALLER)
{
    GOMP_taskgroup_end();
}

int32_t __kmpc_omp_taskwait(CALLER)
{
    GOMP_taskwait();
    return 0;
}

int32_t __kmpc_omp_taskyield(CALLER, UNUSED int32_t is_last)
{
    return 0;
}
