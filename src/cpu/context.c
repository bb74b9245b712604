// The life of contexts, each thread's stack of them, and their settings.
#include "cpu/context.h"

#include "cpu/memory.h"
#include "cpu/output.h"
#include "cpu/scheduler.h"
#include "cpu/stream.h"

#include <string.h>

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

static ObjectType context_type = {.size = sizeof(struct CUctx_st)};

// Guards the opening and closing of contexts. A primary context's handle lasts for ever.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct CUctx_st primaries[HOST_MAX_DEVICES];

static _Thread_local struct {
    CUcontext items[MAX_STACKED_CONTEXTS];
    unsigned count;
} stack;

static CUcontext top_of_stack(void)
{
    return stack.count ? stack.items[stack.count - 1] : NULL;
}

static CUresult open_context(CUcontext context)
{
    REQUIRE(context->legacy_stream = stream_new(context, CU_STREAM_DEFAULT), OUT_OF_MEMORY);
    _Static_assert(sizeof context->limits == sizeof default_limits, "each limit has a default");
    memcpy(context->limits, default_limits, sizeof default_limits);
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

static CUresult check_open(CUcontext context)
{
    REQUIRE(context, INVALID_CONTEXT);
    REQUIRE(object_is(context, &context_type), CONTEXT_IS_DESTROYED);
    if (context->id)
        return CUDA_SUCCESS;
    // A primary context that was reset while others held it starts afresh.
    HOLD(&lock);
    REQUIRE(context->references, CONTEXT_IS_DESTROYED);
    return context->id ? CUDA_SUCCESS : open_context(context);
}

// For the calls that still work after a fault.
static CUresult resolve_even_if_failed(CUcontext *context)
{
    if (!*context)
        *context = top_of_stack();
    return check_open(*context);
}

CUresult context_resolve(CUcontext *context)
{
    TRY(resolve_even_if_failed(context));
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

static bool are_context_flags(unsigned flags)
{
    return !(flags & ~CU_CTX_FLAGS_MASK) && __builtin_popcount(flags & CU_CTX_SCHED_MASK) <= 1;
}

// Primary contexts

CUresult cpu_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(context, INVALID_VALUE);
    HOLD(&lock);
    CUcontext primary = &primaries[device];
    if (!primary->is_primary) {
        primary->object.type = &context_type;
        primary->device = device;
        primary->is_primary = true;
    }
    if (!primary->id)
        TRY(open_context(primary));
    primary->references++;
    return ANSWER(context, primary);
}

CUresult cpu_cuDevicePrimaryCtxRelease(CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    HOLD(&lock);
    REQUIRE(primaries[device].references, INVALID_CONTEXT);
    if (--primaries[device].references == 0)
        close_context(&primaries[device]);
    return CUDA_SUCCESS;
}

CUresult cpu_cuDevicePrimaryCtxReset(CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    HOLD(&lock);
    close_context(&primaries[device]);
    primaries[device].flags = 0;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(are_context_flags(flags), INVALID_VALUE);
    HOLD(&lock);
    primaries[device].flags = flags;
    return CUDA_SUCCESS;
}

CUresult cpu_cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    HOLD(&lock);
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
    close_context(context);
    stack.count -= top_of_stack() == context;
    object_delete(context);
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxAttach(CUcontext *context, unsigned flags)
{
    REQUIRE(context && flags == 0, INVALID_VALUE);
    TRY(context_current(context));
    HOLD(&lock);
    (*context)->references++;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxDetach(CUcontext context)
{
    REQUIRE(object_is(context, &context_type) && context == top_of_stack(), INVALID_CONTEXT);
    if (context->is_primary)
        return cpu_cuDevicePrimaryCtxRelease(context->device);
    pthread_mutex_lock(&lock);
    bool was_last = --context->references == 0;
    pthread_mutex_unlock(&lock);
    return was_last ? cpu_cuCtxDestroy(context) : CUDA_SUCCESS;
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

// Questions and settings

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
    TRY(resolve_even_if_failed(&context));
    return ANSWER(version, 3020); // when sizes and addresses took their present width
}

CUresult cpu_cuCtxGetFlags(unsigned *flags)
{
    CUcontext context;
    TRY(context_current(&context));
    return ANSWER(flags, context->flags);
}

CUresult cpu_cuCtxSetFlags(unsigned flags)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(are_context_flags(flags), INVALID_VALUE);
    context->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSynchronize(void)
{
    CUcontext context = NULL;
    TRY(resolve_even_if_failed(&context));
    TRY(captures_forbid_wait(context));
    return context_wait(context);
}

CUresult cpu_cuCtxGetLimit(size_t *value, CUlimit limit)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(limit < CU_LIMIT_MAX, INVALID_VALUE);
    REQUIRE(limit < COUNT_OF(context->limits), UNSUPPORTED_LIMIT);
    return ANSWER(value, context->limits[limit]);
}

CUresult cpu_cuCtxSetLimit(CUlimit limit, size_t value)
{
    CUcontext context;
    size_t old_value;
    TRY(cpu_cuCtxGetLimit(&old_value, limit));
    TRY(context_current(&context));
    if (limit == CU_LIMIT_STACK_SIZE) {
        REQUIRE(value <= MAX_LOCAL_BYTES, INVALID_VALUE);
        value = align_up(value, 16);
    } else if (limit == CU_LIMIT_MALLOC_HEAP_SIZE && value != old_value) {
        TRY(context_wait(context));
        REQUIRE(!heap_is_in_use(&context->heap), INVALID_VALUE);
    }
    context->limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetCacheConfig(CUfunc_cache *config)
{
    CUcontext context;
    TRY(context_current(&context));
    return ANSWER(config, context->cache_config);
}

CUresult cpu_cuCtxSetCacheConfig(CUfunc_cache config)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(config <= CU_FUNC_CACHE_PREFER_EQUAL, INVALID_VALUE);
    context->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetSharedMemConfig(CUsharedconfig *config)
{
    CUcontext context;
    TRY(context_current(&context));
    return ANSWER(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

// A hint: the width of a bank has been fixed since compute capability 5.0.
CUresult cpu_cuCtxSetSharedMemConfig(CUsharedconfig config)
{
    CUcontext context;
    REQUIRE(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, INVALID_VALUE);
    return context_current(&context);
}

CUresult cpu_cuCtxResetPersistingL2Cache(void)
{
    CUcontext context;
    return context_current(&context);
}

CUresult cpu_cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    CUcontext context;
    ANSWER_IF_ASKED(least, LEAST_PRIORITY);
    ANSWER_IF_ASKED(greatest, GREATEST_PRIORITY);
    return context_current(&context);
}

// Every device can reach all memory. We keep the setting only to answer as CUDA does.
static CUresult find_peer(CUcontext *context, CUcontext peer, uint32_t *bit)
{
    TRY(context_current(context));
    TRY(check_open(peer));

    return ANSWER(bit, 1u << peer->device);
}

CUresult cpu_cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    CUcontext context;
    uint32_t bit;
    REQUIRE(flags == 0, INVALID_VALUE);
    TRY(find_peer(&context, peer, &bit));
    REQUIRE(peer->device != context->device, PEER_ACCESS_UNSUPPORTED);
    HOLD(&lock);
    REQUIRE(!(context->peers & bit), PEER_ACCESS_ALREADY_ENABLED);
    context->peers |= bit;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxDisablePeerAccess(CUcontext peer)
{
    CUcontext context;
    uint32_t bit;
    TRY(find_peer(&context, peer, &bit));
    HOLD(&lock);
    REQUIRE(context->peers & bit, PEER_ACCESS_NOT_ENABLED);
    context->peers &= ~bit;
    return CUDA_SUCCESS;
}
