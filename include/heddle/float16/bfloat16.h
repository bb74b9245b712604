// The primitive operations on bfloat16, as bits: one number in a U16, a pair in an unsigned.
// Targets before compute_80 have no instructions for it, and get the same results through float.
#ifndef HEDDLE_FLOAT16_BFLOAT16_H
#define HEDDLE_FLOAT16_BFLOAT16_H

#include "format.h"

namespace __heddle
{

struct Bfloat16 : SmallFloat<8, 7> {
    static __HEDDLE_SHARED_FN float to_float(U16 a) { return bit_cast<float>(unsigned(a) << 16); }

    static __HEDDLE_SHARED_FN U16 from(float x, Rounding rounding = Rounding::_rn)
    {
#if __HEDDLE_ARCH >= 800
        if (rounding == Rounding::_rn) {
            U16 result;
            asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(x));
            return result;
        }
#endif
        // The format is a float's upper half, so a carry into that half is all the rounding needed.
        unsigned bits = bit_cast<unsigned>(x);
        if (bits << 1 > 0xff000000)
            return nan;
        if (rounding == Rounding::_rn)
            bits += 0x7fff + (bits >> 16 & 1);
        else if (rounds_outward(rounding, is_negative(x)))
            bits += 0xffff;
        return U16(bits >> 16);
    }

    static __HEDDLE_SHARED_FN U16 from(double x) { return narrow(x, Rounding::_rn); }

    template <class Integer>
    static __HEDDLE_SHARED_FN U16 from_integer(Integer x, Rounding rounding = Rounding::_rn)
    {
        return from(odd_float(x), rounding);
    }

#if __HEDDLE_ARCH >= 800
    static __HEDDLE_DEVICE_FN U16 fma(U16 a, U16 b, U16 c)
    {
        asm("fma.rn.bf16 %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c));
        return a;
    }

    static __HEDDLE_DEVICE_FN unsigned fma(unsigned a, unsigned b, unsigned c)
    {
        asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
        return a;
    }

#define __HEDDLE_OPERATION(name, op, fused)                                      \
    template <class Bits> static __HEDDLE_SHARED_FN Bits name(Bits a, Bits b)    \
    {                                                                            \
        constexpr Bits ones = Bits(one * 0x10001), signs = Bits(sign * 0x10001); \
        return fused;                                                            \
    }

#else
#ifdef __CUDA__
    // Of the two floats around the exact result, the odd one rounds to bfloat16 as that would.
    static __HEDDLE_DEVICE_FN U16 fma(U16 a, U16 b, U16 c)
    {
        float down = __nvvm_fma_rm_f(to_float(a), to_float(b), to_float(c));
        float up = __nvvm_fma_rp_f(to_float(a), to_float(b), to_float(c));
        return from(bit_cast<unsigned>(down) & 1 ? down : up);
    }

    static __HEDDLE_DEVICE_FN unsigned fma(unsigned a, unsigned b, unsigned c)
    {
        return pack_halves(fma(U16(a), U16(b), U16(c)),
                           fma(U16(a >> 16), U16(b >> 16), U16(c >> 16)));
    }
#endif

    // On the device this is asm, which -ftz does not reach.
#if __HEDDLE_ARCH
#define __HEDDLE_IN_FLOAT(name, op) \
    asm(#name ".rn.f32 %0, %1, %2;" : "=f"(x) : "f"(x), "f"(to_float(b)))
#else
#define __HEDDLE_IN_FLOAT(name, op) x = x op to_float(b)
#endif
#define __HEDDLE_OPERATION(name, op, fused)                                         \
    static __HEDDLE_SHARED_FN U16 name(U16 a, U16 b)                                \
    {                                                                               \
        float x = to_float(a);                                                      \
        __HEDDLE_IN_FLOAT(name, op);                                                \
        return from(x);                                                             \
    }                                                                               \
    static __HEDDLE_SHARED_FN unsigned name(unsigned a, unsigned b)                 \
    {                                                                               \
        return pack_halves(name(U16(a), U16(b)), name(U16(a >> 16), U16(b >> 16))); \
    }
#endif

    __HEDDLE_OPERATION(add, +, fma(a, ones, b))
    __HEDDLE_OPERATION(sub, -, fma(b, Bits(ones | signs), a))
    __HEDDLE_OPERATION(mul, *, fma(a, b, signs))
#undef __HEDDLE_OPERATION
#undef __HEDDLE_IN_FLOAT

    template <class Bits> static __HEDDLE_SHARED_FN Bits add_rn(Bits a, Bits b)
    {
        return add(a, b);
    }
    template <class Bits> static __HEDDLE_SHARED_FN Bits sub_rn(Bits a, Bits b)
    {
        return sub(a, b);
    }
    template <class Bits> static __HEDDLE_SHARED_FN Bits mul_rn(Bits a, Bits b)
    {
        return mul(a, b);
    }

#ifdef __CUDA__
    template <class Bits> static __HEDDLE_DEVICE_FN Bits atomic_add(Bits *address, Bits a)
    {
        Bits seen = 0, expected;
        do {
            expected = seen;
            seen = atomicCAS(address, expected, add(expected, a));
        } while (seen != expected);
        return seen;
    }
#endif
};

} // namespace __heddle

#endif
