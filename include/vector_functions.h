// make_float4 and its kin: one constructor function for each vector type.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__
#pragma GCC system_header

#include "vector_types.h"

#ifdef __clang__
#define __HEDDLE_MAKER __HEDDLE_HELPER __attribute__((nodebug))
#else
#define __HEDDLE_MAKER __HEDDLE_HELPER
#endif

#define __HEDDLE_MAKE(name, parameters, ...)   \
    __HEDDLE_MAKER name make_##name parameters \
    {                                          \
        name __v = {__VA_ARGS__};              \
        return __v;                            \
    }
#define __HEDDLE_MAKE4(name, T) \
    __HEDDLE_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
#define __HEDDLE_FAMILY(name, T)                                 \
    __HEDDLE_MAKE(name##1, (T __x), __x)                         \
    __HEDDLE_MAKE(name##2, (T __x, T __y), __x, __y)             \
    __HEDDLE_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
    __HEDDLE_MAKE4(name##4, T)
#define __HEDDLE_WIDE_FAMILY(name, T) \
    __HEDDLE_FAMILY(name, T) __HEDDLE_MAKE4(name##4_16a, T) __HEDDLE_MAKE4(name##4_32a, T)

__HEDDLE_NARROW_VECTORS(__HEDDLE_FAMILY)
__HEDDLE_WIDE_VECTORS(__HEDDLE_WIDE_FAMILY)

#undef __HEDDLE_WIDE_FAMILY
#undef __HEDDLE_FAMILY
#undef __HEDDLE_MAKE4
#undef __HEDDLE_MAKE
#undef __HEDDLE_MAKER

#endif
