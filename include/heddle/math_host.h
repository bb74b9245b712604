// Host versions of the math functions that CUDA has and the C library lacks. They favour brevity
// over speed, and get their accuracy from long double.
#pragma once

#include <math.h>

namespace __heddle_host
{

constexpr long double __pi = 3.14159265358979323846264338327950288L;
constexpr long double __root_pi = 1.77245385090551602729816748334114518L;
constexpr long double __root_two = 1.41421356237309504880168872420969808L;

inline long double __sinpi(long double __x)
{
    long double __turn = remainderl(__x, 2), __size = fabsl(__turn);
    if (__size == 1)
        return copysignl(0, __x);
    return copysignl(sinl(__pi * fminl(__size, 1 - __size)), __turn);
}

inline long double __cospi(long double __x)
{
    return sinl(__pi * (0.5L - fabsl(remainderl(__x, 2))));
}

inline long double __erfcx(double __x)
{
    if (!(__x > 30)) {
        // The exponential magnifies the rounding of the square, so split it.
        long double __high = (float)fmax(__x, -30);
        return expl(__high * __high) * expl((__x - __high) * (__x + __high)) * erfcl(__x);
    }
    long double __series = 1;
    for (int __k = 19; __k > 0; __k -= 2)
        __series = 1 - __series * __k / (2.0L * __x * __x);
    return __series / (__root_pi * __x);
}

// Solves erf(y) = x, given also z = 1 - |x|. Newton's method runs on whichever is accurate.
inline long double __erfinv(long double __x, long double __z)
{
    if (!(__z > 0))
        return __z == 0 ? copysignl(HUGE_VALL, __x) : NAN;
    long double __y = __z < 0.5L ? sqrtl(-logl(__z)) : fabsl(__x);
    for (int __step = 0; __step < 7; __step++) {
        long double __miss =
            __z < 0.5L ? erfcl(__y) * logl(erfcl(__y) / __z) : fabsl(__x) - erfl(__y);
        __y += __miss * expl(__y * __y) * __root_pi / 2;
    }
    return copysignl(__y, __x);
}

inline long double __erfcinv(long double __z)
{
    return __erfinv(1 - __z, __z > 1 ? 2 - __z : __z);
}

} // namespace __heddle_host

// clang-format off
#define __HEDDLE_HOST_FLOAT(name)                                                                  \
    static inline float name(float __x) { return name##f(__x); }
#define __HEDDLE_HOST(name, value)                                                                 \
    static inline double name(double __x)                                                          \
    { using namespace __heddle_host; return (double)(value); }                                     \
    static inline float name##f(float __x) { return (float)name((double)__x); }

__HEDDLE_HOST(rcbrt, 1 / cbrtl(__x))
__HEDDLE_HOST(erfinv, __erfinv(__x, 1 - fabsl(__x)))
__HEDDLE_HOST(erfcinv, __erfcinv(__x))
__HEDDLE_HOST(erfcx, __erfcx(__x))
__HEDDLE_HOST(normcdf, erfcl(-__x / __root_two) / 2)
__HEDDLE_HOST(normcdfinv, 0 - __root_two * __erfcinv(2.0L * __x))

// C23 adopted these, and glibc followed.
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
__HEDDLE_HOST(sinpi, __heddle_host::__sinpi(__x))
__HEDDLE_HOST(cospi, __heddle_host::__cospi(__x))
#endif
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 42
__HEDDLE_HOST(rsqrt, 1 / sqrtl(__x))
#endif

__HEDDLE_HOST_FLOAT(rsqrt) __HEDDLE_HOST_FLOAT(rcbrt) __HEDDLE_HOST_FLOAT(exp10)
__HEDDLE_HOST_FLOAT(sinpi) __HEDDLE_HOST_FLOAT(cospi) __HEDDLE_HOST_FLOAT(erfinv)
__HEDDLE_HOST_FLOAT(erfcinv) __HEDDLE_HOST_FLOAT(erfcx) __HEDDLE_HOST_FLOAT(normcdf)
__HEDDLE_HOST_FLOAT(normcdfinv) __HEDDLE_HOST_FLOAT(j0) __HEDDLE_HOST_FLOAT(j1)
__HEDDLE_HOST_FLOAT(y0) __HEDDLE_HOST_FLOAT(y1)
#undef __HEDDLE_HOST
#undef __HEDDLE_HOST_FLOAT

static inline float jn(int __n, float __x) { return jnf(__n, __x); }
static inline float yn(int __n, float __x) { return ynf(__n, __x); }
static inline void sincos(float __x, float *__s, float *__c) { sincosf(__x, __s, __c); }
// clang-format on

static inline void sincospi(double __x, double *__sine, double *__cosine)
{
    *__sine = sinpi(__x);
    *__cosine = cospi(__x);
}

static inline void sincospif(float __x, float *__sine, float *__cosine)
{
    *__sine = sinpif(__x);
    *__cosine = cospif(__x);
}

static inline void sincospi(float __x, float *__sine, float *__cosine)
{
    sincospif(__x, __sine, __cosine);
}
