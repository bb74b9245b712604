// An event is the marker that was last recorded for it. One that processes share is two counters
// in shared memory: of the records made, and of those that their streams have reached.
#include "cpu/memory/ipc.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"
#include "cpu/queue/values.h"

typedef struct SharedCounters {
    _Atomic uint64_t recorded, reached;
} SharedCounters;

static SharedCounters *counters_of(CUevent event)
{
    return (SharedCounters *)event->shared.start;
}

static void dispose_event(void *object)
{
    CUevent event = object;
    if (counters_of(event)) {
        context_wait(event->object.context); // queued work may use the counters
        region_unmap(&event->shared);
    }
    task_release(event->marker);
    edges_release(&event->frontier);
}

static ObjectType event_type = {.size = sizeof(struct CUevent_st), .dispose = dispose_event};

bool is_event(CUevent event)
{
    return object_is(event, &event_type);
}

static CUresult check_event(CUevent event)
{
    REQUIRE(is_event(event), INVALID_HANDLE);
    return event->object.context->error;
}

static CUstreamBatchMemOpParams latest_record_is_reached(CUevent event)
{
    SharedCounters *counters = counters_of(event);
    return value_step(CU_STREAM_MEM_OP_WAIT_VALUE_64, (CUdeviceptr)&counters->reached,
                      counters->recorded, CU_STREAM_WAIT_VALUE_GEQ);
}

typedef struct ReachTask {
    Task task;
    SharedCounters *counters;
    uint64_t record;
} ReachTask;

// Records in different streams may be reached out of order.
static void reach_record(Task *task, Seat *seat)
{
    (void)seat;
    ReachTask *reach = (ReachTask *)task;
    uint64_t reached = reach->counters->reached;
    while (reached < reach->record &&
           !atomic_compare_exchange_weak(&reach->counters->reached, &reached, reach->record))
        continue;
}

CUresult event_record_task(CUevent event, Task **task)
{
    REQUIRE(is_event(event), INVALID_HANDLE);
    *task = counters_of(event) ? task_new(TASK_COMPUTE, reach_record, sizeof(ReachTask))
                               : task_new_marker();
    return *task ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

void event_commit_record(CUevent event, Task *task)
{
    if (task->function == reach_record) {
        ((ReachTask *)task)->counters = counters_of(event);
        ((ReachTask *)task)->record = ++counters_of(event)->recorded;
    }
    task_assign(&event->marker, task);
    event->capture_id = 0;
}

CUresult event_wait_task(CUevent event, Task **task)
{
    REQUIRE(is_event(event), INVALID_HANDLE);
    if (counters_of(event)) {
        CUstreamBatchMemOpParams step = latest_record_is_reached(event);
        return unchecked_values_task(&step, 1, task);
    }
    REQUIRE((*task = task_new_marker()) && task_follow(*task, event->marker), OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cpu_cuEventCreate(CUevent *event, unsigned flags)
{
    CUcontext context;
    unsigned known = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
    TRY(context_current(&context));
    REQUIRE(event && !(flags & ~known), INVALID_VALUE);
    REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING, INVALID_VALUE);
    REQUIRE(*event = object_new(&event_type, context), OUT_OF_MEMORY);
    (*event)->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cpu_cuEventDestroy(CUevent event)
{
    REQUIRE(is_event(event), INVALID_HANDLE);
    CUcontext context = event->object.context;
    object_delete(event);
    return context->error;
}

// Recording and waiting in streams

static CUresult capture_as_node(CUstream stream, CUgraphNodeType type, CUevent event)
{
    REQUIRE(stream->capture, ILLEGAL_STATE);
    return capture_operation(stream, &(Operation){.params = {.type = type, .eventWait = {event}}});
}

static CUresult record(CUevent event, CUstream stream, unsigned flags)
{
    SCOPED_TASK *task = NULL;
    if (flags == CU_EVENT_RECORD_EXTERNAL)
        return capture_as_node(stream, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event);
    if (stream->capture)
        return capture_record(stream, event);
    TRY(capture_forbids_use(stream));
    TRY(event_record_task(event, &task));
    REQUIRE(stream_order(stream, task), OUT_OF_MEMORY);
    event_commit_record(event, task);
    task_submit(task);
    stream_advance(stream, task);
    return CUDA_SUCCESS;
}

CUresult cpu_cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
{
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    REQUIRE(event->object.context == stream->object.context, INVALID_HANDLE);
    REQUIRE(flags <= CU_EVENT_RECORD_EXTERNAL, INVALID_VALUE);
    pthread_mutex_lock(&order_lock);
    CUresult status = record(event, stream, flags);
    stream_unlock_and_throttle(stream);
    return status;
}

CUresult cpu_cuEventRecord(CUevent event, CUstream stream)
{
    return cpu_cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cpu_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    SCOPED_TASK *task = NULL;
    TRY(check_event(event));
    TRY(stream_resolve(&stream));
    REQUIRE(flags <= CU_EVENT_WAIT_EXTERNAL, INVALID_VALUE);
    HOLD(&order_lock);
    if (flags == CU_EVENT_WAIT_EXTERNAL)
        return capture_as_node(stream, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event);
    if (stream->capture || event->capture_id)
        return capture_wait(stream, event);
    TRY(event_wait_task(event, &task));
    return stream_append(stream, task);
}

CUresult cpu_cuCtxRecordEvent(CUcontext context, CUevent event)
{
    SCOPED_TASK *task = NULL;
    TRY(context_resolve(&context));
    TRY(captures_forbid_wait(context));
    REQUIRE(is_event(event) && event->object.context == context, INVALID_HANDLE);
    HOLD(&order_lock);
    TRY(event_record_task(event, &task));
    REQUIRE(streams_order(context, task), OUT_OF_MEMORY);
    event_commit_record(event, task);
    task_submit(task);
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxWaitEvent(CUcontext context, CUevent event)
{
    SCOPED_TASK *task = NULL;
    TRY(context_resolve(&context));
    TRY(captures_forbid_wait(context));
    HOLD(&order_lock);
    TRY(event_wait_task(event, &task));
    TRY(capture_forbids_query(event));
    task->context = context;
    REQUIRE(task_follow(task, context->gate), OUT_OF_MEMORY);
    task_submit(task);
    task_assign(&context->gate, task);
    return CUDA_SUCCESS;
}

// Waiting on the host

static CUresult find_marker(CUevent event, Task **marker)
{
    TRY(check_event(event));
    HOLD(&order_lock);
    TRY(capture_forbids_query(event));
    return ANSWER(marker, task_retain(event->marker));
}

CUresult cpu_cuEventQuery(CUevent event)
{
    SCOPED_TASK *marker = NULL;
    TRY(find_marker(event, &marker));
    TRY(captures_forbid_unsafe_call());
    REQUIRE(task_is_finished(marker), NOT_READY);
    if (counters_of(event)) {
        CUstreamBatchMemOpParams step = latest_record_is_reached(event);
        REQUIRE(value_has_arrived(&step), NOT_READY);
    }
    return context_settle(event->object.context);
}

CUresult cpu_cuEventSynchronize(CUevent event)
{
    SCOPED_TASK *marker = NULL;
    TRY(find_marker(event, &marker));
    TRY(captures_forbid_unsafe_call());
    CUcontext context = event->object.context;
    if (counters_of(event)) {
        CUstreamBatchMemOpParams step = latest_record_is_reached(event);
        value_wait(&step, context);
    }
    task_wait(marker);
    return context_settle(context);
}

CUresult cpu_cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    SCOPED_TASK *first = NULL;
    SCOPED_TASK *second = NULL;
    REQUIRE(milliseconds, INVALID_VALUE);
    TRY(find_marker(start, &first));
    TRY(find_marker(end, &second));
    REQUIRE(first && second && start->object.context == end->object.context, INVALID_HANDLE);
    REQUIRE(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING), INVALID_HANDLE);
    REQUIRE(task_is_finished(first) && task_is_finished(second), NOT_READY);
    return ANSWER(milliseconds, (int64_t)(second->finish_time - first->finish_time) * 1e-6);
}

// Sharing

CUresult cpu_cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    TRY(check_event(event));
    REQUIRE(handle && event->flags & CU_EVENT_INTERPROCESS, INVALID_VALUE);
    if (!counters_of(event)) {
        TRY(cpu_cuEventSynchronize(event)); // the counters start with no record outstanding
        Region region;
        REQUIRE(region_map(&region, sizeof(SharedCounters), false), OUT_OF_MEMORY);
        if (!region_share(&region)) {
            CUresult error = system_error(CUDA_ERROR_MAP_FAILED);
            region_unmap(&region);
            return error;
        }
        event->shared = region;
    }
    REQUIRE(event->shared.file >= 0, INVALID_VALUE); // it came from another process
    ipc_describe(handle->reserved, &event->shared, event->shared.start, sizeof(SharedCounters));
    return CUDA_SUCCESS;
}

CUresult cpu_cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    Region region;
    TRY(ipc_open(handle.reserved, &region));
    CUresult status = cpu_cuEventCreate(event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    if (status)
        region_unmap(&region);
    else
        (*event)->shared = region;
    return status;
}
