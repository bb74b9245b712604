// From an operation to its task; and the simplest operations, which call the host's functions.
#include "cpu/queue/operation.h"

#include "cpu/queue/native.h"
#include "cpu/queue/stream.h"
#include "cpu/tool_tasks.h"

typedef struct HostTask {
    Task task;
    CUhostFn function;         // is skipped after a fault
    CUstreamCallback callback; // is told of it
    CUstream stream;           // as the caller named it
    void *data;
} HostTask;

static void run_host_task(Task *task, Seat *no_seat)
{
    (void)no_seat;
    HostTask *call = (HostTask *)task;
    CUresult status = context_settle(task->context);
    if (call->callback)
        call->callback(call->stream, status, call->data);
    else if (status == CUDA_SUCCESS)
        call->function(call->data);
}

static CUresult new_host_task(HostTask contents, Task **task)
{
    REQUIRE(contents.function || contents.callback, INVALID_VALUE);
    REQUIRE(*task = task_new(TASK_BLOCKING, run_host_task, sizeof contents), OUT_OF_MEMORY);
    contents.task = **task;
    *(HostTask *)*task = contents;
    return CUDA_SUCCESS;
}

CUresult operation_task(const Operation *operation, Task **task)
{
    const CUgraphNodeParams *params = &operation->params;
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return kernel_task(operation, task);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
    case CU_GRAPH_NODE_TYPE_MEMSET: return copy_or_fill_task(operation, task);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return values_task(operation, task);
    case CU_GRAPH_NODE_TYPE_HOST:
        if (as_native(params))
            return native_task(operation, task);
        return new_host_task((HostTask){.function = params->host.fn, .data = params->host.userData},
                             task);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        *task = lifetime_task((void *)params->alloc.dptr, true);
        break;
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        *task = lifetime_task((void *)params->free.dptr, false);
        break;
    default: *task = task_new_marker();
    }
    return *task ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    TRY(stream_resolve(&stream));
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_HOST, .host = {function, data}};
    return stream_enqueue(stream, &(Operation){.params = params});
}

CUresult cpu_cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data,
                                 unsigned flags)
{
    SCOPED_TASK *task = NULL;
    HostTask contents = {.callback = callback, .stream = stream, .data = data};
    TRY(stream_resolve(&stream));
    REQUIRE(flags == 0, INVALID_VALUE);
    TRY(new_host_task(contents, &task));
    return stream_submit(stream, task);
}
