// Hints about managed memory. Host and device share one memory, so they are only checked and
// remembered, for each allocation as a whole.
#include "cpu/device.h"
#include "cpu/memory/memory.h"
#include "cpu/queue/stream.h"

static CUresult find_managed(Allocation *allocation, CUdeviceptr address, size_t bytes)
{
    REQUIRE(bytes && memory_is_usable((void *)address, bytes, false, allocation), INVALID_VALUE);
    REQUIRE(allocation->kind == MEMORY_MANAGED, INVALID_VALUE);
    return CUDA_SUCCESS;
}

static CUresult check_location(CUmemLocation location)
{
    REQUIRE(is_host_location(location) || location.type == CU_MEM_LOCATION_TYPE_DEVICE,
            INVALID_VALUE);
    REQUIRE(is_host_location(location) || is_device(location.id), INVALID_DEVICE);
    return CUDA_SUCCESS;
}

static CUdevice device_at(CUmemLocation location)
{
    if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
        return location.id;
    return is_host_location(location) ? CU_DEVICE_CPU : CU_DEVICE_INVALID;
}

CUresult cpu_cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise kind,
                         CUmemLocation location)
{
    Allocation allocation;
    TRY(find_managed(&allocation, address, bytes));
    if (kind == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || kind == CU_MEM_ADVISE_SET_ACCESSED_BY ||
        kind == CU_MEM_ADVISE_UNSET_ACCESSED_BY)
        TRY(check_location(location));
    Advice *advice = &allocation.advice;
    switch (kind) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY: advice->is_read_mostly = true; break;
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: advice->is_read_mostly = false; break;
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION: advice->preferred = location; break;
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: advice->preferred = (CUmemLocation){0}; break;
    case CU_MEM_ADVISE_SET_ACCESSED_BY:
        advice->accessed_by |= 1u << (device_at(location) + 1);
        break;
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
        advice->accessed_by &= ~(1u << (device_at(location) + 1));
        break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    memory_update(&allocation);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location,
                                unsigned flags, CUstream stream)
{
    Allocation allocation;
    TRY(stream_resolve(&stream));
    REQUIRE(flags == 0, INVALID_VALUE);
    TRY(check_location(location));
    TRY(find_managed(&allocation, address, bytes));
    allocation.advice.prefetched = location;
    memory_update(&allocation);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes,
                                    unsigned flags)
{
    Allocation allocation;
    TRY(stream_resolve(&stream));
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
                (flags == CU_MEM_ATTACH_SINGLE && !stream_is_legacy(stream)),
            INVALID_VALUE);
    return find_managed(&allocation, address, bytes ? bytes : 1);
}

CUresult cpu_cuMemRangeGetAttribute(void *value, size_t size, CUmem_range_attribute attribute,
                                    CUdeviceptr address, size_t bytes)
{
    Allocation allocation;
    int *answer = value;
    TRY(find_managed(&allocation, address, bytes));
    REQUIRE(answer && size && size % sizeof *answer == 0, INVALID_VALUE);
    REQUIRE(size == sizeof *answer || attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY,
            INVALID_VALUE);
    Advice advice = allocation.advice;
    switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: *answer = advice.is_read_mostly; break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION: *answer = device_at(advice.preferred); break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: *answer = advice.preferred.type; break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: *answer = advice.preferred.id; break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
        *answer = device_at(advice.prefetched);
        break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
        *answer = advice.prefetched.type;
        break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: *answer = advice.prefetched.id; break;
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
        for (size_t i = 0; i < size / sizeof *answer; i++) {
            answer[i] =
                advice.accessed_by ? __builtin_ctz(advice.accessed_by) - 1 : CU_DEVICE_INVALID;
            advice.accessed_by &= advice.accessed_by - 1;
        }
        break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemRangeGetAttributes(void **values, size_t *sizes,
                                     CUmem_range_attribute *attributes, size_t count,
                                     CUdeviceptr address, size_t bytes)
{
    REQUIRE(values && sizes && attributes && count, INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        TRY(cpu_cuMemRangeGetAttribute(values[i], sizes[i], attributes[i], address, bytes));
    return CUDA_SUCCESS;
}
