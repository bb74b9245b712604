// Texture references, which CUDA 12 dropped: the `texture<>` template, binding and fetching.
#ifndef __TEXTURE_FETCH_FUNCTIONS_H__
#define __TEXTURE_FETCH_FUNCTIONS_H__

#ifdef __CUDA__

#include "channel_descriptor.h"
#include "texture_indirect_functions.h"

// Newer programs use the names `texture` and `surface` for things of their own. So the compiler's
// plugin looks in this namespace only for a name that the program has not declared.
namespace __heddle_fallback
{

template <class T, int type = cudaTextureType1D, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
    __host__ texture(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                     cudaTextureAddressMode address = cudaAddressModeClamp,
                     cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference()
    {
        normalized = is_normalized;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
        channelDesc = format;
    }
};

} // namespace __heddle_fallback

namespace __heddle
{

// In device code the compiler turns a reference into a handle, which serves as an object does.
template <class Reference> __HEDDLE_DEVICE_FN U64 handle_of(Reference reference)
{
    U64 handle;
    asm("mov.u64 %0, %1;" : "=l"(handle) : "l"(reference));
    return handle;
}

template <class Channel, int count> struct VectorOf;

#define __HEDDLE_VECTORS_OF(name, Channel)    \
    template <> struct VectorOf<Channel, 1> { \
        using Type = name##1;                 \
    };                                        \
    template <> struct VectorOf<Channel, 2> { \
        using Type = name##2;                 \
    };                                        \
    template <> struct VectorOf<Channel, 4> { \
        using Type = name##4;                 \
    };

__HEDDLE_NARROW_VECTORS(__HEDDLE_VECTORS_OF)
__HEDDLE_VECTORS_OF(char, char)

#undef __HEDDLE_VECTORS_OF

// What a fetch returns: the element, or as many floats.
template <class T, cudaTextureReadMode mode, bool is_vector = __is_class(T)> struct Fetched {
    using Type = T;
};
template <class T> struct Fetched<T, cudaReadModeNormalizedFloat, false> {
    using Type = float;
};
template <class T>
struct Fetched<T, cudaReadModeNormalizedFloat, true> : VectorOf<float, Texel<T>::count> {
};

template <class T, cudaTextureReadMode mode>
using Gathered =
    typename VectorOf<typename Texel<typename Fetched<T, mode>::Type>::Channel, 4>::Type;

} // namespace __heddle

#define __HEDDLE_REFERENCE_FETCH(name, kind, opcode, coordinates, operands, inputs, ...)         \
    template <class T, cudaTextureReadMode mode>                                                 \
    __HEDDLE_DEVICE_FN typename __heddle::Fetched<T, mode>::Type name(                           \
        __heddle_fallback::texture<T, cudaTextureType##kind, mode> reference,                    \
        __HEDDLE_PARAMETERS(__VA_ARGS__))                                                        \
    {                                                                                            \
        return name<typename __heddle::Fetched<T, mode>::Type>(__heddle::handle_of(reference),   \
                                                               __HEDDLE_ARGUMENTS(__VA_ARGS__)); \
    }

__HEDDLE_FETCHES(__HEDDLE_REFERENCE_FETCH)

#undef __HEDDLE_REFERENCE_FETCH

template <class T, cudaTextureReadMode mode>
__HEDDLE_DEVICE_FN __heddle::Gathered<T, mode>
tex2Dgather(__heddle_fallback::texture<T, cudaTextureType2D, mode> reference, float x, float y,
            int channel = 0)
{
    return tex2Dgather<__heddle::Gathered<T, mode>>(__heddle::handle_of(reference), x, y, channel);
}

// Binding. Where no format is given, it is the texture's for linear memory, or else the array's.

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, const cudaChannelFormatDesc &format,
                                   size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, &reference, pointer, &format, bytes);
}

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, bytes);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, const cudaChannelFormatDesc &format,
                                     size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, pointer, &reference.channelDesc, width, height,
                             pitch);
}

inline cudaError_t cudaBindTextureToArray(const textureReference &reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc &format)
{
    return cudaBindTextureToArray(&reference, array, &format);
}

inline cudaError_t cudaBindTextureToArray(const textureReference &reference,
                                          cudaArray_const_t array)
{
    cudaChannelFormatDesc format;
    cudaError_t error = cudaGetChannelDesc(&format, array);
    return error ? error : cudaBindTextureToArray(&reference, array, &format);
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &reference,
                                                   cudaMipmappedArray_const_t mipmap,
                                                   const cudaChannelFormatDesc &format)
{
    return cudaBindTextureToMipmappedArray(&reference, mipmap, &format);
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &reference,
                                                   cudaMipmappedArray_const_t mipmap)
{
    cudaArray_t level;
    cudaChannelFormatDesc format;
    cudaError_t error = cudaGetMipmappedArrayLevel(&level, mipmap, 0);
    if (!error)
        error = cudaGetChannelDesc(&format, level);
    return error ? error : cudaBindTextureToMipmappedArray(&reference, mipmap, &format);
}

inline cudaError_t cudaUnbindTexture(const textureReference &reference)
{
    return cudaUnbindTexture(&reference);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &reference)
{
    return cudaGetTextureAlignmentOffset(offset, &reference);
}

#endif
#endif
