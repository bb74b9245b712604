// The CUDA runtime API, in C. Its entry points are the rows of heddle/runtime/functions.def.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__
#pragma GCC system_header

#define CUDART_VERSION 13000

#include "builtin_types.h"
#include "heddle/pairs.h"

#ifdef __cplusplus
#define __HEDDLE_DECLARED(type, name, ...) type name __VA_ARGS__
extern "C" {
#else
#define __HEDDLE_DECLARED __HEDDLE_PARAMETER
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_STREAM_SYMBOL(name, suffix) __asm__(name suffix)
#else
#define __HEDDLE_STREAM_SYMBOL(name, suffix)
#endif

#define CUDA_CALL(name, how, ...) cudaError_t name(__HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__));
#define CUDA_QUEUED(name, how, ...)                                 \
    cudaError_t name(__HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__)) \
        __HEDDLE_STREAM_SYMBOL(#name, "_ptsz");
#define CUDA_BLOCKING(name, how, ...)                               \
    cudaError_t name(__HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__)) \
        __HEDDLE_STREAM_SYMBOL(#name, "_ptds");
#include "heddle/runtime/functions.def"

// These need no driver, and never set the thread's last error.
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaDriverGetVersion(int *version);
struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind);

#ifdef __CUDA__
// What the compiler calls for <<<...>>>.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                     cudaStream_t stream = 0)
    __HEDDLE_STREAM_SYMBOL("__cudaPushCallConfiguration", "_ptsz");
cudaError_t cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                  size_t sharedBytes, cudaStream_t stream);

// The driver supplies this to a kernel that runs in a graph.
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);

// Before compute capability 9.0 a dependent kernel never starts early, so there is nothing to do.
__device__ __forceinline__ void cudaGridDependencySynchronize(void)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ __forceinline__ void cudaTriggerProgrammaticLaunchCompletion(void)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}
#endif

#ifdef __cplusplus
}
#include "heddle/runtime/older.h"
#endif

#endif
