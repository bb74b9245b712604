// Complex numbers as float2 and double2, for C and C++, on the host and the device.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#ifdef __CUDA__
#define __HEDDLE_COMPLEX_FN static __inline__ __attribute__((host, device, always_inline, nodebug))
#else
#define __HEDDLE_COMPLEX_FN static __inline__
#endif

// `f` is the suffix of the functions for this precision, ours and the C library's.
#define __HEDDLE_COMPLEX(Complex, Real, f)                                                     \
    __HEDDLE_COMPLEX_FN Complex make_##Complex(Real real, Real imaginary)                      \
    {                                                                                          \
        Complex z = {real, imaginary};                                                         \
        return z;                                                                              \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Real cuCreal##f(Complex z)                                             \
    {                                                                                          \
        return z.x;                                                                            \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Real cuCimag##f(Complex z)                                             \
    {                                                                                          \
        return z.y;                                                                            \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Complex cuConj##f(Complex z)                                           \
    {                                                                                          \
        return make_##Complex(z.x, -z.y);                                                      \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Real cuCabs##f(Complex z)                                              \
    {                                                                                          \
        return hypot##f(z.x, z.y);                                                             \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Complex cuCadd##f(Complex a, Complex b)                                \
    {                                                                                          \
        return make_##Complex(a.x + b.x, a.y + b.y);                                           \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Complex cuCsub##f(Complex a, Complex b)                                \
    {                                                                                          \
        return make_##Complex(a.x - b.x, a.y - b.y);                                           \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Complex cuCmul##f(Complex a, Complex b)                                \
    {                                                                                          \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                   \
    }                                                                                          \
    __HEDDLE_COMPLEX_FN Complex cuCfma##f(Complex a, Complex b, Complex c)                     \
    {                                                                                          \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);       \
    }                                                                                          \
    /* The divisor is scaled to about 1, so that its square neither overflows nor vanishes. */ \
    __HEDDLE_COMPLEX_FN Complex cuCdiv##f(Complex a, Complex b)                                \
    {                                                                                          \
        Real size = fmax##f(fabs##f(b.x), fabs##f(b.y));                                       \
        Complex unit = {b.x / size, -b.y / size};                                              \
        Complex product = cuCmul##f(make_##Complex(a.x / size, a.y / size), unit);             \
        Real norm = unit.x * unit.x + unit.y * unit.y;                                         \
        return make_##Complex(product.x / norm, product.y / norm);                             \
    }

__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )

__HEDDLE_COMPLEX_FN cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}
__HEDDLE_COMPLEX_FN cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex(z.x, z.y);
}
__HEDDLE_COMPLEX_FN cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef __HEDDLE_COMPLEX
#undef __HEDDLE_COMPLEX_FN

#endif
