// Surface references, which CUDA 12 dropped: the `surface<>` template, binding and access.
#ifndef __SURFACE_FUNCTIONS_H__
#define __SURFACE_FUNCTIONS_H__

#ifdef __CUDA__

#include "surface_indirect_functions.h"
#include "texture_fetch_functions.h"

namespace __heddle_fallback
{
template <class T, int type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
};
} // namespace __heddle_fallback

#define __HEDDLE_REFERENCE_ACCESS(name, geometry, place, ...)                                     \
    template <class T>                                                                            \
    __HEDDLE_DEVICE_FN void surf##name##read(                                                     \
        T *value, __heddle_fallback::surface<void, cudaSurfaceType##name> reference,              \
        __HEDDLE_PARAMETERS(__VA_ARGS__), __HEDDLE_SURFACE_MODE)                                  \
    {                                                                                             \
        surf##name##read(value, __heddle::handle_of(reference), __HEDDLE_ARGUMENTS(__VA_ARGS__),  \
                         mode);                                                                   \
    }                                                                                             \
    template <class T>                                                                            \
    __HEDDLE_DEVICE_FN T surf##name##read(                                                        \
        __heddle_fallback::surface<void, cudaSurfaceType##name> reference,                        \
        __HEDDLE_PARAMETERS(__VA_ARGS__), __HEDDLE_SURFACE_MODE)                                  \
    {                                                                                             \
        return surf##name##read<T>(__heddle::handle_of(reference),                                \
                                   __HEDDLE_ARGUMENTS(__VA_ARGS__), mode);                        \
    }                                                                                             \
    template <class T>                                                                            \
    __HEDDLE_DEVICE_FN void surf##name##write(                                                    \
        T value, __heddle_fallback::surface<void, cudaSurfaceType##name> reference,               \
        __HEDDLE_PARAMETERS(__VA_ARGS__), __HEDDLE_SURFACE_MODE)                                  \
    {                                                                                             \
        surf##name##write(value, __heddle::handle_of(reference), __HEDDLE_ARGUMENTS(__VA_ARGS__), \
                          mode);                                                                  \
    }

__HEDDLE_SURFACES(__HEDDLE_REFERENCE_ACCESS)

#undef __HEDDLE_REFERENCE_ACCESS

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc &format)
{
    return cudaBindSurfaceToArray(&reference, array, &format);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference,
                                          cudaArray_const_t array)
{
    cudaChannelFormatDesc format;
    cudaError_t error = cudaGetChannelDesc(&format, array);
    return error ? error : cudaBindSurfaceToArray(&reference, array, &format);
}

#endif
#endif
