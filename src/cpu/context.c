// The life of contexts, and each thread's stack of them.
#include "cpu/context.h"

#include "cpu/kernel/output.h"
#include "cpu/memory/memory.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"

enum { MAX_STACKED_CONTEXTS = 256 };

static const size_t default_limits[] = {
    [CU_LIMIT_STACK_SIZE] = 1024,
    [CU_LIMIT_PRINTF_FIFO_SIZE] = 8650752,
    [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20,
    [CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH] = 2,
    [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048,
    [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64,
    [CU_LIMIT_PERSISTING_L2_CACHE_SIZE] = 0,
};

static ObjectType context_type = {.size = sizeof(struct CUctx_st),
                                  .lasting_size = sizeof(ContextLocks)};

// Their handles last for ever.
static struct CUctx_st primaries[HOST_MAX_DEVICES];

static _Thread_local struct {
    CUcontext items[MAX_STACKED_CONTEXTS];
    unsigned count;
    unsigned call_depth; // calls nest where one runs a function of the program's
    CUcontext kept;      // by the call in progress
} stack;

static CUcontext top_of_stack(void)
{
    return stack.count ? stack.items[stack.count - 1] : NULL;
}

// Keeping a context open

static void make_locks(ContextLocks *locks)
{
    // By default a stream of readers would keep a writer waiting for ever.
    if (!locks->are_made)
        *locks = (ContextLocks){true, PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                                PTHREAD_MUTEX_INITIALIZER};
}

void contexts_init(void)
{
    for (unsigned device = 0; device < host.device_count; device++) {
        CUcontext primary = &primaries[device];
        primary->object.type = &context_type;
        primary->device = device;
        primary->is_primary = true;
        make_locks(&primary->locks);
    }
}

bool context_try_keep(CUcontext context)
{
    return pthread_rwlock_tryrdlock(&context->locks.in_use) == 0;
}

void context_let_go(CUcontext context)
{
    pthread_rwlock_unlock(&context->locks.in_use);
}

static void let_go_of_current(void)
{
    if (stack.kept)
        context_let_go(stack.kept);
    stack.kept = NULL;
}

void context_begin_call(void)
{
    if (stack.call_depth++ == 0 && (stack.kept = top_of_stack()))
        pthread_rwlock_rdlock(&stack.kept->locks.in_use);
}

void context_end_call(void)
{
    if (--stack.call_depth == 0)
        let_go_of_current();
}

// Opening and closing

static CUresult open_context(CUcontext context)
{
    REQUIRE(context->legacy_stream = stream_new(context, CU_STREAM_DEFAULT), OUT_OF_MEMORY);
    _Static_assert(COUNT_OF(context->limits) == COUNT_OF(default_limits), "each has a default");
    for (size_t i = 0; i < COUNT_OF(default_limits); i++)
        context->limits[i] = default_limits[i];
    context->heap = (Heap){.lock = PTHREAD_MUTEX_INITIALIZER};
    context->cache_config = CU_FUNC_CACHE_PREFER_NONE;
    context->peers = 0;
    context->error = CUDA_SUCCESS;
    context->id = unique_id();
    return CUDA_SUCCESS;
}

static void close_context(CUcontext context)
{
    if (!context->id)
        return;
    context_wait(context);
    objects_delete_all(context);
    memory_free_all(context);
    heap_release(&context->heap);
    task_clear(&context->gate);
    context->id = 0;
}

// Calls a function that may close the context, while no other thread's call is using it.
static CUresult when_unused(CUcontext context, CUresult (*function)(CUcontext))
{
    let_go_of_current();
    // The work in progress may need calls that other threads have yet to make.
    pthread_rwlock_rdlock(&context->locks.in_use);
    streams_wait(context);
    context_let_go(context);

    pthread_rwlock_wrlock(&context->locks.in_use);
    pthread_mutex_lock(&context->locks.state);
    CUresult status = function(context);
    pthread_mutex_unlock(&context->locks.state);
    context_let_go(context);
    return status;
}

static CUresult reset(CUcontext primary)
{
    close_context(primary);
    primary->flags = 0;
    return CUDA_SUCCESS;
}

static CUresult destroy(CUcontext context)
{
    REQUIRE(object_is(context, &context_type), INVALID_CONTEXT);
    close_context(context);
    context->references = 0;
    stack.count -= top_of_stack() == context;
    object_delete(context);
    return CUDA_SUCCESS;
}

static CUresult drop_reference(CUcontext context)
{
    REQUIRE(context->references, INVALID_CONTEXT);
    if (--context->references)
        return CUDA_SUCCESS;
    if (!context->is_primary)
        return destroy(context);
    close_context(context);
    return CUDA_SUCCESS;
}

static CUresult release(CUcontext context)
{
    pthread_mutex_lock(&context->locks.state);
    bool may_be_last = context->references <= 1;
    context->references -= !may_be_last;
    pthread_mutex_unlock(&context->locks.state);
    return may_be_last ? when_unused(context, drop_reference) : CUDA_SUCCESS;
}

// Using a context

static CUresult check_open(CUcontext context)
{
    REQUIRE(context, INVALID_CONTEXT);
    REQUIRE(object_is(context, &context_type), CONTEXT_IS_DESTROYED);
    if (context->id)
        return CUDA_SUCCESS;
    // A primary context that was reset while others held it starts afresh.
    HOLD(&context->locks.state);
    REQUIRE(context->references, CONTEXT_IS_DESTROYED);
    return context->id ? CUDA_SUCCESS : open_context(context);
}

CUresult context_resolve_even_if_failed(CUcontext *context)
{
    if (!*context)
        *context = top_of_stack();
    return check_open(*context);
}

CUresult context_resolve(CUcontext *context)
{
    TRY(context_resolve_even_if_failed(context));
    return (*context)->error;
}

CUresult context_current(CUcontext *context)
{
    *context = NULL;
    return context_resolve(context);
}

CUresult context_settle(CUcontext context)
{
    output_flush();
    return context->error;
}

CUresult context_wait(CUcontext context)
{
    streams_wait(context);
    return context_settle(context);
}

bool context_fail(CUcontext context, CUresult error)
{
    CUresult none = CUDA_SUCCESS;
    bool is_first = atomic_compare_exchange_strong(&context->error, &none, error);
    tasks_stop(context);
    return is_first;
}

// Primary contexts

CUresult cpu_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(context, INVALID_VALUE);
    CUcontext primary = &primaries[device];
    HOLD(&primary->locks.state);
    if (!primary->id)
        TRY(open_context(primary));
    primary->references++;
    return ANSWER(context, primary);
}

CUresult cpu_cuDevicePrimaryCtxRelease(CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    return release(&primaries[device]);
}

CUresult cpu_cuDevicePrimaryCtxReset(CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    return when_unused(&primaries[device], reset);
}

CUresult cpu_cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(are_context_flags(flags), INVALID_VALUE);
    primaries[device].flags = flags;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    HOLD(&primaries[device].locks.state);
    TRY(ANSWER(flags, primaries[device].flags));
    return ANSWER(active, primaries[device].id != 0);
}

// Other contexts

CUresult cpu_cuCtxCreate(CUcontext *context, CUctxCreateParams *params, unsigned flags,
                         CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(context && are_context_flags(flags), INVALID_VALUE);
    REQUIRE(!params || !params->numExecAffinityParams, UNSUPPORTED_EXEC_AFFINITY);
    if (params && params->cigParams)
        return refuse_feature("graphics interoperation");
    CUcontext created = object_new(&context_type, NULL);
    REQUIRE(created, OUT_OF_MEMORY);
    make_locks(&created->locks);
    created->device = device;
    created->flags = flags;
    created->references = 1;
    if (open_context(created) || cpu_cuCtxPushCurrent(created)) {
        close_context(created);
        object_delete(created);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return ANSWER(context, created);
}

CUresult cpu_cuCtxDestroy(CUcontext context)
{
    REQUIRE(context, INVALID_VALUE);
    REQUIRE(object_is(context, &context_type) && !context->is_primary, INVALID_CONTEXT);
    return when_unused(context, destroy);
}

CUresult cpu_cuCtxAttach(CUcontext *context, unsigned flags)
{
    REQUIRE(context && flags == 0, INVALID_VALUE);
    TRY(context_current(context));
    HOLD(&(*context)->locks.state);
    (*context)->references++;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxDetach(CUcontext context)
{
    REQUIRE(object_is(context, &context_type) && context == top_of_stack(), INVALID_CONTEXT);
    return release(context);
}

// The thread's stack

CUresult cpu_cuCtxPushCurrent(CUcontext context)
{
    REQUIRE(context, INVALID_VALUE);
    REQUIRE(object_is(context, &context_type), INVALID_CONTEXT);
    REQUIRE(stack.count < MAX_STACKED_CONTEXTS, OUT_OF_MEMORY);
    stack.items[stack.count++] = context;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxPopCurrent(CUcontext *context)
{
    ANSWER_IF_ASKED(context, top_of_stack());
    REQUIRE(stack.count, INVALID_CONTEXT);
    stack.count--;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSetCurrent(CUcontext context)
{
    REQUIRE(!context || object_is(context, &context_type), INVALID_CONTEXT);
    stack.count -= stack.count > 0;
    return context ? cpu_cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetCurrent(CUcontext *context)
{
    return ANSWER(context, top_of_stack());
}

// Questions

CUresult cpu_cuCtxGetDevice(CUdevice *device)
{
    REQUIRE(top_of_stack(), INVALID_CONTEXT);
    REQUIRE(object_is(top_of_stack(), &context_type), CONTEXT_IS_DESTROYED);
    return ANSWER(device, top_of_stack()->device);
}

CUresult cpu_cuCtxGetId(CUcontext context, unsigned long long *id)
{
    TRY(context_resolve(&context));
    return ANSWER(id, context->id);
}

CUresult cpu_cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
    TRY(context_resolve_even_if_failed(&context));
    return ANSWER(version, 3020); // when sizes and addresses took their present width
}

CUresult cpu_cuCtxSynchronize(void)
{
    CUcontext context = NULL;
    TRY(context_resolve_even_if_failed(&context));
    TRY(captures_forbid_wait(context));
    return context_wait(context);
}
