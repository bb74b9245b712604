// Fetching from texture objects in device code: tex2D<T>(object, x, y) and its kin.
#ifndef __TEXTURE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__

#ifdef __CUDA__

#include "cuda_runtime_api.h"
#include "heddle/device/common.h"

namespace __heddle
{

// An element type as its channels. The hardware widens each to 32 bits.
template <class T> struct Texel;

template <class ChannelType, class WideType, int channels> struct TexelOf {
    using Channel = ChannelType;
    using Wide = WideType;
    enum { count = channels };
};

#define __HEDDLE_TEXELS(name, Channel, Wide)                        \
    template <> struct Texel<Channel> : TexelOf<Channel, Wide, 1> { \
    };                                                              \
    template <> struct Texel<name##1> : TexelOf<Channel, Wide, 1> { \
    };                                                              \
    template <> struct Texel<name##2> : TexelOf<Channel, Wide, 2> { \
    };                                                              \
    template <> struct Texel<name##4> : TexelOf<Channel, Wide, 4> { \
    };

template <> struct Texel<char> : TexelOf<char, int, 1> {
};
__HEDDLE_TEXELS(char, signed char, int)
__HEDDLE_TEXELS(short, short, int)
__HEDDLE_TEXELS(int, int, int)
__HEDDLE_TEXELS(uchar, unsigned char, unsigned)
__HEDDLE_TEXELS(ushort, unsigned short, unsigned)
__HEDDLE_TEXELS(uint, unsigned, unsigned)
__HEDDLE_TEXELS(float, float, float)

#undef __HEDDLE_TEXELS

template <class T, class Wide> __HEDDLE_DEVICE_FN T narrow_texel(const Wide (&wide)[4])
{
    typename Texel<T>::Channel channels[Texel<T>::count];
#pragma unroll
    for (int i = 0; i < Texel<T>::count; i++)
        channels[i] = wide[i];
    return bit_cast<T>(channels);
}

} // namespace __heddle

#define __HEDDLE_UNWRAP(...) __VA_ARGS__

// One instruction, for one type of result. Its own inputs start at %5.
#define __HEDDLE_FETCH_INTO(Wide, type, constraint, name, opcode, coordinates, operands, inputs, \
                            ...)                                                                 \
    __HEDDLE_DEVICE_FN void __heddle_##name(Wide(&t)[4], cudaTextureObject_t object,             \
                                            __HEDDLE_PARAMETERS(__VA_ARGS__))                    \
    {                                                                                            \
        asm(opcode ".v4." type "." coordinates " {%0, %1, %2, %3}, [%4, " operands ";"           \
            : constraint(t[0]), constraint(t[1]), constraint(t[2]), constraint(t[3])             \
            : "l"(object), __HEDDLE_UNWRAP inputs);                                              \
    }

#define __HEDDLE_FETCH_INSTRUCTION(...)                  \
    __HEDDLE_FETCH_INTO(float, "f32", "=f", __VA_ARGS__) \
    __HEDDLE_FETCH_INTO(int, "s32", "=r", __VA_ARGS__)   \
    __HEDDLE_FETCH_INTO(unsigned, "u32", "=r", __VA_ARGS__)

// The two forms of a fetch: one returns the texel, and one stores it through a pointer.
#define __HEDDLE_FETCH_FORMS(name, ...)                                         \
    template <class T>                                                          \
    __HEDDLE_DEVICE_FN T name(cudaTextureObject_t object,                       \
                              __HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__))    \
    {                                                                           \
        typename __heddle::Texel<T>::Wide wide[4];                              \
        __heddle_##name(wide, object, __HEDDLE_ARGUMENTS(__VA_ARGS__));         \
        return __heddle::narrow_texel<T>(wide);                                 \
    }                                                                           \
    template <class T>                                                          \
    __HEDDLE_DEVICE_FN void name(T *texel, cudaTextureObject_t object,          \
                                 __HEDDLE_EACH(__HEDDLE_DECLARED, __VA_ARGS__)) \
    {                                                                           \
        *texel = name<T>(object, __HEDDLE_ARGUMENTS(__VA_ARGS__));              \
    }

// Calls X(name, texture type, opcode, type of coordinates, operands, (inputs), parameters...).
// clang-format off
#define __HEDDLE_FETCHES(X) \
    X(tex1Dfetch, 1D, "tex.1d", "s32", "{%5}]", ("r"(x)), (int, x)) \
    X(tex1D, 1D, "tex.1d", "f32", "{%5}]", ("f"(x)), (float, x)) \
    X(tex1DLod, 1D, "tex.level.1d", "f32", "{%5}], %6", ("f"(x), "f"(level)), \
      (float, x), (float, level)) \
    X(tex1DGrad, 1D, "tex.grad.1d", "f32", "{%5}], {%6}, {%7}", ("f"(x), "f"(dx), "f"(dy)), \
      (float, x), (float, dx), (float, dy)) \
    X(tex2D, 2D, "tex.2d", "f32", "{%5, %6}]", ("f"(x), "f"(y)), (float, x), (float, y)) \
    X(tex2DLod, 2D, "tex.level.2d", "f32", "{%5, %6}], %7", ("f"(x), "f"(y), "f"(level)), \
      (float, x), (float, y), (float, level)) \
    X(tex2DGrad, 2D, "tex.grad.2d", "f32", "{%5, %6}], {%7, %8}, {%9, %10}", \
      ("f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y)), \
      (float, x), (float, y), (float2, dx), (float2, dy)) \
    X(tex3D, 3D, "tex.3d", "f32", "{%5, %6, %7, %7}]", ("f"(x), "f"(y), "f"(z)), \
      (float, x), (float, y), (float, z)) \
    X(tex3DLod, 3D, "tex.level.3d", "f32", "{%5, %6, %7, %7}], %8", \
      ("f"(x), "f"(y), "f"(z), "f"(level)), (float, x), (float, y), (float, z), (float, level)) \
    X(tex3DGrad, 3D, "tex.grad.3d", "f32", \
      "{%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13}", \
      ("f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z)), \
      (float, x), (float, y), (float, z), (float4, dx), (float4, dy)) \
    X(texCubemap, Cubemap, "tex.cube", "f32", "{%5, %6, %7, %7}]", ("f"(x), "f"(y), "f"(z)), \
      (float, x), (float, y), (float, z)) \
    X(texCubemapLod, Cubemap, "tex.level.cube", "f32", "{%5, %6, %7, %7}], %8", \
      ("f"(x), "f"(y), "f"(z), "f"(level)), (float, x), (float, y), (float, z), (float, level)) \
    X(texCubemapGrad, Cubemap, "tex.grad.cube", "f32", \
      "{%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13}", \
      ("f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z)), \
      (float, x), (float, y), (float, z), (float4, dx), (float4, dy)) \
    X(tex1DLayered, 1DLayered, "tex.a1d", "f32", "{%5, %6}]", ("r"(layer), "f"(x)), \
      (float, x), (int, layer)) \
    X(tex1DLayeredLod, 1DLayered, "tex.level.a1d", "f32", "{%5, %6}], %7", \
      ("r"(layer), "f"(x), "f"(level)), (float, x), (int, layer), (float, level)) \
    X(tex1DLayeredGrad, 1DLayered, "tex.grad.a1d", "f32", "{%5, %6}], {%7}, {%8}", \
      ("r"(layer), "f"(x), "f"(dx), "f"(dy)), (float, x), (int, layer), (float, dx), (float, dy)) \
    X(tex2DLayered, 2DLayered, "tex.a2d", "f32", "{%5, %6, %7, %7}]", \
      ("r"(layer), "f"(x), "f"(y)), (float, x), (float, y), (int, layer)) \
    X(tex2DLayeredLod, 2DLayered, "tex.level.a2d", "f32", "{%5, %6, %7, %7}], %8", \
      ("r"(layer), "f"(x), "f"(y), "f"(level)), \
      (float, x), (float, y), (int, layer), (float, level)) \
    X(tex2DLayeredGrad, 2DLayered, "tex.grad.a2d", "f32", \
      "{%5, %6, %7, %7}], {%8, %9}, {%10, %11}", \
      ("r"(layer), "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y)), \
      (float, x), (float, y), (int, layer), (float2, dx), (float2, dy)) \
    X(texCubemapLayered, CubemapLayered, "tex.acube", "f32", "{%5, %6, %7, %8}]", \
      ("r"(layer), "f"(x), "f"(y), "f"(z)), (float, x), (float, y), (float, z), (int, layer)) \
    X(texCubemapLayeredLod, CubemapLayered, "tex.level.acube", "f32", "{%5, %6, %7, %8}], %9", \
      ("r"(layer), "f"(x), "f"(y), "f"(z), "f"(level)), \
      (float, x), (float, y), (float, z), (int, layer), (float, level)) \
    X(texCubemapLayeredGrad, CubemapLayered, "tex.grad.acube", "f32", \
      "{%5, %6, %7, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14}", \
      ("r"(layer), "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z)), \
      (float, x), (float, y), (float, z), (int, layer), (float4, dx), (float4, dy))
// clang-format on

#define __HEDDLE_OBJECT_FETCH(name, kind, opcode, coordinates, operands, inputs, ...)    \
    __HEDDLE_FETCH_INSTRUCTION(name, opcode, coordinates, operands, inputs, __VA_ARGS__) \
    __HEDDLE_FETCH_FORMS(name, __VA_ARGS__)

__HEDDLE_FETCHES(__HEDDLE_OBJECT_FETCH)

// A gather takes one channel from each of the four texels around a point.
#define __HEDDLE_GATHER(channel)                                                             \
    __HEDDLE_FETCH_INSTRUCTION(gather_##channel, "tld4." #channel ".2d", "f32", "{%5, %6}]", \
                               ("f"(x), "f"(y)), (float, x), (float, y))

__HEDDLE_GATHER(r)
__HEDDLE_GATHER(g)
__HEDDLE_GATHER(b)
__HEDDLE_GATHER(a)

template <class Wide>
__HEDDLE_DEVICE_FN void __heddle_tex2Dgather(Wide (&t)[4], cudaTextureObject_t object, float x,
                                             float y, int channel)
{
    switch (channel) {
    case 1: return __heddle_gather_g(t, object, x, y);
    case 2: return __heddle_gather_b(t, object, x, y);
    case 3: return __heddle_gather_a(t, object, x, y);
    default: return __heddle_gather_r(t, object, x, y);
    }
}

__HEDDLE_FETCH_FORMS(tex2Dgather, (float, x), (float, y), (int, channel, = 0))

#undef __HEDDLE_GATHER
#undef __HEDDLE_OBJECT_FETCH
#undef __HEDDLE_FETCH_FORMS
#undef __HEDDLE_FETCH_INSTRUCTION
#undef __HEDDLE_FETCH_INTO

#endif
#endif
