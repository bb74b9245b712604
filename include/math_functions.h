// The math functions that CUDA adds to C's. Without the CUDA compiler this is just <math.h>.
#pragma once

#if defined(__CUDA__) && defined(__cplusplus)
#include "heddle/math_standard.h"
#endif

#include <math.h>
#include <stdlib.h>

#if defined(__CUDA__) && defined(__cplusplus)
#include "heddle/math_host.h"

#define __HEDDLE_FN_QUATERNARY(T) T, (T __x, T __y, T __z, T __w), (__x, __y, __z, __w)
#define __HEDDLE_FN_SINCOS(T) void, (T __x, T * __sine, T * __cosine), (__x, __sine, __cosine)
#define __HEDDLE_FN_OF_ORDER(T) T, (int __n, T __x), (__n, __x)
#define __HEDDLE_FN_OF_ARRAY(T) T, (int __count, const T *__values), (__count, __values)

__HEDDLE_OVERLOADED(rsqrt, __HEDDLE_FN_UNARY, __HEDDLE_F32(rsqrt_approx))
__HEDDLE_OVERLOADED(rcbrt, __HEDDLE_FN_UNARY, __nv_rcbrtf)
__HEDDLE_OVERLOADED(exp10, __HEDDLE_FN_UNARY, __HEDDLE_FAST(exp10f))
__HEDDLE_OVERLOADED(sinpi, __HEDDLE_FN_UNARY, __nv_sinpif)
__HEDDLE_OVERLOADED(cospi, __HEDDLE_FN_UNARY, __nv_cospif)
__HEDDLE_OVERLOADED(sincos, __HEDDLE_FN_SINCOS, __HEDDLE_FAST(sincosf))
__HEDDLE_OVERLOADED(sincospi, __HEDDLE_FN_SINCOS, __nv_sincospif)
__HEDDLE_OVERLOADED(erfinv, __HEDDLE_FN_UNARY, __nv_erfinvf)
__HEDDLE_OVERLOADED(erfcinv, __HEDDLE_FN_UNARY, __nv_erfcinvf)
__HEDDLE_OVERLOADED(erfcx, __HEDDLE_FN_UNARY, __nv_erfcxf)
__HEDDLE_OVERLOADED(normcdf, __HEDDLE_FN_UNARY, __nv_normcdff)
__HEDDLE_OVERLOADED(normcdfinv, __HEDDLE_FN_UNARY, __nv_normcdfinvf)
__HEDDLE_OVERLOADED(j0, __HEDDLE_FN_UNARY, __nv_j0f)
__HEDDLE_OVERLOADED(j1, __HEDDLE_FN_UNARY, __nv_j1f)
__HEDDLE_OVERLOADED(jn, __HEDDLE_FN_OF_ORDER, __nv_jnf)
__HEDDLE_OVERLOADED(y0, __HEDDLE_FN_UNARY, __nv_y0f)
__HEDDLE_OVERLOADED(y1, __HEDDLE_FN_UNARY, __nv_y1f)
__HEDDLE_OVERLOADED(yn, __HEDDLE_FN_OF_ORDER, __nv_ynf)
__HEDDLE_OVERLOADED(cyl_bessel_i0, __HEDDLE_FN_UNARY, __nv_cyl_bessel_i0f)
__HEDDLE_OVERLOADED(cyl_bessel_i1, __HEDDLE_FN_UNARY, __nv_cyl_bessel_i1f)
__HEDDLE_C_PAIR(rhypot, __HEDDLE_FN_BINARY, __nv_rhypotf)
__HEDDLE_C_PAIR(norm3d, __HEDDLE_FN_TERNARY, __nv_norm3df)
__HEDDLE_C_PAIR(rnorm3d, __HEDDLE_FN_TERNARY, __nv_rnorm3df)
__HEDDLE_C_PAIR(norm4d, __HEDDLE_FN_QUATERNARY, __nv_norm4df)
__HEDDLE_C_PAIR(rnorm4d, __HEDDLE_FN_QUATERNARY, __nv_rnorm4df)
__HEDDLE_C_PAIR(norm, __HEDDLE_FN_OF_ARRAY, __nv_normf)
__HEDDLE_C_PAIR(rnorm, __HEDDLE_FN_OF_ARRAY, __nv_rnormf)

// clang-format off
__HEDDLE_MATH float fdividef(float __x, float __y) { return __x / __y; }
__HEDDLE_MATH double fdivide(double __x, double __y) { return __x / __y; }

// The C library's internal names for the classifications.
#define __HEDDLE_FN_CLASSIFY(single, name, builtin)                                                \
    __HEDDLE_MATH int single(float __x) { return builtin(__x); }                                   \
    __HEDDLE_MATH int name(double __x) { return builtin(__x); }
__HEDDLE_FN_CLASSIFY(__isnanf, __isnan, __builtin_isnan)
__HEDDLE_FN_CLASSIFY(__isinff, __isinf, __builtin_isinf)
__HEDDLE_FN_CLASSIFY(__finitef, __finite, __builtin_isfinite)
__HEDDLE_FN_CLASSIFY(__signbitf, __signbit, __builtin_signbit)
#undef __HEDDLE_FN_CLASSIFY

// Mixed arguments convert as they do in arithmetic: to unsigned, or to double.
#define __HEDDLE_EXTREMES(least, greatest, T, A, B, smaller, larger)                               \
    static inline __attribute__((host, device, always_inline, nodebug))                            \
    T least(A __x, B __y) { return smaller((T)__x, (T)__y); }                                      \
    static inline __attribute__((host, device, always_inline, nodebug))                            \
    T greatest(A __x, B __y) { return larger((T)__x, (T)__y); }
#define __HEDDLE_INTEGER_EXTREMES(least, greatest, T, A, B)                                        \
    __HEDDLE_EXTREMES(least, greatest, T, A, B, __builtin_elementwise_min,                         \
                      __builtin_elementwise_max)
#define __HEDDLE_ANY_SIGN_EXTREMES(T)                                                              \
    __HEDDLE_INTEGER_EXTREMES(min, max, T, T, T)                                                   \
    __HEDDLE_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, T)                                 \
    __HEDDLE_INTEGER_EXTREMES(min, max, unsigned T, T, unsigned T)                                 \
    __HEDDLE_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, unsigned T)
// clang-format on

__HEDDLE_ANY_SIGN_EXTREMES(int)
__HEDDLE_ANY_SIGN_EXTREMES(long)
__HEDDLE_ANY_SIGN_EXTREMES(long long)
__HEDDLE_INTEGER_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
__HEDDLE_INTEGER_EXTREMES(llmin, llmax, long long, long long, long long)
__HEDDLE_INTEGER_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long,
                          unsigned long long)
__HEDDLE_EXTREMES(min, max, float, float, float, __builtin_fminf, __builtin_fmaxf)
__HEDDLE_EXTREMES(min, max, double, float, double, __builtin_fmin, __builtin_fmax)
__HEDDLE_EXTREMES(min, max, double, double, float, __builtin_fmin, __builtin_fmax)
__HEDDLE_EXTREMES(min, max, double, double, double, __builtin_fmin, __builtin_fmax)

// Complex multiplication and division call helpers, which Clang supplies. They need __device__.
#include "host_defines.h"
#include <__clang_cuda_complex_builtins.h>
#endif
