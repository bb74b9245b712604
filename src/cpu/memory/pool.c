// A pool keeps what was freed, with a marker of the place in its stream. The same stream may reuse
// a block at once, and any other when the marker has passed. So a host that runs far ahead of the
// device needs no more memory than one that waits.
#include "cpu/memory/pool.h"

#include "cpu/graph/graph.h"
#include "cpu/memory/ipc.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"
#include "cpu/tool_tasks.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SEARCH = 64 }; // of the latest freed blocks

typedef struct Block {
    Storage storage;
    size_t size;
    Task *freed; // NULL if it was freed at once
    uint64_t stream_id;
    LIST_ENTRY(Block) link;
} Block;

struct CUmemPoolHandle_st {
    Object object;
    CUmemPoolProps properties;
    bool is_default, is_imported, is_destroyed;
    int file;          // -1 until it is exported
    uint64_t identity; // of its file, here or in the process that exported it
    int may_reuse[3];
    uint64_t release_threshold;
    CUmemAccess_flags access[HOST_MAX_DEVICES];
    Gauge used, reserved;
    LIST_HEAD(, Block) blocks; // the latest first
    LIST_ENTRY(CUmemPoolHandle_st) link;
};

static ObjectType pool_type = {.size = sizeof(struct CUmemPoolHandle_st)};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, CUmemPoolHandle_st) pools;

// For the host and then each device; for pinned and then managed memory.
static struct Choice {
    CUmemoryPool by_default, current;
} choices[HOST_MAX_DEVICES + 1][2];

static bool is_pool(CUmemoryPool pool)
{
    return object_is(pool, &pool_type) && !pool->is_destroyed;
}

static CUresult check_place(CUmemLocation location, CUmemAllocationType type)
{
    bool is_managed = type == CU_MEM_ALLOCATION_TYPE_MANAGED;
    REQUIRE(type == CU_MEM_ALLOCATION_TYPE_PINNED || is_managed, INVALID_VALUE);
    REQUIRE(is_device_location(location) || is_host_location(location) ||
                (is_managed && location.type == CU_MEM_LOCATION_TYPE_NONE),
            INVALID_VALUE);
    return CUDA_SUCCESS;
}

// This and the next few need the lock.
static CUresult new_pool(CUmemoryPool *made, const CUmemPoolProps *properties)
{
    CUmemoryPool pool = object_new(&pool_type, NULL);
    REQUIRE(pool, OUT_OF_MEMORY);
    pool->properties = *properties;
    pool->file = -1;
    for (size_t i = 0; i < COUNT_OF(pool->may_reuse); i++)
        pool->may_reuse[i] = true;
    if (is_device_location(properties->location))
        pool->access[properties->location.id] = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    LIST_INSERT_HEAD(&pools, pool, link);
    return ANSWER(made, pool);
}

static CUresult find_choice(struct Choice **found, const CUmemLocation *location,
                            CUmemAllocationType type)
{
    REQUIRE(location, INVALID_VALUE);
    TRY(check_place(*location, type));
    struct Choice *choice = &choices[is_device_location(*location) ? location->id + 1 : 0]
                                    [type == CU_MEM_ALLOCATION_TYPE_MANAGED];
    if (!choice->by_default) {
        TRY(new_pool(&choice->by_default,
                     &(CUmemPoolProps){.allocType = type, .location = *location}));
        choice->by_default->is_default = true;
    }
    if (!choice->current)
        choice->current = choice->by_default;
    return ANSWER(found, choice);
}

// A destroyed pool lasts until its last block is gone.
static void trim(CUmemoryPool pool, uint64_t keep)
{
    for (Block *block = LIST_FIRST(&pool->blocks), *next;
         block && (pool->reserved.current > keep || cpu_tool.isolates_memory); block = next) {
        next = LIST_NEXT(block, link);
        if (!task_is_finished(block->freed) || (block->size && pool->reserved.current <= keep))
            continue;
        pool->reserved.current -= block->size;
        storage_free(block->storage);
        task_release(block->freed);
        LIST_REMOVE(block, link);
        free(block);
    }
    if (pool->is_destroyed && !pool->reserved.current && LIST_EMPTY(&pool->blocks)) {
        if (pool->file >= 0)
            close(pool->file);
        LIST_REMOVE(pool, link);
        object_delete(pool);
    }
}

static void trim_all(bool keeps_nothing)
{
    for (CUmemoryPool pool = LIST_FIRST(&pools), next; pool; pool = next) {
        next = LIST_NEXT(pool, link);
        trim(pool, keeps_nothing ? 0 : pool->release_threshold);
    }
}

static Storage reuse(CUmemoryPool pool, size_t size, CUstream stream)
{
    Block *block = LIST_FIRST(&pool->blocks);
    for (unsigned seen = 0; block && seen < MAX_SEARCH; seen++, block = LIST_NEXT(block, link)) {
        if (block->size != size ||
            !(block->stream_id == stream->id || task_is_finished(block->freed)))
            continue;
        // A tool wants new addresses. The block then no longer counts, and waits for a trim.
        if (cpu_tool.isolates_memory) {
            pool->reserved.current -= size;
            block->size = 0;
            break;
        }
        Storage storage = block->storage;
        task_release(block->freed);
        LIST_REMOVE(block, link);
        free(block);
        return storage;
    }
    return (Storage){0};
}

// One of a few sizes to each doubling, so that blocks often fit again.
static size_t block_size(size_t size)
{
    return size > host.memory_size
               ? size
               : align_up(size, max_u64(STORAGE_ALIGNMENT,
                                        UINT64_C(1) << 63 >> __builtin_clzll(size) >> 3));
}

void pools_trim(void)
{
    HOLD(&lock);
    trim_all(false);
}

static Task *trim_and_find_unreached_free(void)
{
    HOLD(&lock);
    trim_all(true);
    CUmemoryPool pool;
    LIST_FOREACH (pool, &pools, link)
        if (!LIST_EMPTY(&pool->blocks))
            return task_retain(LIST_FIRST(&pool->blocks)->freed);
    return NULL;
}

bool pools_make_room(size_t bytes)
{
    if (bytes > host.memory_size)
        return false;
    for (Task *freed; (freed = trim_and_find_unreached_free()); task_release(freed))
        task_wait(freed);
    return true;
}

// Allocating and freeing

static CUresult try_allocate(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool) && !pool->is_imported, INVALID_VALUE);
    size_t size = block_size(bytes), limit = pool->properties.maxSize;
    Storage storage = reuse(pool, size, stream);
    if (storage.start) {
        pool->reserved.current -= size;
    } else {
        trim(pool, pool->release_threshold);
        REQUIRE(!limit || bytes <= limit - min_u64(limit, pool->used.current), OUT_OF_MEMORY);
        REQUIRE(storage_allocate(&storage, size), OUT_OF_MEMORY);
    }
    Allocation allocation = {.size = bytes,
                             .kind = MEMORY_POOLED,
                             .owner = pool,
                             .device = stream->object.context->device,
                             .storage = storage};
    if (is_device_location(pool->properties.location))
        allocation.device = pool->properties.location.id;
    TRY(memory_allocate(&allocation));
    gauge_add(&pool->used, bytes);
    gauge_add(&pool->reserved, size);
    return ANSWER(address, (CUdeviceptr)allocation.start);
}

static CUresult capture_allocation(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                   CUstream stream)
{
    HOLD(&order_lock);
    REQUIRE(stream->capture, ILLEGAL_STATE);
    TRY(capture_operation(stream, &(Operation){.params = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
                                                          .alloc = {.poolProps = pool->properties,
                                                                    .bytesize = bytes}}}));
    return ANSWER(address, stream->frontier.nodes[0]->operation.params.alloc.dptr);
}

CUresult cpu_cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                     CUstream stream)
{
    TRY(stream_resolve(&stream));
    REQUIRE(address && is_pool(pool), INVALID_VALUE);
    if (!bytes)
        return ANSWER(address, 0);
    if (stream_is_captured(stream))
        return capture_allocation(address, bytes, pool, stream);
    CUresult status = try_allocate(address, bytes, pool, stream);
    if (status != CUDA_ERROR_OUT_OF_MEMORY || !pools_make_room(bytes))
        return status;
    return try_allocate(address, bytes, pool, stream);
}

CUresult cpu_cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream)
{
    CUmemoryPool pool;
    TRY(stream_resolve(&stream));
    TRY(cpu_cuDeviceGetMemPool(&pool, stream->object.context->device));
    return cpu_cuMemAllocFromPoolAsync(address, bytes, pool, stream);
}

// With no `block` to keep it in, the memory is given back. Nothing may still use it then.
static CUresult return_to_pool(const char *start, Block *block)
{
    Allocation allocation;
    if (!memory_forget(start, MEMORY_POOLED, &allocation)) {
        free(block);
        return CUDA_ERROR_INVALID_VALUE;
    }
    HOLD(&lock);
    CUmemoryPool pool = allocation.owner;
    size_t size = block_size(allocation.size);
    pool->used.current -= allocation.size;
    if (block) {
        block->storage = allocation.storage;
        block->size = size;
        task_retain(block->freed);
        LIST_INSERT_HEAD(&pool->blocks, block, link);
    } else {
        pool->reserved.current -= size;
        storage_free(allocation.storage);
    }
    if (!block || !block->freed || pool->is_destroyed)
        trim(pool, pool->release_threshold);
    return CUDA_SUCCESS;
}

static CUresult mark_free(const char *start, CUstream stream, Task **marker)
{
    REQUIRE(*marker = lifetime_task(start, false), OUT_OF_MEMORY);
    return stream_submit(stream, *marker);
}

CUresult pool_free(const Allocation *allocation, CUstream stream)
{
    SCOPED_TASK *marker = NULL;
    CUresult status = stream ? mark_free(allocation->start, stream, &marker) : CUDA_SUCCESS;
    if (status == CUDA_ERROR_OUT_OF_MEMORY) {
        streams_wait(stream->object.context);
        return pool_free(allocation, NULL);
    }
    TRY(status);
    if (!stream)
        TELL_TOOL(free, allocation->start);
    if (allocation->kind == MEMORY_GRAPH)
        return graph_memory_free(allocation, stream);
    Block *block = malloc(sizeof *block);
    if (block)
        *block = (Block){.freed = marker, .stream_id = stream ? stream->id : 0};
    else
        task_wait(marker);
    return return_to_pool(allocation->start, block);
}

CUresult release_in_order(CUstream stream, CUhostFn release, void *data)
{
    CUresult status = cpu_cuLaunchHostFunc(stream, release, data);
    if (status != CUDA_ERROR_OUT_OF_MEMORY)
        return status;
    streams_wait(stream->object.context);
    release(data);
    return CUDA_SUCCESS;
}

static void free_device_memory(void *start)
{
    memory_free(start, MEMORY_DEVICE);
}

CUresult cpu_cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    Allocation allocation;
    TRY(stream_resolve(&stream));
    if (!address)
        return CUDA_SUCCESS;
    if (stream_is_captured(stream))
        return stream_enqueue(stream, &(Operation){.params = {.type = CU_GRAPH_NODE_TYPE_MEM_FREE,
                                                              .free = {address}}});
    REQUIRE(memory_find((void *)address, &allocation), INVALID_VALUE);
    REQUIRE(allocation.start == (char *)address, INVALID_VALUE);
    switch (allocation.kind) {
    case MEMORY_POOLED:
    case MEMORY_GRAPH: return pool_free(&allocation, stream);
    case MEMORY_DEVICE: return release_in_order(stream, free_device_memory, allocation.start);
    case MEMORY_IMPORTED: return cpu_cuIpcCloseMemHandle(address);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

// Pools

CUresult cpu_cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    REQUIRE(pool && properties, INVALID_VALUE);
    TRY(check_place(properties->location, properties->allocType));
    TRY(check_handle_types(properties->handleTypes));
    HOLD(&lock);
    return new_pool(pool, properties);
}

CUresult cpu_cuMemPoolDestroy(CUmemoryPool pool)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool) && !pool->is_default, INVALID_VALUE);
    for (size_t place = 0; place < COUNT_OF(choices); place++)
        for (size_t type = 0; type < COUNT_OF(choices[0]); type++)
            if (choices[place][type].current == pool)
                choices[place][type].current = NULL;
    pool->is_destroyed = true;
    pool->release_threshold = 0;
    trim(pool, 0);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                    CUmemAllocationType type)
{
    struct Choice *choice;
    HOLD(&lock);
    TRY(find_choice(&choice, location, type));
    return ANSWER(pool, choice->by_default);
}

CUresult cpu_cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type)
{
    struct Choice *choice;
    HOLD(&lock);
    TRY(find_choice(&choice, location, type));
    return ANSWER(pool, choice->current);
}

CUresult cpu_cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool)
{
    struct Choice *choice, *own_choice;
    HOLD(&lock);
    REQUIRE(is_pool(pool), INVALID_VALUE);
    TRY(find_choice(&choice, location, type));
    TRY(find_choice(&own_choice, &pool->properties.location, pool->properties.allocType));
    REQUIRE(choice == own_choice, INVALID_VALUE);
    choice->current = pool;
    return CUDA_SUCCESS;
}

#define PINNED_ON(device) \
    &(CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ALLOCATION_TYPE_PINNED

CUresult cpu_cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    return cpu_cuMemGetDefaultMemPool(pool, PINNED_ON(device));
}

CUresult cpu_cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device)
{
    return cpu_cuMemGetMemPool(pool, PINNED_ON(device));
}

CUresult cpu_cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
    return cpu_cuMemSetMemPool(PINNED_ON(device), pool);
}

CUresult cpu_cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool), INVALID_VALUE);
    trim(pool, bytes);
    return CUDA_SUCCESS;
}

static int *reuse_setting(CUmemoryPool pool, CUmemPool_attribute attribute)
{
    size_t index = attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES;
    return index < COUNT_OF(pool->may_reuse) ? &pool->may_reuse[index] : NULL;
}

CUresult cpu_cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool), INVALID_VALUE);
    trim(pool, pool->release_threshold);
    uint64_t *size = value;
    switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return ANSWER(size, pool->release_threshold);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: return ANSWER(size, pool->reserved.current);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: return ANSWER(size, pool->reserved.highest);
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT: return ANSWER(size, pool->used.current);
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH: return ANSWER(size, pool->used.highest);
    default:
        REQUIRE(reuse_setting(pool, attribute), INVALID_VALUE);
        return ANSWER((int *)value, *reuse_setting(pool, attribute));
    }
}

CUresult cpu_cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool) && value, INVALID_VALUE);
    const uint64_t *size = value;
    Gauge *gauge = attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ? &pool->used : &pool->reserved;
    switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return ANSWER(&pool->release_threshold, *size);
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
        REQUIRE(*size == 0, INVALID_VALUE);
        gauge->highest = gauge->current;
        return CUDA_SUCCESS;
    default: return ANSWER(reuse_setting(pool, attribute), *(int *)value);
    }
}

CUresult cpu_cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool,
                                CUmemLocation *location)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool) && location && is_device_location(*location), INVALID_VALUE);
    return ANSWER(flags, pool->access[location->id]);
}

CUresult cpu_cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count)
{
    HOLD(&lock);
    REQUIRE(is_pool(pool) && access, INVALID_VALUE);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(is_device_location(access[i].location), INVALID_DEVICE);
        REQUIRE(are_access_flags(access[i].flags), INVALID_VALUE);
    }
    for (size_t i = 0; i < count; i++)
        pool->access[access[i].location.id] = access[i].flags;
    return CUDA_SUCCESS;
}

// Sharing. Each exported pointer says all that is needed to map it, so the pool's own handle is
// only an empty file that tells one pool from another.

CUresult cpu_cuMemPoolExportToShareableHandle(void *handle, CUmemoryPool pool,
                                              CUmemAllocationHandleType type,
                                              unsigned long long flags)
{
    REQUIRE(handle && is_pool(pool) && flags == 0, INVALID_VALUE);
    REQUIRE(type && type == pool->properties.handleTypes && !pool->is_imported, INVALID_VALUE);
    HOLD(&lock);
    if (pool->file < 0)
        REQUIRE((pool->file = memfd_create("heddle-pool", MFD_CLOEXEC)) >= 0, OUT_OF_MEMORY);
    pool->identity = file_identity(pool->file);
    REQUIRE((*(int *)handle = dup(pool->file)) >= 0, OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *handle,
                                                CUmemAllocationHandleType type,
                                                unsigned long long flags)
{
    uint64_t identity = file_identity((intptr_t)handle);
    REQUIRE(type && flags == 0 && identity, INVALID_VALUE);
    TRY(cpu_cuMemPoolCreate(pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                    .handleTypes = type,
                                                    .location.type = CU_MEM_LOCATION_TYPE_DEVICE}));
    (*pool)->is_imported = true;
    (*pool)->identity = identity;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
    Allocation allocation;
    REQUIRE(memory_find((void *)address, &allocation) && allocation.kind == MEMORY_POOLED,
            INVALID_VALUE);
    CUmemoryPool pool = allocation.owner;
    int file;
    TRY(cpu_cuMemPoolExportToShareableHandle(&file, pool, pool->properties.handleTypes, 0));
    close(file); // the pool has its identity now
    return ipc_export(data, address, pool->identity);
}

CUresult cpu_cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool,
                                    CUmemPoolPtrExportData *data)
{
    REQUIRE(is_pool(pool) && pool->is_imported, INVALID_VALUE);
    return ipc_import(address, data, pool->identity);
}
