// A stream is its latest task, which the next one follows.
#include "cpu/queue/stream.h"

#include "cpu/kernel/output.h"
#include "cpu/queue/scheduler.h"

// A host that is this many tasks ahead of a stream, or at most twice as many, waits as on a GPU.
enum { MILESTONE_DISTANCE = 2048 };

pthread_mutex_t order_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

static void dispose_stream(void *object)
{
    CUstream stream = object;
    if (stream->is_listed_busy)
        LIST_REMOVE(stream, busy_link);
    if (stream->is_per_thread)
        LIST_REMOVE(stream, thread_link);
    if (stream->capture) {
        HOLD(&order_lock);
        capture_leave(stream);
    }
    task_release(stream->last);
    task_release(stream->milestone);
    edges_release(&stream->frontier);
}

static ObjectType stream_type = {.size = sizeof(struct CUstream_st), .dispose = dispose_stream};

CUstream stream_new(CUcontext context, unsigned flags)
{
    CUstream stream = object_new(&stream_type, context);
    if (stream) {
        stream->id = unique_id();
        stream->flags = flags;
        stream->synchronization = CU_SYNC_POLICY_AUTO;
    }
    return stream;
}

// A thread that takes over the identity of a finished one takes over its stream too, so no stream
// needs to be destroyed when a thread ends.
static CUresult find_thread_stream(CUcontext context, CUstream *found)
{
    static _Thread_local struct {
        uint64_t context_id;
        CUstream stream;
    } latest;
    if (latest.context_id == context->id)
        return ANSWER(found, latest.stream);

    HOLD(&order_lock);
    CUstream stream = LIST_FIRST(&context->thread_streams);
    while (stream && !pthread_equal(stream->thread, pthread_self()))
        stream = LIST_NEXT(stream, thread_link);
    if (!stream) {
        REQUIRE(stream = stream_new(context, CU_STREAM_DEFAULT), OUT_OF_MEMORY);
        stream->is_per_thread = true;
        stream->thread = pthread_self();
        LIST_INSERT_HEAD(&context->thread_streams, stream, thread_link);
    }
    latest.context_id = context->id;
    latest.stream = stream;
    return ANSWER(found, stream);
}

static bool is_created_stream(CUstream stream)
{
    return object_is(stream, &stream_type) && !stream->is_destroyed;
}

CUresult stream_resolve(CUstream *stream)
{
    if (*stream && *stream != CU_STREAM_LEGACY && *stream != CU_STREAM_PER_THREAD) {
        REQUIRE(is_created_stream(*stream), INVALID_HANDLE);
        return (*stream)->object.context->error;
    }
    CUcontext context;
    TRY(context_current(&context));
    if (*stream == CU_STREAM_PER_THREAD)
        return find_thread_stream(context, stream);
    return ANSWER(stream, context->legacy_stream);
}

// Order

// The first stream from here on in the list of busy ones that really is. The others leave the list.
static CUstream skip_idle(CUstream stream)
{
    while (stream && task_is_finished(stream->last)) {
        CUstream idle = stream;
        stream = LIST_NEXT(idle, busy_link);
        LIST_REMOVE(idle, busy_link);
        idle->is_listed_busy = false;
        if (idle->is_destroyed)
            object_delete(idle);
    }
    return stream;
}

static CUstream first_busy(CUcontext context)
{
    return skip_idle(LIST_FIRST(&context->busy_streams));
}

static CUstream next_busy(CUstream stream)
{
    return skip_idle(LIST_NEXT(stream, busy_link));
}

static bool is_blocking(CUstream stream)
{
    return !(stream->flags & CU_STREAM_NON_BLOCKING);
}

// Calls `visit` for each task that new work in the stream follows, until it returns false.
static bool each_predecessor(CUstream stream, bool (*visit)(Task *task, Task *earlier), Task *task)
{
    CUcontext context = stream->object.context;
    if (!visit(task, context->gate))
        return false;
    if (!stream_is_legacy(stream))
        return visit(task, stream->last) &&
               (!is_blocking(stream) || visit(task, context->legacy_stream->last));
    for (CUstream other = first_busy(context); other; other = next_busy(other))
        if (is_blocking(other) && !visit(task, other->last))
            return false;
    return true;
}

bool stream_order(CUstream stream, Task *task)
{
    task->context = stream->object.context;
    task->queue = stream;
    task->stream_id = stream->id;
    return each_predecessor(stream, task_follow, task);
}

static bool is_out_of_the_way(Task *unused, Task *earlier)
{
    (void)unused;
    return task_is_finished(earlier);
}

bool stream_is_idle(CUstream stream)
{
    HOLD(&order_lock);
    return !capture_concerns(stream) && each_predecessor(stream, is_out_of_the_way, NULL);
}

void stream_advance(CUstream stream, Task *submitted)
{
    task_assign(&stream->last, submitted);
    stream->task_count++;
    if (!stream->is_listed_busy)
        LIST_INSERT_HEAD(&stream->object.context->busy_streams, stream, busy_link);
    stream->is_listed_busy = true;
}

void stream_unlock_and_throttle(CUstream stream)
{
    SCOPED_TASK *passed = NULL;
    if (stream->task_count >= MILESTONE_DISTANCE) {
        stream->task_count = 0;
        passed = stream->milestone;
        stream->milestone = task_retain(stream->last);
    }
    pthread_mutex_unlock(&order_lock);
    task_wait(passed);
}

CUresult stream_append(CUstream stream, Task *task)
{
    TRY(capture_forbids_use(stream));
    REQUIRE(stream_order(stream, task), OUT_OF_MEMORY);
    if (!task->priority)
        task->priority = stream->priority;
    task_submit(task);
    stream_advance(stream, task);
    return CUDA_SUCCESS;
}

CUresult stream_submit(CUstream stream, Task *task)
{
    pthread_mutex_lock(&order_lock);
    CUresult status = stream_append(stream, task);
    stream_unlock_and_throttle(stream);
    return status;
}

CUresult stream_enqueue(CUstream stream, const Operation *operation)
{
    SCOPED_TASK *task = NULL;
    CUresult status = operation_task(operation, &task);
    pthread_mutex_lock(&order_lock);
    if (stream->capture) // which checks it again, and is spoilt by a mistake
        status = capture_operation(stream, operation);
    else if (!status)
        status = stream_append(stream, task);
    stream_unlock_and_throttle(stream);
    return status;
}

// Waiting

bool streams_order(CUcontext context, Task *task)
{
    task->context = context;
    for (CUstream stream = first_busy(context); stream; stream = next_busy(stream))
        if (!task_follow(task, stream->last))
            return false;
    return task_follow(task, context->gate);
}

// A task to wait for, and whether its end is the end of all the context's present work.
static Task *find_tail(CUcontext context, bool *is_all)
{
    HOLD(&order_lock);
    CUstream stream = first_busy(context);
    *is_all = true;
    if (!stream)
        return NULL;
    if (!next_busy(stream))
        return task_retain(stream->last);
    Task *marker = task_new_marker();
    if (marker && streams_order(context, marker)) {
        task_submit(marker);
        return marker;
    }
    task_release(marker);
    *is_all = false; // short of memory, we wait for one stream at a time
    return task_retain(stream->last);
}

void streams_wait(CUcontext context)
{
    for (bool is_all = false; !is_all;) {
        SCOPED_TASK *tail = find_tail(context, &is_all);
        task_wait(tail);
    }
}

// The legacy stream is done only when the blocking streams are too.
static CUresult find_stream_tail(CUstream stream, Task **tail)
{
    HOLD(&order_lock);
    TRY(capture_forbids_use(stream));
    bool follows_others = false;
    if (stream_is_legacy(stream))
        for (CUstream other = first_busy(stream->object.context); other; other = next_busy(other))
            follows_others |= other != stream && is_blocking(other);
    if (!follows_others)
        return ANSWER(tail, task_retain(stream->last));
    REQUIRE((*tail = task_new_marker()) && stream_order(stream, *tail), OUT_OF_MEMORY);
    task_submit(*tail);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamSynchronize(CUstream stream)
{
    SCOPED_TASK *tail = NULL;
    CUresult status = stream_resolve(&stream);
    if (status) {
        output_flush(); // what a kernel printed before its fault
        return status;
    }
    CUcontext context = stream->object.context;
    TRY(find_stream_tail(stream, &tail));
    TRY(captures_forbid_unsafe_call());
    task_wait(tail);
    return context_settle(context);
}

CUresult cpu_cuStreamQuery(CUstream stream)
{
    TRY(stream_resolve(&stream));
    pthread_mutex_lock(&order_lock);
    CUresult status = capture_forbids_use(stream);
    bool is_done = stream_is_legacy(stream) ? each_predecessor(stream, is_out_of_the_way, NULL)
                                            : task_is_finished(stream->last);
    pthread_mutex_unlock(&order_lock);
    TRY(status);
    REQUIRE(is_done, NOT_READY);
    return context_settle(stream->object.context);
}

// Making and describing streams

CUresult cpu_cuStreamCreateWithPriority(CUstream *created, unsigned flags, int priority)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(created && flags <= CU_STREAM_NON_BLOCKING, INVALID_VALUE);
    REQUIRE(*created = stream_new(context, flags), OUT_OF_MEMORY);
    (*created)->priority = clamp_priority(priority);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamCreate(CUstream *created, unsigned flags)
{
    return cpu_cuStreamCreateWithPriority(created, flags, LEAST_PRIORITY);
}

// A stream with work in it lasts until that is done.
CUresult cpu_cuStreamDestroy(CUstream stream)
{
    HOLD(&order_lock);
    REQUIRE(is_created_stream(stream), INVALID_HANDLE);
    CUcontext context = stream->object.context;
    if (stream->capture)
        capture_leave(stream);
    stream->is_destroyed = true;
    if (!stream->is_listed_busy)
        object_delete(stream);
    for (CUstream busy = first_busy(context); busy;)
        busy = next_busy(busy);
    return context->error;
}

CUresult cpu_cuStreamGetPriority(CUstream stream, int *priority)
{
    TRY(stream_resolve(&stream));
    return ANSWER(priority, stream->priority);
}

CUresult cpu_cuStreamGetFlags(CUstream stream, unsigned *flags)
{
    TRY(stream_resolve(&stream));
    return ANSWER(flags, stream->flags);
}

CUresult cpu_cuStreamGetId(CUstream stream, unsigned long long *id)
{
    TRY(stream_resolve(&stream));
    return ANSWER(id, stream->id);
}

CUresult cpu_cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    TRY(stream_resolve(&stream));
    return ANSWER(context, stream->object.context);
}

CUresult cpu_cuStreamGetDevice(CUstream stream, CUdevice *device)
{
    TRY(stream_resolve(&stream));
    return ANSWER(device, stream->object.context->device);
}

CUresult cpu_cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute,
                                  CUstreamAttrValue *value)
{
    TRY(stream_resolve(&stream));
    REQUIRE(value, INVALID_VALUE);
    switch (attribute) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
        value->accessPolicyWindow = stream->access_window;
        break;
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
        value->syncPolicy = stream->synchronization;
        break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY: value->priority = stream->priority; break;
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN: *value = (CUstreamAttrValue){0}; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

// All but the priority are hints.
CUresult cpu_cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                                  const CUstreamAttrValue *value)
{
    TRY(stream_resolve(&stream));
    REQUIRE(value, INVALID_VALUE);
    HOLD(&order_lock);
    switch (attribute) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
        stream->access_window = value->accessPolicyWindow;
        break;
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
        stream->synchronization = value->syncPolicy;
        break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY: stream->priority = clamp_priority(value->priority); break;
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN: break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamCopyAttributes(CUstream to, CUstream from)
{
    TRY(stream_resolve(&to));
    TRY(stream_resolve(&from));
    HOLD(&order_lock);
    to->access_window = from->access_window;
    to->synchronization = from->synchronization;
    to->priority = atomic_load(&from->priority);
    return CUDA_SUCCESS;
}
