// Runs a library's own functions on the workers, in a stream's order.
#include "cpu/queue/native.h"

#include "cpu/kernel/kernel.h"
#include "cpu/queue/stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct Copy {
    NativeTask description;
    _Alignas(16) char arguments[];
} Copy;

// A Copy follows it.
typedef struct RunningNative {
    _Alignas(Copy) Task task;
    Visit visit;
} RunningNative;

static Copy *copy_in(Task *task)
{
    return (Copy *)((RunningNative *)task + 1);
}

static NativeTask *copy_to(Copy *copy, const NativeTask *description)
{
    copy->description = *description;
    copy->description.arguments =
        memcpy(copy->arguments, description->arguments, description->argument_size);
    return &copy->description;
}

NativeTask *native_copy(const NativeTask *description)
{
    Copy *copy = malloc(sizeof *copy + description->argument_size);
    return copy ? copy_to(copy, description) : NULL;
}

void native_run_whole(void *description)
{
    const NativeTask *native = description;
    for (uint64_t part = 0; part < native->part_count; part++)
        native->run(native->arguments, part);
}

static void run_parts(void *task)
{
    const NativeTask *native = &copy_in(task)->description;
    for (uint64_t first, count; (count = task_claim(task, &first));)
        for (uint64_t part = first; part < first + count; part++)
            native->run(native->arguments, part);
}

static void tell_tool(void *task)
{
    cpu_tool.begin_native(&copy_in(task)->description);
}

static atomic_bool is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

static void watch_for_exit(void)
{
    atexit(note_exit);
}

// At exit, a library such as OpenBLAS unmaps its memory under the tasks that are still running.
static void run_guarded(Task *task, void (*function)(void *))
{
    Fault fault = run_as_kernel(task->context, function, task);
    if (!is_exiting)
        report_fault(copy_in(task)->description.name, fault);
}

// The tool may follow the task's pointers, and so may fault as the task would.
static void begin_native(Task *task)
{
    run_guarded(task, tell_tool);
}

static void run_native(Task *task, Seat *seat)
{
    (void)seat;
    if (cpu_tool.begin_native)
        visit_enter(&((RunningNative *)task)->visit, begin_native, task);
    run_guarded(task, run_parts);
}

CUresult native_task(const Operation *operation, Task **made)
{
    const NativeTask *description = as_native(&operation->params);
    size_t size = sizeof(RunningNative) + sizeof(Copy) + description->argument_size;
    Task *task = task_new(TASK_COMPUTE, run_native, size);
    REQUIRE(*made = task, OUT_OF_MEMORY);
    copy_to(copy_in(task), description);
    ((RunningNative *)task)->visit = NEW_VISIT;
    task->item_count = description->part_count;
    task->priority = operation->priority;
    return CUDA_SUCCESS;
}

CUresult cpu_launch_native(const NativeTask *task, CUstream stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    TRY(stream_resolve(&stream));
    REQUIRE(task && task->name && task->run && task->part_count && task->arguments, INVALID_VALUE);
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_HOST,
                                .host = {native_run_whole, (void *)task}};
    return stream_enqueue(stream, &(Operation){.params = params, .priority = stream->priority});
}
