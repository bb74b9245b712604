// Reading and writing surface objects in device code. An x coordinate counts bytes.
#ifndef __SURFACE_INDIRECT_FUNCTIONS_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__

#ifdef __CUDA__

#include "cuda_runtime_api.h"
#include "heddle/device/common.h"

namespace __heddle
{

// A surface moves raw bits, so only an element's size matters. They travel in 32-bit registers.
template <int bytes> struct SurfaceBits {
    unsigned word[4];
};

// The coordinates in the order that PTX takes them.
struct SurfacePlace {
    cudaSurfaceObject_t object;
    int a, b, c;
};

#define __HEDDLE_SURFACE_INPUTS "l"(at.object), "r"(at.a), "r"(at.b), "r"(at.c)
#define __HEDDLE_SURFACE_WORDS(constraint)                                        \
    constraint(bits.word[0]), constraint(bits.word[1]), constraint(bits.word[2]), \
        constraint(bits.word[3])

#define __HEDDLE_SURFACE_LOAD(shape, words, address, boundary)       \
    asm volatile("suld.b." shape boundary " " words ", " address ";" \
                 : __HEDDLE_SURFACE_WORDS("=r")                      \
                 : __HEDDLE_SURFACE_INPUTS                           \
                 : "memory")
#define __HEDDLE_SURFACE_STORE(shape, words, address, boundary)         \
    asm volatile("sust.b." shape boundary " " address ", " words ";"    \
                 :                                                      \
                 : __HEDDLE_SURFACE_WORDS("r"), __HEDDLE_SURFACE_INPUTS \
                 : "memory")

#define __HEDDLE_SURFACE_ACCESS(name, INSTRUCTION, bytes, ...)              \
    __HEDDLE_DEVICE_FN void name(SurfaceBits<bytes> &bits, SurfacePlace at, \
                                 cudaSurfaceBoundaryMode mode)              \
    {                                                                       \
        if (mode == cudaBoundaryModeZero)                                   \
            INSTRUCTION(__VA_ARGS__, ".zero");                              \
        else if (mode == cudaBoundaryModeClamp)                             \
            INSTRUCTION(__VA_ARGS__, ".clamp");                             \
        else                                                                \
            INSTRUCTION(__VA_ARGS__, ".trap");                              \
    }

#define __HEDDLE_SURFACE_SIZE(geometry, address, bytes, type, words)                               \
    __HEDDLE_SURFACE_ACCESS(surface_load_##geometry, __HEDDLE_SURFACE_LOAD, bytes, #geometry type, \
                            words, address)                                                        \
    __HEDDLE_SURFACE_ACCESS(surface_store_##geometry, __HEDDLE_SURFACE_STORE, bytes,               \
                            #geometry type, words, address)

#define __HEDDLE_SURFACE_GEOMETRY(geometry, address)                   \
    __HEDDLE_SURFACE_SIZE(geometry, address, 1, ".b8", "{%0}")         \
    __HEDDLE_SURFACE_SIZE(geometry, address, 2, ".b16", "{%0}")        \
    __HEDDLE_SURFACE_SIZE(geometry, address, 4, ".b32", "{%0}")        \
    __HEDDLE_SURFACE_SIZE(geometry, address, 8, ".v2.b32", "{%0, %1}") \
    __HEDDLE_SURFACE_SIZE(geometry, address, 16, ".v4.b32", "{%0, %1, %2, %3}")

__HEDDLE_SURFACE_GEOMETRY(1d, "[%4, {%5}]")
__HEDDLE_SURFACE_GEOMETRY(2d, "[%4, {%5, %6}]")
__HEDDLE_SURFACE_GEOMETRY(3d, "[%4, {%5, %6, %7, %7}]")
__HEDDLE_SURFACE_GEOMETRY(a1d, "[%4, {%5, %6}]")
__HEDDLE_SURFACE_GEOMETRY(a2d, "[%4, {%5, %6, %7, %7}]")

#undef __HEDDLE_SURFACE_GEOMETRY
#undef __HEDDLE_SURFACE_SIZE
#undef __HEDDLE_SURFACE_ACCESS
#undef __HEDDLE_SURFACE_STORE
#undef __HEDDLE_SURFACE_LOAD
#undef __HEDDLE_SURFACE_WORDS
#undef __HEDDLE_SURFACE_INPUTS

} // namespace __heddle

// Calls X(name, geometry, (coordinates in PTX's order), parameters...). A cube's faces are layers.
// clang-format off
#define __HEDDLE_SURFACES(X) \
    X(1D, 1d, (x, 0, 0), (int, x)) \
    X(2D, 2d, (x, y, 0), (int, x), (int, y)) \
    X(3D, 3d, (x, y, z), (int, x), (int, y), (int, z)) \
    X(1DLayered, a1d, (layer, x, 0), (int, x), (int, layer)) \
    X(2DLayered, a2d, (layer, x, y), (int, x), (int, y), (int, layer)) \
    X(Cubemap, a2d, (face, x, y), (int, x), (int, y), (int, face)) \
    X(CubemapLayered, a2d, (layerFace, x, y), (int, x), (int, y), (int, layerFace))
// clang-format on

#define __HEDDLE_SURFACE_MODE cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __HEDDLE_SURFACE_PLACE(...) {object, __VA_ARGS__}

#define __HEDDLE_OBJECT_ACCESS(name, geometry, place, ...)                                         \
    template <class T>                                                                             \
    __HEDDLE_DEVICE_FN void surf##name##read(T *value, cudaSurfaceObject_t object,                 \
                                             __HEDDLE_PARAMETERS(__VA_ARGS__),                     \
                                             __HEDDLE_SURFACE_MODE)                                \
    {                                                                                              \
        __heddle::SurfaceBits<sizeof(T)> bits;                                                     \
        __heddle::surface_load_##geometry(bits, __HEDDLE_SURFACE_PLACE place, mode);               \
        __builtin_memcpy(static_cast<void *>(value), &bits, sizeof(T));                            \
    }                                                                                              \
    template <class T>                                                                             \
    __HEDDLE_DEVICE_FN T surf##name##read(cudaSurfaceObject_t object,                              \
                                          __HEDDLE_PARAMETERS(__VA_ARGS__), __HEDDLE_SURFACE_MODE) \
    {                                                                                              \
        T value;                                                                                   \
        surf##name##read(&value, object, __HEDDLE_ARGUMENTS(__VA_ARGS__), mode);                   \
        return value;                                                                              \
    }                                                                                              \
    template <class T>                                                                             \
    __HEDDLE_DEVICE_FN void surf##name##write(T value, cudaSurfaceObject_t object,                 \
                                              __HEDDLE_PARAMETERS(__VA_ARGS__),                    \
                                              __HEDDLE_SURFACE_MODE)                               \
    {                                                                                              \
        __heddle::SurfaceBits<sizeof(T)> bits = {};                                                \
        __builtin_memcpy(&bits, &value, sizeof(T));                                                \
        __heddle::surface_store_##geometry(bits, __HEDDLE_SURFACE_PLACE place, mode);              \
    }

__HEDDLE_SURFACES(__HEDDLE_OBJECT_ACCESS)

#undef __HEDDLE_OBJECT_ACCESS
#undef __HEDDLE_SURFACE_PLACE

#endif
#endif
