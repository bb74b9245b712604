// The vocabulary of the math library. Every source file is written once for the type `real` and
// compiled twice, with SINGLE set to 1 and to 0.
//
// The same PTX runs on a GPU and 32 lanes wide on a CPU, so a common path has no table and no
// branch: it computes both sides and selects. Nothing here depends on the program's -fmad or
// -prec-* options: contraction is off, and each division and root names its instruction.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if SINGLE
typedef float real;
typedef uint32_t Bits;
typedef uint64_t WideBits;
#define PICK(in_single, in_double) in_single
#define MATH(name) __nv_##name##f
#else
typedef double real;
typedef uint64_t Bits;
typedef unsigned __int128 WideBits;
#define PICK(in_single, in_double) in_double
#define MATH(name) __nv_##name
#endif

// The unevaluated sum hi + lo.
typedef struct {
    real hi, lo;
} Pair;

#if SINGLE
#include "coefficients_f32.h"
#else
#include "coefficients_f64.h"
#endif

#define INLINE static inline __attribute__((always_inline))
#define EXPORT __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define R(constant) ((real)(constant))
#define INF R(__builtin_inf())
#define NOT_A_NUMBER PICK(__builtin_nanf("0x3fffff"), -__builtin_nan(""))

enum { WIDTH = PICK(32, 64), FRACTION_BITS = PICK(23, 52), BIAS = PICK(127, 1023) };
#define SIGN_BIT ((Bits)1 << (WIDTH - 1))
#define FRACTION_MASK (((Bits)1 << FRACTION_BITS) - 1)
#define LEAST_NORMAL PICK(0x1p-126f, 0x1p-1022)
#define EPSILON PICK(0x1p-23f, 0x1p-52)
// Adding this rounds a small number to an integer, and leaves that integer in the low bits.
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

// A single-precision instruction in the form that the program's -ftz option asks for. Plain
// arithmetic follows that option by itself. Clang 19 marks its builtin for this as never returning.
int compile_option(const char *name) __asm__("llvm.nvvm.reflect");
#define FLUSHABLE(instruction, ...)                                           \
    (compile_option("__CUDA_FTZ") ? __nvvm_##instruction##_ftz_f(__VA_ARGS__) \
                                  : __nvvm_##instruction##_f(__VA_ARGS__))

#define fma PICK(__builtin_fmaf, __builtin_fma)
#define fabs PICK(__builtin_fabsf, __builtin_fabs)
#define fmin PICK(__builtin_fminf, __builtin_fmin)
#define fmax PICK(__builtin_fmaxf, __builtin_fmax)
#define copysign PICK(__builtin_copysignf, __builtin_copysign)
#define rint PICK(__builtin_rintf, __builtin_rint)
#define trunc PICK(__builtin_truncf, __builtin_trunc)
#define sqrt(x) PICK(FLUSHABLE(sqrt_rn, x), __nvvm_sqrt_rn_d(x))
#define divide(x, y) PICK(FLUSHABLE(div_rn, x, y), __nvvm_div_rn_d(x, y))
#define rsqrt PICK(__nvvm_rsqrt_approx_ftz_f, __nvvm_rsqrt_approx_d)
#define rough_reciprocal PICK(__nvvm_rcp_approx_ftz_f, __nvvm_rcp_approx_ftz_d)

// What one source file takes from another.
real MATH(exp)(real x);
real MATH(log)(real x);
real MATH(log1p)(real x);
real MATH(sinpi)(real x);
void MATH(sincos)(real x, real *sine, real *cosine);
real MATH(frexp)(real x, int *exponent);
real MATH(ldexp)(real x, int n);
int MATH(ilogb)(real x);

typedef union {
    real value;
    Bits bits;
} Encoding;

INLINE Bits bits_of(real x)
{
    return (Encoding){.value = x}.bits;
}

INLINE real from_bits(Bits bits)
{
    return (Encoding){.bits = bits}.value;
}

// 2^n, for n in the normal range. The high bits of n do not matter.
INLINE real power_of_two(Bits n)
{
    return from_bits((n + BIAS) << FRACTION_BITS);
}

// Unlike fmin and fmax, these keep a NaN in x.
INLINE real at_most(real x, real limit)
{
    return x > limit ? limit : x;
}

INLINE real at_least(real x, real limit)
{
    return x < limit ? limit : x;
}

INLINE real horner(real x, const real *coefficients, int count)
{
    real sum = coefficients[count - 1];
#pragma unroll
    for (int i = count - 2; i >= 0; i--)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}
#define POLY(name, x) horner(x, name##_POLY, sizeof name##_POLY / sizeof(real))

// 1 / x within one ulp, where both are normal numbers.
INLINE real reciprocal(real x)
{
    real r = rough_reciprocal(x);
    if (SINGLE)
        return r;
    real miss = fma(-x, r, 1);
    return fma(r, fma(miss, miss, miss), r);
}

// The compiler drops the addition of a negative zero, but not of a positive one.
INLINE Pair pair_of(real x)
{
    return (Pair){x, R(-0.0)};
}

// The exact sum, when |a| >= |b| or a is zero.
INLINE Pair ordered_sum(real a, real b)
{
    real hi = a + b;
    return (Pair){hi, (a - hi) + b};
}

INLINE Pair exact_sum(real a, real b)
{
    real hi = a + b, from_b = hi - a;
    return (Pair){hi, (a - (hi - from_b)) + (b - from_b)};
}

INLINE Pair exact_product(real a, real b)
{
    real hi = a * b;
    return (Pair){hi, fma(a, b, -hi)};
}

INLINE Pair pair_negate(Pair a)
{
    return (Pair){-a.hi, -a.lo};
}

INLINE Pair pair_add(Pair a, Pair b)
{
    Pair sum = exact_sum(a.hi, b.hi);
    return (Pair){sum.hi, sum.lo + (a.lo + b.lo)};
}

INLINE Pair pair_times(Pair a, real b)
{
    Pair product = exact_product(a.hi, b);
    return (Pair){product.hi, fma(a.lo, b, product.lo)};
}

INLINE Pair pair_divide(Pair a, Pair b)
{
    real r = reciprocal(b.hi), q = a.hi * r;
    return (Pair){q, r * fma(-q, b.lo, fma(-q, b.hi, a.hi) + a.lo)};
}

INLINE real pair_value(Pair a)
{
    return a.hi + a.lo;
}
