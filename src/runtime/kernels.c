// Launching kernels, and asking about them.
#include "runtime/kernels.h"

#include "base/util.h"
#include "client/unwrap.h"
#include "runtime/references.h"
#include "runtime/registry.h"

#include <dlfcn.h>

Status find_function(const void *kernel, CUfunction *function)
{
    Resolved resolved;
    Status status = registry_find(SYMBOL_KERNEL, kernel, &resolved);
    if (status == cudaSuccess) {
        *function = resolved.function;
        return cudaSuccess;
    }
    if (status != cudaErrorInvalidDeviceFunction || !kernel)
        return status;
    // The driver's handles lie on the heap, and an ordinary host function does not.
    Dl_info place;
    if (dladdr(kernel, &place))
        return cudaErrorInvalidResourceHandle;
    return driver()->cuKernelGetFunction(function, (CUkernel)kernel);
}

// Launches

static Status prepare_launch(const void *kernel, size_t shared_bytes, CUfunction *function)
{
    REQUIRE(shared_bytes <= UINT_MAX);
    TRY(find_function(kernel, function));
    return refresh_texture_references();
}

Status rt_cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                           size_t sharedBytes, cudaStream_t stream)
{
    CUfunction function;
    TRY(prepare_launch(kernel, sharedBytes, &function));
    return driver()->cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                    sharedBytes, stream, arguments, NULL);
}

Status rt_cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t sharedBytes, cudaStream_t stream)
{
    CUfunction function;
    TRY(prepare_launch(kernel, sharedBytes, &function));
    return driver()->cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                               block.z, sharedBytes, stream, arguments);
}

static Status prepare_config(const cudaLaunchConfig_t *config, const void *kernel,
                             CUlaunchConfig *converted, CUfunction *function)
{
    REQUIRE(config);
    dim3 grid = config->gridDim, block = config->blockDim;
    *converted = (CUlaunchConfig){grid.x,
                                  grid.y,
                                  grid.z,
                                  block.x,
                                  block.y,
                                  block.z,
                                  config->dynamicSmemBytes,
                                  config->stream,
                                  (CUlaunchAttribute *)config->attrs,
                                  config->numAttrs};
    return prepare_launch(kernel, config->dynamicSmemBytes, function);
}

Status rt_cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                              void **arguments)
{
    CUlaunchConfig converted;
    CUfunction function;
    TRY(prepare_config(config, kernel, &converted, &function));
    return driver()->cuLaunchKernelEx(&converted, function, arguments, NULL);
}

// Attributes

#define ATTRIBUTE(member, name) FIELD(struct cudaFuncAttributes, member, CU_FUNC_ATTRIBUTE_##name)

static const Field ATTRIBUTES[] = {
    ATTRIBUTE(sharedSizeBytes, SHARED_SIZE_BYTES),
    ATTRIBUTE(constSizeBytes, CONST_SIZE_BYTES),
    ATTRIBUTE(localSizeBytes, LOCAL_SIZE_BYTES),
    ATTRIBUTE(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK),
    ATTRIBUTE(numRegs, NUM_REGS),
    ATTRIBUTE(ptxVersion, PTX_VERSION),
    ATTRIBUTE(binaryVersion, BINARY_VERSION),
    ATTRIBUTE(cacheModeCA, CACHE_MODE_CA),
    ATTRIBUTE(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES),
    ATTRIBUTE(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT),
    ATTRIBUTE(clusterDimMustBeSet, CLUSTER_SIZE_MUST_BE_SET),
    ATTRIBUTE(requiredClusterWidth, REQUIRED_CLUSTER_WIDTH),
    ATTRIBUTE(requiredClusterHeight, REQUIRED_CLUSTER_HEIGHT),
    ATTRIBUTE(requiredClusterDepth, REQUIRED_CLUSTER_DEPTH),
    ATTRIBUTE(clusterSchedulingPolicyPreference, CLUSTER_SCHEDULING_POLICY_PREFERENCE),
    ATTRIBUTE(nonPortableClusterSizeAllowed, NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
};

Status rt_cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    REQUIRE(attributes);
    CUfunction function;
    TRY(find_function(kernel, &function));
    *attributes = (struct cudaFuncAttributes){0};
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        int value;
        TRY(driver()->cuFuncGetAttribute(&value, ATTRIBUTES[i].attribute, function));
        field_store(attributes, ATTRIBUTES[i], value);
    }
    return cudaSuccess;
}

// Defines a body that is one call of the driver, in which `function` stands for `kernel`.
#define WITH_FUNCTION(call)                \
    CUfunction function;                   \
    TRY(find_function(kernel, &function)); \
    return driver()->call

Status rt_cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    WITH_FUNCTION(cuFuncSetAttribute(function, (CUfunction_attribute)attribute, value));
}

Status rt_cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config)
{
    WITH_FUNCTION(cuFuncSetCacheConfig(function, (CUfunc_cache)config));
}

Status rt_cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config)
{
    WITH_FUNCTION(cuFuncSetSharedMemConfig(function, (CUsharedconfig)config));
}

Status rt_cudaFuncGetName(const char **name, const void *kernel)
{
    WITH_FUNCTION(cuFuncGetName(name, function));
}

Status rt_cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    WITH_FUNCTION(cuFuncGetParamInfo(function, index, offset, size));
}

Status rt_cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel)
{
    REQUIRE(function);
    return find_function(kernel, function);
}

Status rt_cudaGetKernel(cudaKernel_t *handle, const void *kernel)
{
    REQUIRE(handle);
    return registry_find_kernel_handle(kernel, handle);
}

// Occupancy

Status rt_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                 int blockSize, size_t sharedBytes,
                                                                 unsigned flags)
{
    WITH_FUNCTION(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, blockSize,
                                                                       sharedBytes, flags));
}

Status rt_cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int blockSize, size_t sharedBytes)
{
    WITH_FUNCTION(
        cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, blockSize, sharedBytes));
}

Status rt_cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                    int blocks, int blockSize)
{
    WITH_FUNCTION(
        cuOccupancyAvailableDynamicSMemPerBlock(sharedBytes, function, blocks, blockSize));
}

Status rt_cudaOccupancyMaxPotentialClusterSize(int *size, const void *kernel,
                                               const cudaLaunchConfig_t *config)
{
    CUlaunchConfig converted;
    CUfunction function;
    TRY(prepare_config(config, kernel, &converted, &function));
    return driver()->cuOccupancyMaxPotentialClusterSize(size, function, &converted);
}

Status rt_cudaOccupancyMaxActiveClusters(int *count, const void *kernel,
                                         const cudaLaunchConfig_t *config)
{
    CUlaunchConfig converted;
    CUfunction function;
    TRY(prepare_config(config, kernel, &converted, &function));
    return driver()->cuOccupancyMaxActiveClusters(count, function, &converted);
}

// The driver's callback takes no data, so the caller's closure waits here.
static _Thread_local struct {
    __heddle_shared_bytes_fn function;
    void *data;
} sizer;

static size_t call_sizer(int block_size)
{
    return sizer.function(sizer.data, block_size);
}

Status rt___heddleBestBlockSize(int *gridSize, int *blockSize, const void *kernel,
                                __heddle_shared_bytes_fn sharedBytesFor, void *data,
                                size_t sharedBytes, int limit, unsigned flags)
{
    sizer.function = sharedBytesFor;
    sizer.data = data;
    WITH_FUNCTION(cuOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, function,
                                                            sharedBytesFor ? call_sizer : NULL,
                                                            sharedBytes, limit, flags));
}

// Libraries

Status rt_cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
                              enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
                              enum cudaLibraryOption *options, void **values, unsigned count)
{
    Code code = {image, CONTAINER_SIZE_UNKNOWN};
    TRY(unwrap_code(driver(), &code));
    return driver()->cuLibraryLoadData(library, code.bytes, (CUjit_option *)jitOptions, jitValues,
                                       jitCount, (CUlibraryOption *)options, values, count);
}

Status rt_cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                  enum cudaJitOption *jitOptions, void **jitValues,
                                  unsigned jitCount, enum cudaLibraryOption *options, void **values,
                                  unsigned count)
{
    return driver()->cuLibraryLoadFromFile(library, path, (CUjit_option *)jitOptions, jitValues,
                                           jitCount, (CUlibraryOption *)options, values, count);
}

Status rt_cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                          int value, int device)
{
    return driver()->cuKernelSetAttribute((CUfunction_attribute)attribute, value, kernel, device);
}
