// The built-in vector types, from char1 to double4, and dim3.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#pragma GCC system_header

#include "host_defines.h"

// Calls X(name, element) for each family. Those with 8-byte elements also come as name4_16a and
// name4_32a, which state their alignment.
#define __HEDDLE_NARROW_VECTORS(X) \
    X(char, signed char)           \
    X(uchar, unsigned char)        \
    X(short, short) X(ushort, unsigned short) X(int, int) X(uint, unsigned) X(float, float)
#define __HEDDLE_WIDE_VECTORS(X) \
    X(long, long)                \
    X(ulong, unsigned long)      \
    X(longlong, long long) X(ulonglong, unsigned long long) X(double, double)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators
#define __HEDDLE_VECTOR(name, alignment, ...)  \
    typedef struct __align__(alignment) name { \
        __VA_ARGS__;                           \
    } name;
#define __HEDDLE_FAMILY(name, T)                    \
    __HEDDLE_VECTOR(name##1, sizeof(T), T x)        \
    __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T x, y) \
    __HEDDLE_VECTOR(name##3, sizeof(T), T x, y, z)  \
    __HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)
#define __HEDDLE_WIDE_FAMILY(name, T)              \
    __HEDDLE_FAMILY(name, T)                       \
    __HEDDLE_VECTOR(name##4_16a, 16, T x, y, z, w) \
    __HEDDLE_VECTOR(name##4_32a, 32, T x, y, z, w)
// NOLINTEND(bugprone-macro-parentheses)

__HEDDLE_NARROW_VECTORS(__HEDDLE_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_WIDE_FAMILY)

#undef __HEDDLE_WIDE_FAMILY
#undef __HEDDLE_FAMILY
#undef __HEDDLE_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(unsigned __x = 1, unsigned __y = 1,
                                                unsigned __z = 1)
        : x(__x), y(__y), z(__z)
    {
    }
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
    __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
#else
    __host__ __device__ operator uint3() const
    {
        uint3 __v = {x, y, z};
        return __v;
    }
#endif
#endif
} dim3;

#endif
