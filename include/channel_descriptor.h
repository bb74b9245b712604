// cudaCreateChannelDesc<T>(), which describes an element type as an array's channels.
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

inline cudaChannelFormatDesc __heddle_channels(int count, int bits, cudaChannelFormatKind kind)
{
    cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                    count > 3 ? bits : 0, kind};
    return format;
}

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return __heddle_channels(0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_CHANNELS(T, count, kind)                               \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() \
    {                                                                   \
        return __heddle_channels(count, 8 * sizeof(T) / (count), kind); \
    }
#define __HEDDLE_FAMILY(name, T, kind)  \
    __HEDDLE_CHANNELS(T, 1, kind)       \
    __HEDDLE_CHANNELS(name##1, 1, kind) \
    __HEDDLE_CHANNELS(name##2, 2, kind) __HEDDLE_CHANNELS(name##4, 4, kind)

__HEDDLE_CHANNELS(char, 1,
                  CHAR_MIN < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__HEDDLE_FAMILY(char, signed char, cudaChannelFormatKindSigned)
__HEDDLE_FAMILY(short, short, cudaChannelFormatKindSigned)
__HEDDLE_FAMILY(int, int, cudaChannelFormatKindSigned)
__HEDDLE_FAMILY(uchar, unsigned char, cudaChannelFormatKindUnsigned)
__HEDDLE_FAMILY(ushort, unsigned short, cudaChannelFormatKindUnsigned)
__HEDDLE_FAMILY(uint, unsigned, cudaChannelFormatKindUnsigned)
__HEDDLE_FAMILY(float, float, cudaChannelFormatKindFloat)

#undef __HEDDLE_FAMILY
#undef __HEDDLE_CHANNELS

#define __HEDDLE_HALVES(name, count)                                     \
    inline cudaChannelFormatDesc cudaCreateChannelDesc##name()           \
    {                                                                    \
        return __heddle_channels(count, 16, cudaChannelFormatKindFloat); \
    }

__HEDDLE_HALVES(Half, 1)
__HEDDLE_HALVES(Half1, 1)
__HEDDLE_HALVES(Half2, 2)
__HEDDLE_HALVES(Half4, 4)

#undef __HEDDLE_HALVES
}
#endif
#endif
