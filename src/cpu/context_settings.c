// What a program may set and ask in a context: flags, limits, hints, and access to peers.
#include "cpu/context.h"

bool are_context_flags(unsigned flags)
{
    return !(flags & ~CU_CTX_FLAGS_MASK) && __builtin_popcount(flags & CU_CTX_SCHED_MASK) <= 1;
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
    REQUIRE(peer, INVALID_CONTEXT);
    TRY(context_resolve_even_if_failed(&peer));
    return ANSWER(bit, 1u << peer->device);
}

CUresult cpu_cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    CUcontext context;
    uint32_t bit;
    REQUIRE(flags == 0, INVALID_VALUE);
    TRY(find_peer(&context, peer, &bit));
    REQUIRE(peer->device != context->device, PEER_ACCESS_UNSUPPORTED);
    HOLD(&context->locks.state);
    REQUIRE(!(context->peers & bit), PEER_ACCESS_ALREADY_ENABLED);
    context->peers |= bit;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxDisablePeerAccess(CUcontext peer)
{
    CUcontext context;
    uint32_t bit;
    TRY(find_peer(&context, peer, &bit));
    HOLD(&context->locks.state);
    REQUIRE(context->peers & bit, PEER_ACCESS_NOT_ENABLED);
    context->peers &= ~bit;
    return CUDA_SUCCESS;
}
