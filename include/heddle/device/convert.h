// Conversions with a named rounding, and reinterpretations of bits.
#ifndef HEDDLE_DEVICE_CONVERT_H
#define HEDDLE_DEVICE_CONVERT_H

#include "common.h"

// These are asm because LLVM turns some of its own into casts, undefined where PTX saturates.
#define __HEDDLE_CONVERT(suffix, rounding, name, To, to_reg, From, from_reg, types) \
    __HEDDLE_DEVICE_FN To name##suffix(From x)                                      \
    {                                                                               \
        To result;                                                                  \
        asm("cvt" rounding types " %0, %1;" : "=" to_reg(result) : from_reg(x));    \
        return result;                                                              \
    }

#ifdef __HEDDLE_FTZ__
#define __HEDDLE_FLUSH ".ftz"
#else
#define __HEDDLE_FLUSH ""
#endif

#define __HEDDLE_INTEGER_CONVERSIONS(name, Integer, type, reg)                       \
    __HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __float2##name, Integer, reg, float, "f",   \
                       "i" __HEDDLE_FLUSH type ".f32")                               \
    __HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __double2##name, Integer, reg, double, "d", \
                       "i" type ".f64")                                              \
    __HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __##name##2float, float, "f", Integer, reg, ".f32" type)

__HEDDLE_INTEGER_CONVERSIONS(int, int, ".s32", "r")
__HEDDLE_INTEGER_CONVERSIONS(uint, unsigned, ".u32", "r")
__HEDDLE_INTEGER_CONVERSIONS(ll, long long, ".s64", "l")
__HEDDLE_INTEGER_CONVERSIONS(ull, unsigned long long, ".u64", "l")
__HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __ll2double, double, "d", long long, "l", ".f64.s64")
__HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __ull2double, double, "d", unsigned long long, "l", ".f64.u64")
__HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __double2float, float, "f", double, "d",
                   __HEDDLE_FLUSH ".f32.f64")

#undef __HEDDLE_INTEGER_CONVERSIONS
#undef __HEDDLE_CONVERT

__HEDDLE_DEVICE_FN double __int2double_rn(int x)
{
    return x;
}
__HEDDLE_DEVICE_FN double __uint2double_rn(unsigned x)
{
    return x;
}

__HEDDLE_DEVICE_FN int __float_as_int(float x)
{
    return __builtin_bit_cast(int, x);
}
__HEDDLE_DEVICE_FN unsigned __float_as_uint(float x)
{
    return __builtin_bit_cast(unsigned, x);
}
__HEDDLE_DEVICE_FN float __int_as_float(int x)
{
    return __builtin_bit_cast(float, x);
}
__HEDDLE_DEVICE_FN float __uint_as_float(unsigned x)
{
    return __builtin_bit_cast(float, x);
}
__HEDDLE_DEVICE_FN long long __double_as_longlong(double x)
{
    return __builtin_bit_cast(long long, x);
}
__HEDDLE_DEVICE_FN double __longlong_as_double(long long x)
{
    return __builtin_bit_cast(double, x);
}
__HEDDLE_DEVICE_FN int __double2hiint(double x)
{
    return __nvvm_d2i_hi(x);
}
__HEDDLE_DEVICE_FN int __double2loint(double x)
{
    return __nvvm_d2i_lo(x);
}
__HEDDLE_DEVICE_FN double __hiloint2double(int high, int low)
{
    return __nvvm_lohi_i2d(low, high);
}

#endif
