// The primitive operations on half, as bits: one number in a U16, a pair in an unsigned.
#ifndef HEDDLE_FLOAT16_HALF_H
#define HEDDLE_FLOAT16_HALF_H

#include "format.h"

namespace __heddle
{

struct Half : SmallFloat<5, 10> {
#if __HEDDLE_ARCH
    static __HEDDLE_SHARED_FN float to_float(U16 a)
    {
        float result;
        asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(a));
        return result;
    }

#define __HEDDLE_NARROW(suffix, modifier, type, reg) \
    if (rounding == Rounding::suffix)                \
        asm("cvt" modifier ".f16" type " %0, %1;" : "=h"(result) : reg(x));

    static __HEDDLE_SHARED_FN U16 from(float x, Rounding rounding = Rounding::_rn)
    {
        U16 result = 0;
        __HEDDLE_ROUNDINGS(__HEDDLE_NARROW, ".f32", "f")
        return result;
    }

    static __HEDDLE_SHARED_FN U16 from(double x, Rounding rounding = Rounding::_rn)
    {
        U16 result = 0;
        __HEDDLE_ROUNDINGS(__HEDDLE_NARROW, ".f64", "d")
        return result;
    }
#undef __HEDDLE_NARROW

#define __HEDDLE_OPERATION_ON(Bits, reg, name, instruction)            \
    static __HEDDLE_SHARED_FN Bits name(Bits a, Bits b)                \
    {                                                                  \
        asm(instruction " %0, %1, %2;" : "=" reg(a) : reg(a), reg(b)); \
        return a;                                                      \
    }
#define __HEDDLE_OPERATION(name, instruction, op)             \
    __HEDDLE_OPERATION_ON(U16, "h", name, instruction ".f16") \
    __HEDDLE_OPERATION_ON(unsigned, "r", name, instruction ".f16x2")

#else
    static __HEDDLE_SHARED_FN float to_float(U16 a)
    {
        if (is_nan(a))
            return bit_cast<float>(0x7fffffff);
        return (a & ~sign) == infinity ? bit_cast<float>((a & sign) << 16 | 0x7f800000) : decode(a);
    }

    template <class Wide>
    static __HEDDLE_SHARED_FN U16 from(Wide x, Rounding rounding = Rounding::_rn)
    {
        return narrow(x, rounding);
    }

// A float is wide enough that rounding to it first changes no sum or product.
#define __HEDDLE_OPERATION(name, instruction, op)                                                 \
    static __HEDDLE_SHARED_FN U16 name(U16 a, U16 b) { return from(to_float(a) op to_float(b)); } \
    static __HEDDLE_SHARED_FN unsigned name(unsigned a, unsigned b)                               \
    {                                                                                             \
        return pack_halves(name(U16(a), U16(b)), name(U16(a >> 16), U16(b >> 16)));               \
    }
#endif

    // Without a rounding in its name, an operation may be fused with another.
    __HEDDLE_OPERATION(add, "add", +)
    __HEDDLE_OPERATION(sub, "sub", -)
    __HEDDLE_OPERATION(mul, "mul", *)
    __HEDDLE_OPERATION(add_rn, "add.rn", +)
    __HEDDLE_OPERATION(sub_rn, "sub.rn", -)
    __HEDDLE_OPERATION(mul_rn, "mul.rn", *)
#undef __HEDDLE_OPERATION
#undef __HEDDLE_OPERATION_ON

    // Every integer that a float cannot hold overflows a half, however it was rounded.
    template <class Integer>
    static __HEDDLE_SHARED_FN U16 from_integer(Integer x, Rounding rounding = Rounding::_rn)
    {
        return from(float(x), rounding);
    }

#ifdef __CUDA__
    static __HEDDLE_DEVICE_FN U16 fma(U16 a, U16 b, U16 c)
    {
        asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c));
        return a;
    }

    static __HEDDLE_DEVICE_FN unsigned fma(unsigned a, unsigned b, unsigned c)
    {
        asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
        return a;
    }

    static __HEDDLE_DEVICE_FN U16 atomic_add(U16 *address, U16 a)
    {
        asm volatile("atom.add.noftz.f16 %0, [%1], %2;"
                     : "=h"(a)
                     : "l"(address), "h"(a)
                     : "memory");
        return a;
    }

    static __HEDDLE_DEVICE_FN unsigned atomic_add(unsigned *address, unsigned a)
    {
        asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;"
                     : "=r"(a)
                     : "l"(address), "r"(a)
                     : "memory");
        return a;
    }
#endif
};

} // namespace __heddle

#endif
