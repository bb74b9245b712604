// The C++ side of the runtime API: overloads that take typed pointers, variables and kernels.
// They are static because what they call depends on the file's choice of default stream.
#pragma once

#include "../../cuda_runtime_api.h"

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

// Allocation

static inline cudaError_t cudaMallocHost(void **pointer, size_t bytes, unsigned flags)
{
    return cudaHostAlloc(pointer, bytes, flags);
}

static inline cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream)
{
    return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}

// Defines `name` over T, as a call of the C function with its first argument converted. The
// remaining arguments are (type, name) pairs, with a default value as a third member.
#define __HEDDLE_OVERLOAD_OF(name, first, converted, ...)                                \
    template <class T>                                                                   \
    static inline cudaError_t name(first, __HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__)) \
    {                                                                                    \
        return ::name(converted, __HEDDLE_ARGUMENTS(__VA_ARGS__));                       \
    }

#define __HEDDLE_ALLOCATOR(name, ...) \
    __HEDDLE_OVERLOAD_OF(name, T **pointer, (void **)pointer, __VA_ARGS__)

__HEDDLE_ALLOCATOR(cudaMalloc, (size_t, bytes))
__HEDDLE_ALLOCATOR(cudaMallocHost, (size_t, bytes), (unsigned, flags, = 0))
__HEDDLE_ALLOCATOR(cudaHostAlloc, (size_t, bytes), (unsigned, flags))
__HEDDLE_ALLOCATOR(cudaHostGetDevicePointer, (void *, host), (unsigned, flags))
__HEDDLE_ALLOCATOR(cudaMallocManaged, (size_t, bytes), (unsigned, flags, = cudaMemAttachGlobal))
__HEDDLE_ALLOCATOR(cudaMallocPitch, (size_t *, pitch), (size_t, width), (size_t, height))
__HEDDLE_ALLOCATOR(cudaMallocAsync, (size_t, bytes), (cudaStream_t, stream))
__HEDDLE_ALLOCATOR(cudaMallocAsync, (size_t, bytes), (cudaMemPool_t, pool), (cudaStream_t, stream))
__HEDDLE_ALLOCATOR(cudaMallocFromPoolAsync, (size_t, bytes), (cudaMemPool_t, pool),
                   (cudaStream_t, stream))

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer,
                                                   size_t bytes = 0,
                                                   unsigned flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, bytes, flags);
}

// Device variables, named by the variable itself

#define __HEDDLE_SYMBOL ((const void *)__builtin_addressof(symbol))

__HEDDLE_OVERLOAD_OF(cudaMemcpyToSymbol, const T &symbol, __HEDDLE_SYMBOL, (const void *, from),
                     (size_t, bytes), (size_t, offset, = 0),
                     (cudaMemcpyKind, kind, = cudaMemcpyHostToDevice))
__HEDDLE_OVERLOAD_OF(cudaMemcpyToSymbolAsync, const T &symbol, __HEDDLE_SYMBOL,
                     (const void *, from), (size_t, bytes), (size_t, offset, = 0),
                     (cudaMemcpyKind, kind, = cudaMemcpyHostToDevice), (cudaStream_t, stream, = 0))

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(to, __HEDDLE_SYMBOL, bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(to, __HEDDLE_SYMBOL, bytes, offset, kind, stream);
}

template <class T> static inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return ::cudaGetSymbolAddress(pointer, __HEDDLE_SYMBOL);
}

template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return ::cudaGetSymbolSize(bytes, __HEDDLE_SYMBOL);
}

// Defines the To and From forms of a graph function whose leading parameters are given.
#define __HEDDLE_SYMBOL_NODES(name, ...)                                                        \
    template <class T>                                                                          \
    static inline cudaError_t name##ToSymbol(__HEDDLE_PARAMETERS(__VA_ARGS__), const T &symbol, \
                                             const void *from, size_t bytes, size_t offset,     \
                                             cudaMemcpyKind kind)                               \
    {                                                                                           \
        return ::name##ToSymbol(__HEDDLE_ARGUMENTS(__VA_ARGS__), __HEDDLE_SYMBOL, from, bytes,  \
                                offset, kind);                                                  \
    }                                                                                           \
    template <class T>                                                                          \
    static inline cudaError_t name##FromSymbol(__HEDDLE_PARAMETERS(__VA_ARGS__), void *to,      \
                                               const T &symbol, size_t bytes, size_t offset,    \
                                               cudaMemcpyKind kind)                             \
    {                                                                                           \
        return ::name##FromSymbol(__HEDDLE_ARGUMENTS(__VA_ARGS__), to, __HEDDLE_SYMBOL, bytes,  \
                                  offset, kind);                                                \
    }

__HEDDLE_SYMBOL_NODES(cudaGraphAddMemcpyNode, (cudaGraphNode_t *, node), (cudaGraph_t, graph),
                      (const cudaGraphNode_t *, after), (size_t, count))
__HEDDLE_SYMBOL_NODES(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t, node))
__HEDDLE_SYMBOL_NODES(cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t, exec),
                      (cudaGraphNode_t, node))

// Kernels, named by the function itself

#define __HEDDLE_KERNEL_CALL(name, ...) \
    __HEDDLE_OVERLOAD_OF(name, T *kernel, (const void *)kernel, __VA_ARGS__)

__HEDDLE_KERNEL_CALL(cudaLaunchKernel, (dim3, grid), (dim3, block), (void **, arguments),
                     (size_t, sharedBytes, = 0), (cudaStream_t, stream, = 0))
__HEDDLE_KERNEL_CALL(cudaLaunchCooperativeKernel, (dim3, grid), (dim3, block), (void **, arguments),
                     (size_t, sharedBytes, = 0), (cudaStream_t, stream, = 0))
__HEDDLE_KERNEL_CALL(cudaFuncSetAttribute, (cudaFuncAttribute, attribute), (int, value))
__HEDDLE_KERNEL_CALL(cudaFuncSetCacheConfig, (cudaFuncCache, config))
__HEDDLE_KERNEL_CALL(cudaFuncSetSharedMemConfig, (cudaSharedMemConfig, config))

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T> static inline cudaError_t cudaFuncGetName(const char **name, T *kernel)
{
    return ::cudaFuncGetName(name, (const void *)kernel);
}

template <class T> static inline cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel)
{
    return ::cudaGetKernel(handle, (const void *)kernel);
}

#if __cplusplus >= 201103L
template <class... Parameters> struct __heddle_launcher {
    // Passing the arguments to this converts each to the type that the kernel expects.
    static cudaError_t launch(decltype(cudaLaunchKernelExC) *entry,
                              const cudaLaunchConfig_t *config, const void *kernel,
                              Parameters... values)
    {
        void *arguments[] = {(void *)__builtin_addressof(values)..., nullptr};
        return entry(config, kernel, arguments);
    }
};

template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                             void (*kernel)(Parameters...), Arguments &&...values)
{
    return __heddle_launcher<Parameters...>::launch(
        cudaLaunchKernelExC, config, (const void *)kernel, static_cast<Arguments &&>(values)...);
}

template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                             Arguments... values)
{
    return __heddle_launcher<Arguments...>::launch(cudaLaunchKernelExC, config, kernel, values...);
}
#endif

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned,
                                               unsigned references, unsigned flags)
{
    struct Owner {
        static void destroy(void *data) { delete static_cast<T *>(data); }
    };
    return ::cudaUserObjectCreate(object, owned, Owner::destroy, references, flags);
}

// Occupancy

#define __HEDDLE_OCCUPANCY(name, Answer, ...)                                       \
    template <class T>                                                              \
    static inline cudaError_t cudaOccupancy##name(Answer answer, T kernel,          \
                                                  __HEDDLE_PARAMETERS(__VA_ARGS__)) \
    {                                                                               \
        return ::cudaOccupancy##name(answer, (const void *)kernel,                  \
                                     __HEDDLE_ARGUMENTS(__VA_ARGS__));              \
    }

__HEDDLE_OCCUPANCY(MaxActiveBlocksPerMultiprocessor, int *, (int, blockSize), (size_t, sharedBytes))
__HEDDLE_OCCUPANCY(MaxActiveBlocksPerMultiprocessorWithFlags, int *, (int, blockSize),
                   (size_t, sharedBytes), (unsigned, flags))
__HEDDLE_OCCUPANCY(AvailableDynamicSMemPerBlock, size_t *, (int, blocks), (int, blockSize))
__HEDDLE_OCCUPANCY(MaxPotentialClusterSize, int *, (const cudaLaunchConfig_t *, config))
__HEDDLE_OCCUPANCY(MaxActiveClusters, int *, (const cudaLaunchConfig_t *, config))

template <class Sizer> struct __heddle_sizer {
    static size_t call(void *sizer, int blockSize)
    {
        return (*static_cast<Sizer *>(sizer))(blockSize);
    }
};

template <class Sizer, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize, T kernel,
                                                        Sizer sharedBytesFor, int limit = 0,
                                                        unsigned flags = 0)
{
    return __heddleBestBlockSize(gridSize, blockSize, (const void *)kernel,
                                 __heddle_sizer<Sizer>::call, &sharedBytesFor, 0, limit, flags);
}

template <class Sizer, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, T kernel,
                                               Sizer sharedBytesFor, int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                   sharedBytesFor, limit);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, T kernel,
                                            size_t sharedBytes = 0, int limit = 0,
                                            unsigned flags = 0)
{
    return __heddleBestBlockSize(gridSize, blockSize, (const void *)kernel, 0, 0, sharedBytes,
                                 limit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
                                                             T kernel, size_t sharedBytes = 0,
                                                             int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, sharedBytes,
                                                       limit);
}

#undef __HEDDLE_OCCUPANCY
#undef __HEDDLE_KERNEL_CALL
#undef __HEDDLE_SYMBOL_NODES
#undef __HEDDLE_SYMBOL
#undef __HEDDLE_ALLOCATOR
#undef __HEDDLE_OVERLOAD_OF
