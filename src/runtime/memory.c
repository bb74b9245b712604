// Allocating, freeing and filling linear memory, and asking about pointers and variables. Unlike
// the driver, the runtime takes an empty allocation and a null pointer as ordinary cases.
#include "base/util.h"
#include "runtime/registry.h"

Status rt_cudaMalloc(void **pointer, size_t bytes)
{
    REQUIRE(pointer);
    *pointer = NULL;
    return bytes ? driver()->cuMemAlloc((CUdeviceptr *)pointer, bytes) : CUDA_SUCCESS;
}

Status rt_cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    REQUIRE(pointer);
    *pointer = NULL;
    return bytes ? driver()->cuMemAllocManaged((CUdeviceptr *)pointer, bytes, flags) : CUDA_SUCCESS;
}

Status rt_cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    REQUIRE(pointer);
    *pointer = NULL;
    return bytes ? driver()->cuMemHostAlloc(pointer, bytes, flags) : CUDA_SUCCESS;
}

Status rt_cudaMallocHost(void **pointer, size_t bytes)
{
    return rt_cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

Status rt_cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    REQUIRE(pointer && pitch);
    *pointer = NULL;
    *pitch = 0;
    if (!width || !height)
        return cudaSuccess;
    return driver()->cuMemAllocPitch((CUdeviceptr *)pointer, pitch, width, height, sizeof(int));
}

Status rt_cudaMalloc3D(struct cudaPitchedPtr *volume, struct cudaExtent extent)
{
    REQUIRE(volume);
    size_t rows;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
        return cudaErrorMemoryAllocation;
    volume->xsize = extent.width;
    volume->ysize = extent.height;
    return rt_cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, rows);
}

Status rt_cudaFree(void *pointer)
{
    return driver()->cuMemFree(address_of(pointer));
}

Status rt_cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    return pointer ? driver()->cuMemFreeAsync(address_of(pointer), stream) : CUDA_SUCCESS;
}

Status rt_cudaFreeHost(void *pointer)
{
    return pointer ? driver()->cuMemFreeHost(pointer) : CUDA_SUCCESS;
}

// Fills

Status rt_cudaMemset(void *pointer, int value, size_t bytes)
{
    return bytes ? driver()->cuMemsetD8(address_of(pointer), value, bytes) : CUDA_SUCCESS;
}

Status rt_cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream)
{
    return bytes ? driver()->cuMemsetD8Async(address_of(pointer), value, bytes, stream)
                 : CUDA_SUCCESS;
}

Status rt_cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height)
{
    if (!width || !height)
        return cudaSuccess;
    return driver()->cuMemsetD2D8(address_of(pointer), pitch, value, width, height);
}

Status rt_cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                            cudaStream_t stream)
{
    if (!width || !height)
        return cudaSuccess;
    return driver()->cuMemsetD2D8Async(address_of(pointer), pitch, value, width, height, stream);
}

// `stream` is NULL for the blocking form.
static Status fill_volume(struct cudaPitchedPtr volume, int value, struct cudaExtent extent,
                          const cudaStream_t *stream)
{
    if (!extent.width || !extent.height || !extent.depth)
        return cudaSuccess;
    REQUIRE(extent.depth == 1 || extent.height <= volume.ysize);
    size_t slice_bytes = saturating_product(volume.ysize, volume.pitch);
    REQUIRE(saturating_product(slice_bytes, extent.depth - 1) <= PTRDIFF_MAX);
    // Whole slices follow one another like rows.
    if (extent.height == volume.ysize) {
        REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &extent.height));
        extent.depth = 1;
    }
    for (size_t z = 0; z < extent.depth; z++) {
        char *slice = (char *)volume.ptr + z * slice_bytes;
        TRY(stream ? rt_cudaMemset2DAsync(slice, volume.pitch, value, extent.width, extent.height,
                                          *stream)
                   : rt_cudaMemset2D(slice, volume.pitch, value, extent.width, extent.height));
    }
    return cudaSuccess;
}

Status rt_cudaMemset3D(struct cudaPitchedPtr volume, int value, struct cudaExtent extent)
{
    return fill_volume(volume, value, extent, NULL);
}

Status rt_cudaMemset3DAsync(struct cudaPitchedPtr volume, int value, struct cudaExtent extent,
                            cudaStream_t stream)
{
    return fill_volume(volume, value, extent, &stream);
}

// Questions

Status rt_cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    REQUIRE(attributes);
    struct cudaPointerAttributes found = {0};
    unsigned type = 0, is_managed = 0;
    CUpointer_attribute questions[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *answers[] = {&type, &is_managed, &found.device, &found.devicePointer, &found.hostPointer};
    TRY(driver()->cuPointerGetAttributes(COUNT_OF(questions), questions, answers,
                                         address_of(pointer)));
    if (type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE)
        found.type = is_managed ? cudaMemoryTypeManaged : (enum cudaMemoryType)type;
    else
        found.device = cudaInvalidDeviceId;
    *attributes = found;
    return cudaSuccess;
}

Status rt_cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    REQUIRE(pointer);
    Resolved variable;
    TRY(registry_find(SYMBOL_VARIABLE, symbol, &variable));
    *pointer = (void *)variable.address;
    return cudaSuccess;
}

Status rt_cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    REQUIRE(bytes);
    Resolved variable;
    TRY(registry_find(SYMBOL_VARIABLE, symbol, &variable));
    *bytes = variable.size;
    return cudaSuccess;
}

// Pools, where the driver's flags are wider

Status rt_cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                             enum cudaMemAllocationHandleType type, unsigned flags)
{
    return driver()->cuMemPoolExportToShareableHandle(handle, pool, (CUmemAllocationHandleType)type,
                                                      flags);
}

Status rt_cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                               enum cudaMemAllocationHandleType type,
                                               unsigned flags)
{
    return driver()->cuMemPoolImportFromShareableHandle(pool, handle,
                                                        (CUmemAllocationHandleType)type, flags);
}
