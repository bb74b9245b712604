// The device side of <cmath> and <cstdlib>'s arithmetic. The bodies are in the math library that
// heddle-cc links, under their libdevice names.
//
// This comes before any library header. Clang makes a constexpr function such as std::sin(float)
// callable on the device unless it has already seen a device overload, and the builtin inside that
// function has no PTX form.
#pragma once

#include "math_intrinsics.h"

// A signature is a macro from a type to `result, (parameters), (arguments)`.
#define __HEDDLE_FN_UNARY(T) T, (T __x), (__x)
#define __HEDDLE_FN_BINARY(T) T, (T __x, T __y), (__x, __y)
#define __HEDDLE_FN_TERNARY(T) T, (T __x, T __y, T __z), (__x, __y, __z)
#define __HEDDLE_FN_TO_INT(T) int, (T __x), (__x)
#define __HEDDLE_FN_TO_LONG(T) long, (T __x), (__x)
#define __HEDDLE_FN_TO_LONG_LONG(T) long long, (T __x), (__x)
#define __HEDDLE_FN_WITH_INT(T) T, (T __x, int __n), (__x, __n)
#define __HEDDLE_FN_WITH_LONG(T) T, (T __x, long __n), (__x, __n)
#define __HEDDLE_FN_FREXP(T) T, (T __x, int *__exponent), (__x, __exponent)
#define __HEDDLE_FN_MODF(T) T, (T __x, T * __whole), (__x, __whole)
#define __HEDDLE_FN_REMQUO(T) T, (T __x, T __y, int *__quotient), (__x, __y, __quotient)
#define __HEDDLE_FN_NAN(T) T, (const char *__tag), (__tag)

// clang-format off
#define __HEDDLE_FN_APPLY(macro, ...) macro(__VA_ARGS__)
#define __HEDDLE_FN_DECLARE(name, result, parameters, arguments)                                   \
    extern "C" __attribute__((device)) result name parameters;
#define __HEDDLE_FN_FORWARD(name, callee, result, parameters, arguments)                           \
    __HEDDLE_MATH result name parameters { return callee arguments; }

// Defines C's two functions, name and namef. `single` is what namef calls.
#define __HEDDLE_C_PAIR(name, signature, single)                                                   \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_DECLARE, __nv_##name, signature(double))                         \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_DECLARE, __nv_##name##f, signature(float))                       \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_FORWARD, name, __nv_##name, signature(double))                   \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_FORWARD, name##f, single, signature(float))

// Adds C++'s overload of name for float.
#define __HEDDLE_OVERLOADED(name, signature, single)                                               \
    __HEDDLE_C_PAIR(name, signature, single)                                                       \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_FORWARD, name, single, signature(float))

// Adds both to namespace std. Mixed arguments are promoted by the C++ library's own templates.
#define __HEDDLE_STANDARD(name, signature, single)                                                 \
    __HEDDLE_OVERLOADED(name, signature, single)                                                   \
    namespace std { using ::name; using ::name##f; }

// Adds the overload that takes an integer as a double, where the library's would call a builtin.
#define __HEDDLE_FN_INTEGER(name, result, parameters, arguments)                                   \
    template <class __T, class = typename __heddle_if<__is_integral(__T)>::type>                   \
    __HEDDLE_MATH auto name parameters -> decltype(__nv_##name arguments)                          \
    { return __nv_##name arguments; }                                                              \
    namespace std { using ::name; }
#define __HEDDLE_PROMOTING(name, signature, single)                                                \
    __HEDDLE_STANDARD(name, signature, single)                                                     \
    __HEDDLE_FN_APPLY(__HEDDLE_FN_INTEGER, name, signature(__T))
// clang-format on

template <bool> struct __heddle_if {
};
template <> struct __heddle_if<true> {
    typedef void type;
};

// --use_fast_math turns these functions into the intrinsics of the same name.
#ifdef __HEDDLE_FAST_MATH__
#define __HEDDLE_FAST(name) __##name
#else
#define __HEDDLE_FAST(name) __nv_##name
#endif

#ifdef __HEDDLE_APPROX_SQRT__
#define __HEDDLE_SQRTF __HEDDLE_F32(sqrt_approx)
#else
#define __HEDDLE_SQRTF __fsqrt_rn
#endif

__HEDDLE_PROMOTING(acos, __HEDDLE_FN_UNARY, __nv_acosf)
__HEDDLE_PROMOTING(acosh, __HEDDLE_FN_UNARY, __nv_acoshf)
__HEDDLE_PROMOTING(asin, __HEDDLE_FN_UNARY, __nv_asinf)
__HEDDLE_PROMOTING(asinh, __HEDDLE_FN_UNARY, __nv_asinhf)
__HEDDLE_PROMOTING(atan, __HEDDLE_FN_UNARY, __nv_atanf)
__HEDDLE_PROMOTING(atanh, __HEDDLE_FN_UNARY, __nv_atanhf)
__HEDDLE_PROMOTING(cbrt, __HEDDLE_FN_UNARY, __nv_cbrtf)
__HEDDLE_PROMOTING(ceil, __HEDDLE_FN_UNARY, __nv_ceilf)
__HEDDLE_PROMOTING(cos, __HEDDLE_FN_UNARY, __HEDDLE_FAST(cosf))
__HEDDLE_PROMOTING(cosh, __HEDDLE_FN_UNARY, __nv_coshf)
__HEDDLE_PROMOTING(erf, __HEDDLE_FN_UNARY, __nv_erff)
__HEDDLE_PROMOTING(erfc, __HEDDLE_FN_UNARY, __nv_erfcf)
__HEDDLE_PROMOTING(exp, __HEDDLE_FN_UNARY, __HEDDLE_FAST(expf))
__HEDDLE_PROMOTING(exp2, __HEDDLE_FN_UNARY, __exp2f)
__HEDDLE_PROMOTING(expm1, __HEDDLE_FN_UNARY, __nv_expm1f)
__HEDDLE_PROMOTING(fabs, __HEDDLE_FN_UNARY, __nv_fabsf)
__HEDDLE_PROMOTING(floor, __HEDDLE_FN_UNARY, __nv_floorf)
__HEDDLE_PROMOTING(lgamma, __HEDDLE_FN_UNARY, __nv_lgammaf)
__HEDDLE_PROMOTING(log, __HEDDLE_FN_UNARY, __HEDDLE_FAST(logf))
__HEDDLE_PROMOTING(log10, __HEDDLE_FN_UNARY, __HEDDLE_FAST(log10f))
__HEDDLE_PROMOTING(log1p, __HEDDLE_FN_UNARY, __nv_log1pf)
__HEDDLE_PROMOTING(log2, __HEDDLE_FN_UNARY, __HEDDLE_FAST(log2f))
__HEDDLE_PROMOTING(logb, __HEDDLE_FN_UNARY, __nv_logbf)
__HEDDLE_PROMOTING(nearbyint, __HEDDLE_FN_UNARY, __nv_nearbyintf)
__HEDDLE_PROMOTING(rint, __HEDDLE_FN_UNARY, __nv_rintf)
__HEDDLE_PROMOTING(round, __HEDDLE_FN_UNARY, __nv_roundf)
__HEDDLE_PROMOTING(sin, __HEDDLE_FN_UNARY, __HEDDLE_FAST(sinf))
__HEDDLE_PROMOTING(sinh, __HEDDLE_FN_UNARY, __nv_sinhf)
__HEDDLE_PROMOTING(sqrt, __HEDDLE_FN_UNARY, __HEDDLE_SQRTF)
__HEDDLE_PROMOTING(tan, __HEDDLE_FN_UNARY, __HEDDLE_FAST(tanf))
__HEDDLE_PROMOTING(tanh, __HEDDLE_FN_UNARY, __HEDDLE_FAST(tanhf))
__HEDDLE_PROMOTING(tgamma, __HEDDLE_FN_UNARY, __nv_tgammaf)
__HEDDLE_PROMOTING(trunc, __HEDDLE_FN_UNARY, __nv_truncf)
__HEDDLE_PROMOTING(ilogb, __HEDDLE_FN_TO_INT, __nv_ilogbf)
__HEDDLE_PROMOTING(lrint, __HEDDLE_FN_TO_LONG, __nv_lrintf)
__HEDDLE_PROMOTING(lround, __HEDDLE_FN_TO_LONG, __nv_lroundf)
__HEDDLE_PROMOTING(llrint, __HEDDLE_FN_TO_LONG_LONG, __nv_llrintf)
__HEDDLE_PROMOTING(llround, __HEDDLE_FN_TO_LONG_LONG, __nv_llroundf)
__HEDDLE_PROMOTING(ldexp, __HEDDLE_FN_WITH_INT, __nv_ldexpf)
__HEDDLE_PROMOTING(scalbn, __HEDDLE_FN_WITH_INT, __nv_scalbnf)
__HEDDLE_PROMOTING(scalbln, __HEDDLE_FN_WITH_LONG, __nv_scalblnf)
__HEDDLE_PROMOTING(frexp, __HEDDLE_FN_FREXP, __nv_frexpf)
__HEDDLE_STANDARD(atan2, __HEDDLE_FN_BINARY, __nv_atan2f)
__HEDDLE_STANDARD(copysign, __HEDDLE_FN_BINARY, __nv_copysignf)
__HEDDLE_STANDARD(fdim, __HEDDLE_FN_BINARY, __nv_fdimf)
__HEDDLE_STANDARD(fmax, __HEDDLE_FN_BINARY, __nv_fmaxf)
__HEDDLE_STANDARD(fmin, __HEDDLE_FN_BINARY, __nv_fminf)
__HEDDLE_STANDARD(fmod, __HEDDLE_FN_BINARY, __nv_fmodf)
__HEDDLE_STANDARD(hypot, __HEDDLE_FN_BINARY, __nv_hypotf)
__HEDDLE_STANDARD(nextafter, __HEDDLE_FN_BINARY, __nv_nextafterf)
__HEDDLE_STANDARD(pow, __HEDDLE_FN_BINARY, __HEDDLE_FAST(powf))
__HEDDLE_STANDARD(remainder, __HEDDLE_FN_BINARY, __nv_remainderf)
__HEDDLE_STANDARD(fma, __HEDDLE_FN_TERNARY, __nv_fmaf)
__HEDDLE_STANDARD(modf, __HEDDLE_FN_MODF, __nv_modff)
__HEDDLE_STANDARD(remquo, __HEDDLE_FN_REMQUO, __nv_remquof)
__HEDDLE_C_PAIR(nan, __HEDDLE_FN_NAN, __nv_nanf)

// As in hardware, the most negative integer is its own absolute value.
// clang-format off
__HEDDLE_MATH int abs(int __x) { return __builtin_elementwise_abs(__x); }
__HEDDLE_MATH long abs(long __x) { return __builtin_elementwise_abs(__x); }
__HEDDLE_MATH long long abs(long long __x) { return __builtin_elementwise_abs(__x); }
__HEDDLE_MATH float abs(float __x) { return __builtin_fabsf(__x); }
__HEDDLE_MATH double abs(double __x) { return __builtin_fabs(__x); }
__HEDDLE_MATH long labs(long __x) { return abs(__x); }
__HEDDLE_MATH long long llabs(long long __x) { return abs(__x); }
// clang-format on

namespace std
{
using ::abs;
}
