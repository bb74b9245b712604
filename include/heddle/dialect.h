// Follows the prelude, and shows the plugin each declaration from here on. The plugin ends the
// pragma itself. It stands apart because a precompiled header would not keep it.
#pragma once
#pragma clang system_header

// In relocatable code Clang 22 parses a launch in a lambda as one from the device, which takes
// these. They are never defined, so a kernel that does use such a lambda is an error.
#if defined(__CUDACC_RDC__) && defined(__CUDA_ARCH__)
extern "C" __device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid,
                                                   dim3 block, unsigned sharedBytes,
                                                   cudaStream_t stream);
#endif

#if __has_attribute(heddle_dialect)
#pragma clang attribute heddle.push(__attribute__((heddle_dialect)), \
                                    apply_to = any(function, variable, type_alias))
// The parser must have acted on the pragma before it sees the end of an empty file.
namespace __heddle
{
}
#endif
