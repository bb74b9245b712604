// Wraps the driver's calls: to let them use device memory, to follow the order that they give to
// streams, and to warn of work that they refuse.
#include "check/check.h"

#include <fnmatch.h>

DriverTable inner;

static void warn_of_refusal(const char *summary)
{
    report_finding(NULL, &(Report){FINDING_REFUSED, summary,
                                   .traces = {trace_of_host("called", host_stack())}});
}

// Launches, copies and fills. Each is preceded by a task of ours, which has the same place in the
// stream's order.

static void queue_task(CUstream stream, void run(const void *, uint64_t), const void *arguments,
                       size_t size)
{
    NativeTask task = {"heddle check", run, 1, NULL, arguments, size};
    if (inner.launch_native(&task, stream))
        streams_hide_order();
}

static void announce(const void *turn, uint64_t part)
{
    (void)part;
    streams_announce(turn);
}

static CUresult follow_launch(const CUlaunchConfig *config, CUresult result)
{
    if (result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE)
        return result;
    char summary[FINDING_TEXT_BYTES];
    snprintf(summary, sizeof summary,
             "a launch of (%u,%u,%u) blocks of (%u,%u,%u) threads, with %u bytes of dynamic shared "
             "memory, is invalid and never runs",
             config->gridDimX, config->gridDimY, config->gridDimZ, config->blockDimX,
             config->blockDimY, config->blockDimZ, config->sharedMemBytes);
    warn_of_refusal(summary);
    return result;
}

static void precede_launch(CUstream stream)
{
    Turn turn;
    if (streams_queue(stream, &turn))
        queue_task(stream, announce, &turn, sizeof turn);
}

// clang-format off
#define SHAPE unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, \
    unsigned shared, CUstream stream
#define PASS_SHAPE gx, gy, gz, bx, by, bz, shared, stream
// clang-format on

static CUresult launch_kernel(CUfunction function, SHAPE, void **arguments, void **extra)
{
    precede_launch(stream);
    return follow_launch(&(CUlaunchConfig){PASS_SHAPE, NULL, 0},
                         inner.cuLaunchKernel(function, PASS_SHAPE, arguments, extra));
}

static CUresult launch_cooperative(CUfunction function, SHAPE, void **arguments)
{
    precede_launch(stream);
    return follow_launch(&(CUlaunchConfig){PASS_SHAPE, NULL, 0},
                         inner.cuLaunchCooperativeKernel(function, PASS_SHAPE, arguments));
}

// An attribute may record an event.
static CUresult launch_configured(const CUlaunchConfig *config, CUfunction function,
                                  void **arguments, void **extra)
{
    if (!config)
        return inner.cuLaunchKernelEx(config, function, arguments, extra);
    precede_launch(config->hStream);
    CUresult result = inner.cuLaunchKernelEx(config, function, arguments, extra);
    if (config->numAttrs)
        streams_learn_all();
    return follow_launch(config, result);
}

typedef struct Move {
    uint64_t to, from, size; // a fill has no source
    CUstream stream;
    bool is_blocking;
    const Trace *reading, *writing;
    Turn turn;
} Move;

static void check_move(const void *arguments, uint64_t part)
{
    (void)part;
    Move move = *(const Move *)arguments;
    streams_begin_turn(&move.turn);
    if (move.from)
        history_check_range(&move.turn, move.reading, move.from, move.size, false);
    history_check_range(&move.turn, move.writing, move.to, move.size, true);
}

static void precede_move(Move *move)
{
    if (!move->size || !streams_queue(move->stream, &move->turn))
        return;
    HostStack stack = host_stack();
    move->reading = trace_of_host("read by a copy", stack);
    move->writing = trace_of_host(move->from ? "written by a copy" : "written by a fill", stack);
    queue_task(move->stream, check_move, move, sizeof *move);
}

// Whether the host may use the memory as soon as the call returns, and so has waited for it.
static bool is_awaited(uint64_t address, bool is_blocking)
{
    Buffer *buffer = buffer_at(address);
    bool has_waited = !buffer || (is_blocking && is_host_accessible(buffer->kind));
    buffer_release(buffer);
    return has_waited;
}

static CUresult follow_move(const Move *move, CUresult result)
{
    bool waits = is_awaited(move->to, move->is_blocking) ||
                 (move->from && is_awaited(move->from, move->is_blocking));
    if (result == CUDA_SUCCESS && waits)
        streams_learn_stream(move->stream);
    return result;
}

// A row is the call, the bytes in an element, the source, and its first two parameters. Each has a
// twin that ends in Async.
#define MOVES(X)                                                     \
    X(cuMemcpy, 1, (uintptr_t)source, CUdeviceptr, CUdeviceptr)      \
    X(cuMemcpyHtoD, 1, (uintptr_t)source, CUdeviceptr, const void *) \
    X(cuMemcpyDtoH, 1, (uintptr_t)source, void *, CUdeviceptr)       \
    X(cuMemcpyDtoD, 1, (uintptr_t)source, CUdeviceptr, CUdeviceptr)  \
    X(cuMemsetD8, 1, 0, CUdeviceptr, unsigned char)                  \
    X(cuMemsetD16, 2, 0, CUdeviceptr, unsigned short)                \
    X(cuMemsetD32, 4, 0, CUdeviceptr, unsigned)

#define DEFINE_MOVE(name, bytes, from, To, Source)                                          \
    static CUresult move_##name(To to, Source source, size_t count)                         \
    {                                                                                       \
        Move move = {(uintptr_t)to, from, count * (bytes), NULL, .is_blocking = true};      \
        precede_move(&move);                                                                \
        return follow_move(&move, (inner.name)(to, source, count));                         \
    }                                                                                       \
    static CUresult move_##name##Async(To to, Source source, size_t count, CUstream stream) \
    {                                                                                       \
        Move move = {(uintptr_t)to, from, count * (bytes), stream, .is_blocking = false};   \
        precede_move(&move);                                                                \
        return follow_move(&move, inner.name##Async(to, source, count, stream));            \
    }
MOVES(DEFINE_MOVE)

// Events and waits. A row is the call, what it means once it has succeeded, and its parameters.
// clang-format off
#define STREAM (CUstream, stream)
#define EVENT (CUevent, event)
#define ORDERINGS(X) \
    X(cuStreamCreate, streams_watch(), (CUstream *, made), (unsigned, flags)) \
    X(cuStreamCreateWithPriority, streams_watch(), (CUstream *, made), (unsigned, flags), \
      (int, priority)) \
    X(cuStreamSynchronize, streams_learn_stream(stream), STREAM) \
    X(cuStreamQuery, streams_learn_stream(stream), STREAM) \
    X(cuStreamWaitEvent, streams_await(stream, event), STREAM, EVENT, (unsigned, flags)) \
    X(cuEventRecord, streams_record(event, stream), EVENT, STREAM) \
    X(cuEventRecordWithFlags, streams_record(event, stream), EVENT, STREAM, (unsigned, flags)) \
    X(cuEventSynchronize, streams_learn_event(event), EVENT) \
    X(cuEventQuery, streams_learn_event(event), EVENT)
// clang-format on

#define DEFINE_ORDERING(name, meaning, ...)                              \
    static CUresult order_##name(__HEDDLE_PARAMETERS(__VA_ARGS__))       \
    {                                                                    \
        CUresult result = (inner.name)(__HEDDLE_ARGUMENTS(__VA_ARGS__)); \
        if (result == CUDA_SUCCESS)                                      \
            (meaning);                                                   \
        return result;                                                   \
    }
ORDERINGS(DEFINE_ORDERING)

// All calls

// What a call that has no wrapper above does to the order of streams.
typedef enum Order {
    ORDERS_ALL, // perhaps: work that comes later follows all that came before
    ORDERS_NOTHING,
    ORDERS_UNSEEN, // its work may wait for what comes later, or tell the host of its progress
} Order;

typedef struct Habit {
    Order order;
    const char *refusal; // the warning for an invalid value, or NULL
} Habit;

static bool matches(const char *name, const char *pattern)
{
    return !fnmatch(pattern, name, FNM_EXTMATCH);
}

// A call that is not named here can hide a race, but never invent one.
static Order order_of(const char *name)
{
    if (matches(name,
                "cu@(Launch*|GraphLaunch|Stream@(AddCallback|*Value*|BatchMemOp)|Ipc*Event*)"))
        return ORDERS_UNSEEN;
    if (matches(name, "cu@(*Get*|*Create*|*Load*|*Captur*|Func*|Kernel*|Occupancy*|Ctx*Current|"
                      "@(Stream|Event)Destroy|MemAlloc?(Pitch|Host|Managed)|MemHostAlloc)"))
        return ORDERS_NOTHING;
    return ORDERS_ALL;
}

static const char *refusal_of(const char *name)
{
    if (matches(name, "cuMemcpy*"))
        return "a copy has a bad pointer, size or direction, and does nothing";
    if (matches(name, "cuMemset*"))
        return "a fill has a bad pointer or size, and does nothing";
    if (matches(name, "cuMemFree*"))
        return "a free is given no live allocation of its kind, and does nothing";
    return NULL;
}

static DriverTable followed; // `inner`, with the wrappers above

static struct {
#define CU_CALL(name, version, ...) Habit name;
#include <heddle/driver/functions.def>
} habits;

// Inside the driver, a host thread copies, fills and runs kernels.
static int enter(Habit habit)
{
    if (habit.order == ORDERS_UNSEEN)
        streams_hide_order();
    return host_guard_open();
}

static CUresult leave(Habit habit, int rights, CUresult result)
{
    host_guard_restore(rights);
    if (habit.order == ORDERS_ALL)
        streams_learn_all();
    if (habit.refusal && result == CUDA_ERROR_INVALID_VALUE)
        warn_of_refusal(habit.refusal);
    return result;
}

#define CU_CALL(name, version, ...)                                                          \
    static CUresult wrapped_##name(__HEDDLE_PARAMETERS(__VA_ARGS__))                         \
    {                                                                                        \
        int rights = enter(habits.name);                                                     \
        return leave(habits.name, rights, (followed.name)(__HEDDLE_ARGUMENTS(__VA_ARGS__))); \
    }
#include <heddle/driver/functions.def>

// It may lie in the legacy stream, between the work of two others.
static CUresult wrapped_launch_native(const NativeTask *task, CUstream stream)
{
    Habit habit = {.order = ORDERS_ALL};
    int rights = enter(habit);
    return leave(habit, rights, inner.launch_native(task, stream));
}

void wrap_calls(DriverTable *table)
{
    followed = inner = *table;
    followed.cuLaunchKernel = launch_kernel;
    followed.cuLaunchCooperativeKernel = launch_cooperative;
    followed.cuLaunchKernelEx = launch_configured;
#define FOLLOW_MOVE(name, ...) \
    followed.name = move_##name, followed.name##Async = move_##name##Async;
    MOVES(FOLLOW_MOVE)
#define FOLLOW_ORDERING(name, ...) followed.name = order_##name;
    ORDERINGS(FOLLOW_ORDERING)

#define CU_CALL(name, version, ...)                                                       \
    habits.name = (Habit){followed.name == inner.name ? order_of(#name) : ORDERS_NOTHING, \
                          refusal_of(#name)};                                             \
    table->name = inner.name ? wrapped_##name : NULL;
#include <heddle/driver/functions.def>
    table->launch_native = wrapped_launch_native;
}
