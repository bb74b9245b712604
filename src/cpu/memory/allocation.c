// The entry points that allocate and free device, managed and host memory, and that describe a
// pointer.
#include "cpu/context.h"
#include "cpu/memory/memory.h"
#include "cpu/memory/pool.h"
#include "cpu/queue/stream.h"

#include <string.h>

static CUresult allocate(void *result, size_t size, MemoryKind kind, unsigned flags)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(result, INVALID_VALUE);
    TRY(captures_forbid_unsafe_call());
    Allocation wanted = {
        .size = size, .kind = kind, .context = context, .device = context->device, .flags = flags};
    Allocation allocation = wanted;
    if (size && memory_allocate(&allocation)) {
        REQUIRE(pools_make_room(size), OUT_OF_MEMORY);
        allocation = wanted;
        TRY(memory_allocate(&allocation));
    }
    memcpy(result, &allocation.start, sizeof allocation.start);
    return CUDA_SUCCESS;
}

// As on a GPU, the call waits for the device, since queued work may still use the memory.
static CUresult release(const Allocation *allocation)
{
    TRY(captures_forbid_unsafe_call());
    TRY(context_wait(allocation->context));
    REQUIRE(memory_free(allocation->start, allocation->kind), INVALID_VALUE);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetInfo(size_t *available, size_t *total)
{
    CUcontext context;
    TRY(context_current(&context));
    pools_trim();
    ANSWER_IF_ASKED(available, storage_available());
    ANSWER_IF_ASKED(total, host.memory_size);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    REQUIRE(bytes, INVALID_VALUE);
    return allocate(address, bytes, MEMORY_DEVICE, 0);
}

CUresult cpu_cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                             unsigned element_size)
{
    size_t bytes;
    REQUIRE(pitch && width && height, INVALID_VALUE);
    REQUIRE(element_size == 4 || element_size == 8 || element_size == 16, INVALID_VALUE);
    *pitch = align_up(width, TEXTURE_ALIGNMENT);
    REQUIRE(*pitch && !__builtin_mul_overflow(*pitch, height, &bytes), OUT_OF_MEMORY);
    return cpu_cuMemAlloc(address, bytes);
}

CUresult cpu_cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags)
{
    REQUIRE(bytes && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST), INVALID_VALUE);
    return allocate(address, bytes, MEMORY_MANAGED, flags);
}

CUresult cpu_cuMemFree(CUdeviceptr address)
{
    CUcontext context;
    Allocation allocation;
    TRY(context_current(&context));
    if (!address)
        return captures_forbid_unsafe_call();
    REQUIRE(memory_find((void *)address, &allocation), INVALID_VALUE);
    REQUIRE(allocation.start == (char *)address, INVALID_VALUE);
    switch (allocation.kind) {
    case MEMORY_DEVICE:
    case MEMORY_MANAGED: REQUIRE(!allocation.owner, INVALID_VALUE); return release(&allocation);
    case MEMORY_POOLED:
    case MEMORY_GRAPH:
        TRY(captures_forbid_unsafe_call());
        TRY(context_wait(context));
        return pool_free(&allocation, NULL);
    case MEMORY_IMPORTED: return cpu_cuIpcCloseMemHandle(address);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cpu_cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address)
{
    Allocation allocation;
    REQUIRE(memory_find((void *)address, &allocation), NOT_FOUND);
    ANSWER_IF_ASKED(base, (CUdeviceptr)allocation.start);
    ANSWER_IF_ASKED(bytes, allocation.size);
    return CUDA_SUCCESS;
}

// Host memory. All of it is visible to kernels, and none needs pinning.

CUresult cpu_cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    unsigned known =
        CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
    REQUIRE(!(flags & ~known), INVALID_VALUE);
    return allocate(pointer, bytes, MEMORY_PINNED, flags | CU_MEMHOSTALLOC_DEVICEMAP);
}

CUresult cpu_cuMemAllocHost(void **pointer, size_t bytes)
{
    return cpu_cuMemHostAlloc(pointer, bytes, 0);
}

CUresult cpu_cuMemFreeHost(void *pointer)
{
    Allocation allocation;
    if (!pointer)
        return CUDA_SUCCESS;
    REQUIRE(memory_find(pointer, &allocation), INVALID_VALUE);
    REQUIRE(allocation.kind == MEMORY_PINNED && allocation.start == pointer, INVALID_VALUE);
    return release(&allocation);
}

CUresult cpu_cuMemHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    CUcontext context;
    Allocation other;
    unsigned known = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                     CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY;
    TRY(context_current(&context));
    REQUIRE(pointer && bytes && bytes <= ~(uintptr_t)pointer && !(flags & ~known), INVALID_VALUE);
    REQUIRE(!memory_find(pointer, &other) || other.kind == MEMORY_REGISTERED, INVALID_VALUE);
    CUresult status = memory_adopt(&(Allocation){.start = pointer,
                                                 .size = bytes,
                                                 .kind = MEMORY_REGISTERED,
                                                 .context = context,
                                                 .device = context->device,
                                                 .flags = flags | CU_MEMHOSTREGISTER_DEVICEMAP});
    REQUIRE(status != CUDA_ERROR_ALREADY_MAPPED, HOST_MEMORY_ALREADY_REGISTERED);
    return status;
}

CUresult cpu_cuMemHostUnregister(void *pointer)
{
    Allocation allocation;
    REQUIRE(pointer, INVALID_VALUE);
    REQUIRE(memory_find(pointer, &allocation), HOST_MEMORY_NOT_REGISTERED);
    REQUIRE(allocation.kind == MEMORY_REGISTERED && allocation.start == pointer, INVALID_VALUE);
    return release(&allocation);
}

static bool is_host_memory(MemoryKind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_REGISTERED;
}

CUresult cpu_cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer, unsigned flags)
{
    Allocation allocation;
    REQUIRE(flags == 0 && memory_find(pointer, &allocation), INVALID_VALUE);
    REQUIRE(is_host_accessible(allocation.kind), INVALID_VALUE);
    return ANSWER(address, (CUdeviceptr)pointer);
}

CUresult cpu_cuMemHostGetFlags(unsigned *flags, void *pointer)
{
    Allocation allocation;
    REQUIRE(memory_find(pointer, &allocation) && is_host_memory(allocation.kind), INVALID_VALUE);
    return ANSWER(flags, allocation.flags);
}

// Pointers

// `about` is zeroed if the address is unknown, and then so are most answers.
static CUresult describe(void *value, CUpointer_attribute attribute, const Allocation *about,
                         char *address)
{
    bool is_known = about->start;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return ANSWER((CUcontext *)value, about->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return ANSWER((unsigned *)value, !is_known                     ? 0
                                         : is_host_memory(about->kind) ? CU_MEMORYTYPE_HOST
                                                                       : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return ANSWER((void **)value, is_known ? address : NULL);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return ANSWER((void **)value,
                      !is_known || is_host_accessible(about->kind) ? address : NULL);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        return ANSWER((unsigned *)value, about->has_synchronous_operations);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return ANSWER((uint64_t *)value, about->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return ANSWER((unsigned *)value, about->kind == MEMORY_MANAGED);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return ANSWER((int *)value, is_known ? about->device : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        return ANSWER((unsigned *)value, is_known && about->kind == MEMORY_DEVICE);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return ANSWER((void **)value, about->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return ANSWER((size_t *)value, about->size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return ANSWER((unsigned *)value, is_known);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
        return ANSWER((uint64_t *)value, about->kind == MEMORY_VIRTUAL
                                             ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
                                             : CU_MEM_HANDLE_TYPE_NONE);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        return ANSWER((unsigned *)value, !is_known || about->kind == MEMORY_VIRTUAL
                                             ? about->flags
                                             : CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        return ANSWER((void **)value, about->kind == MEMORY_POOLED ? about->owner : NULL);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return ANSWER((unsigned *)value, false);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS: return refuse_feature("peer-to-peer tokens");
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cpu_cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    Allocation about;
    REQUIRE(memory_find((void *)address, &about), INVALID_VALUE);
    REQUIRE(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || is_host_accessible(about.kind),
            INVALID_VALUE);
    return describe(value, attribute, &about, (char *)address);
}

CUresult cpu_cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                    CUdeviceptr address)
{
    Allocation about = {0};
    REQUIRE(count && attributes && values, INVALID_VALUE);
    memory_find((void *)address, &about);
    for (unsigned i = 0; i < count; i++)
        TRY(describe(values[i], attributes[i], &about, (char *)address));
    return CUDA_SUCCESS;
}

CUresult cpu_cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                                   CUdeviceptr address)
{
    Allocation allocation;
    REQUIRE(value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, INVALID_VALUE);
    REQUIRE(memory_find((void *)address, &allocation), INVALID_VALUE);
    allocation.has_synchronous_operations = *(const unsigned *)value;
    memory_update(&allocation);
    return CUDA_SUCCESS;
}
