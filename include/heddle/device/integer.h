// Integer intrinsics: bit counts and permutations, partial products, averages and dot products.
#ifndef HEDDLE_DEVICE_INTEGER_H
#define HEDDLE_DEVICE_INTEGER_H

#include "../../vector_types.h"
#include "common.h"

__HEDDLE_DEVICE_FN unsigned __brev(unsigned x)
{
    return __builtin_bitreverse32(x);
}
__HEDDLE_DEVICE_FN unsigned long long __brevll(unsigned long long x)
{
    return __builtin_bitreverse64(x);
}
__HEDDLE_DEVICE_FN int __clz(int x)
{
    return __builtin_clzg(unsigned(x), 32);
}
__HEDDLE_DEVICE_FN int __clzll(long long x)
{
    return __builtin_clzg((unsigned long long)x, 64);
}
__HEDDLE_DEVICE_FN int __ffs(int x)
{
    return __builtin_ffs(x);
}
__HEDDLE_DEVICE_FN int __ffsll(long long x)
{
    return __builtin_ffsll(x);
}
__HEDDLE_DEVICE_FN int __popc(unsigned x)
{
    return __builtin_popcount(x);
}
__HEDDLE_DEVICE_FN int __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}
__HEDDLE_DEVICE_FN unsigned __fns(unsigned mask, unsigned base, int offset)
{
    return __nvvm_fns(mask, base, offset);
}

// The top bit of each selector, which makes prmt copy a sign, is not part of this function.
__HEDDLE_DEVICE_FN unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors)
{
    return __nvvm_prmt(x, y, selectors & 0x7777);
}

__HEDDLE_SHARED_FN unsigned short __nv_bswap16(unsigned short x)
{
    return __builtin_bswap16(x);
}
__HEDDLE_SHARED_FN unsigned __nv_bswap32(unsigned x)
{
    return __builtin_bswap32(x);
}
__HEDDLE_SHARED_FN unsigned long long __nv_bswap64(unsigned long long x)
{
    return __builtin_bswap64(x);
}

__HEDDLE_DEVICE_FN int __mul24(int x, int y)
{
    return __nvvm_mul24_i(x, y);
}
__HEDDLE_DEVICE_FN unsigned __umul24(unsigned x, unsigned y)
{
    return __nvvm_mul24_ui(x, y);
}
__HEDDLE_DEVICE_FN int __mulhi(int x, int y)
{
    return __nvvm_mulhi_i(x, y);
}
__HEDDLE_DEVICE_FN unsigned __umulhi(unsigned x, unsigned y)
{
    return __nvvm_mulhi_ui(x, y);
}
__HEDDLE_DEVICE_FN long long __mul64hi(long long x, long long y)
{
    return __nvvm_mulhi_ll(x, y);
}
__HEDDLE_DEVICE_FN unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    return __nvvm_mulhi_ull(x, y);
}
__HEDDLE_DEVICE_FN unsigned __sad(int x, int y, unsigned sum)
{
    return __nvvm_sad_i(x, y, sum);
}
__HEDDLE_DEVICE_FN unsigned __usad(unsigned x, unsigned y, unsigned sum)
{
    return __nvvm_sad_ui(x, y, sum);
}

// Averages that cannot overflow, rounded down and up.
__HEDDLE_DEVICE_FN int __hadd(int x, int y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__HEDDLE_DEVICE_FN unsigned __uhadd(unsigned x, unsigned y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__HEDDLE_DEVICE_FN int __rhadd(int x, int y)
{
    return (x | y) - ((x ^ y) >> 1);
}
__HEDDLE_DEVICE_FN unsigned __urhadd(unsigned x, unsigned y)
{
    return (x | y) - ((x ^ y) >> 1);
}

#define __HEDDLE_PTX_OF_3(Value, name, instruction)                                  \
    __HEDDLE_OVERLOAD Value name(Value a, Value b, Value c)                          \
    {                                                                                \
        Value result;                                                                \
        asm(instruction " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c)); \
        return result;                                                               \
    }

__HEDDLE_PTX_OF_3(unsigned, __funnelshift_l, "shf.l.wrap.b32")
__HEDDLE_PTX_OF_3(unsigned, __funnelshift_lc, "shf.l.clamp.b32")
__HEDDLE_PTX_OF_3(unsigned, __funnelshift_r, "shf.r.wrap.b32")
__HEDDLE_PTX_OF_3(unsigned, __funnelshift_rc, "shf.r.clamp.b32")

// A dot product takes its operands packed in integers, or as vectors.
#define __HEDDLE_DOT(name, instruction, Signed, Unsigned)                                 \
    __HEDDLE_PTX_OF_3(int, name, instruction ".s32.s32")                                  \
    __HEDDLE_PTX_OF_3(unsigned, name, instruction ".u32.u32")                             \
    __HEDDLE_OVERLOAD int name(Signed a, char4 b, int c)                                  \
    {                                                                                     \
        return name(__heddle::bit_cast<int>(a), __heddle::bit_cast<int>(b), c);           \
    }                                                                                     \
    __HEDDLE_OVERLOAD unsigned name(Unsigned a, uchar4 b, unsigned c)                     \
    {                                                                                     \
        return name(__heddle::bit_cast<unsigned>(a), __heddle::bit_cast<unsigned>(b), c); \
    }

__HEDDLE_DOT(__dp4a, "dp4a", char4, uchar4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo", short2, ushort2)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi", short2, ushort2)

#undef __HEDDLE_DOT
#undef __HEDDLE_PTX_OF_3

#endif
