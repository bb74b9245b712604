// What the floats of 8, 6 and 4 bits share: the macros that make their functions and classes.
#ifndef HEDDLE_FLOAT16_TINY_H
#define HEDDLE_FLOAT16_TINY_H

#include "../../cuda_bf16.h"
#include "../../device_types.h"

namespace __heddle
{

__HEDDLE_SHARED_FN float widened(__half_raw a)
{
    return Half::to_float(a.x);
}
__HEDDLE_SHARED_FN float widened(__nv_bfloat16_raw a)
{
    return Bfloat16::to_float(a.x);
}
__HEDDLE_SHARED_FN float widened(float x)
{
    return x;
}
__HEDDLE_SHARED_FN double widened(double x)
{
    return x;
}

// A format with neither infinity nor NaN. Both become its largest number, a NaN the positive one.
template <int exponent_bits, int fraction_bits> struct FiniteFloat {
    using Bits = SmallFloat<exponent_bits, fraction_bits>;

    template <class Wide>
    static __HEDDLE_SHARED_FN U8 from(Wide x, cudaRoundMode mode = cudaRoundNearest)
    {
        if (__builtin_isnan(x))
            return Bits::sign - 1;
        Rounding rounding = mode == cudaRoundNearest  ? Rounding::_rn
                            : mode == cudaRoundZero   ? Rounding::_rz
                            : mode == cudaRoundPosInf ? Rounding::_ru
                                                      : Rounding::_rd;
        return U8(lesser(Bits::encode(x, rounding), Bits::sign - 1) |
                  (is_negative(x) ? Bits::sign : 0));
    }

    static __HEDDLE_SHARED_FN float to_float(unsigned bits)
    {
        return Bits::decode(bits & (2 * Bits::sign - 1));
    }
};

} // namespace __heddle

// As __nv_cvt_float_to_fp8 and __nv_cvt_float2_to_fp8x2, over __heddle::to_fp8. Each takes two
// options. A number takes `width` bits of a pair.
#define __HEDDLE_NARROWING(format, width, Pairs, First, Second, name, Scalar, pair_name, Pair) \
    __HEDDLE_SHARED_FN __heddle::U8 __nv_cvt_##name##_to_##format(Scalar x, First first,       \
                                                                  Second second)               \
    {                                                                                          \
        return __heddle::to_##format(__heddle::widened(x), first, second);                     \
    }                                                                                          \
    __HEDDLE_SHARED_FN Pairs __nv_cvt_##pair_name##_to_##format##x2(Pair pair, First first,    \
                                                                    Second second)             \
    {                                                                                          \
        return Pairs(__nv_cvt_##name##_to_##format(Scalar{pair.x}, first, second) |            \
                     __nv_cvt_##name##_to_##format(Scalar{pair.y}, first, second) << (width)); \
    }

#define __HEDDLE_NARROWINGS(...)                                                  \
    __HEDDLE_NARROWING(__VA_ARGS__, double, double, double2, double2)             \
    __HEDDLE_NARROWING(__VA_ARGS__, float, float, float2, float2)                 \
    __HEDDLE_NARROWING(__VA_ARGS__, halfraw, __half_raw, halfraw2, __half2_raw)   \
    __HEDDLE_NARROWING(__VA_ARGS__, bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, \
                       __nv_bfloat162_raw)

// As __nv_cvt_fp8x2_to_halfraw2, over __nv_cvt_fp8_to_halfraw.
#define __HEDDLE_WIDENING(format, width)                                                \
    __HEDDLE_SHARED_FN __half2_raw __nv_cvt_##format##x2_to_halfraw2(                   \
        __nv_##format##x2_storage_t pair, __nv_##format##_interpretation_t kind)        \
    {                                                                                   \
        return {__nv_cvt_##format##_to_halfraw(__heddle::U8(pair), kind).x,             \
                __nv_cvt_##format##_to_halfraw(__heddle::U8(pair >> (width)), kind).x}; \
    }

#define __HEDDLE_TINY_TO(Integer)                                \
    __HEDDLE_SHARED_FN explicit operator Integer() const         \
    {                                                            \
        return __heddle::saturating_cast<Integer>(float(*this)); \
    }
#define __HEDDLE_TINY_INTEGER(Class, Integer)                                       \
    __HEDDLE_SHARED_FN explicit Class(Integer x) : Class(__heddle::odd_float(x)) {} \
    __HEDDLE_TINY_TO(Integer)
#define __HEDDLE_TINY_SIGNS(Class, Integer) \
    __HEDDLE_TINY_INTEGER(Class, Integer) __HEDDLE_TINY_INTEGER(Class, unsigned Integer)

// What is stated for __half and again for __nv_bfloat16.
#define __HEDDLE_TINY_FLOAT16(Class, Scalar, from_float)                          \
    __HEDDLE_SHARED_FN explicit Class(Scalar a) : Class(__heddle::float_of(a)) {} \
    __HEDDLE_SHARED_FN explicit operator Scalar() const                           \
    {                                                                             \
        return from_float(float(*this));                                          \
    }
#define __HEDDLE_TINY_PAIR(Class, Pair, from_floats)                                              \
    __HEDDLE_SHARED_FN explicit Class(Pair a) : Class(float2{__low2float(a), __high2float(a)}) {} \
    __HEDDLE_SHARED_FN explicit operator Pair() const                                             \
    {                                                                                             \
        return from_floats(this->operator float2());                                              \
    }
#define __HEDDLE_TINY_PAIRS(Class, Pair)                                                          \
    __HEDDLE_SHARED_FN explicit Class(Pair low, Pair high)                                        \
        : Class(                                                                                  \
              float4{__low2float(low), __high2float(low), __low2float(high), __high2float(high)}) \
    {                                                                                             \
    }

// The classes of one, two and four numbers. `Format` has `from` and `to_float`.
#define __HEDDLE_TINY_CLASSES(Format, size, width, One, Two, Four)                                \
    struct One {                                                                                  \
        __nv_##size##_storage_t __x;                                                              \
        One() = default;                                                                          \
        __HEDDLE_SHARED_FN explicit One(float x) : __x(Format::from(x)) {}                        \
        __HEDDLE_SHARED_FN explicit One(double x) : __x(Format::from(x)) {}                       \
        __HEDDLE_SHARED_FN explicit operator float() const                                        \
        {                                                                                         \
            return Format::to_float(__x);                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit operator double() const                                       \
        {                                                                                         \
            return Format::to_float(__x);                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit operator bool() const                                         \
        {                                                                                         \
            return __heddle::bit_cast<unsigned>(float(*this)) << 1 != 0;                          \
        }                                                                                         \
        __HEDDLE_TINY_FLOAT16(One, __half, __float2half)                                          \
        __HEDDLE_TINY_FLOAT16(One, __nv_bfloat16, __float2bfloat16)                               \
        __HEDDLE_TINY_SIGNS(One, short)                                                           \
        __HEDDLE_TINY_SIGNS(One, int)                                                             \
        __HEDDLE_TINY_SIGNS(One, long)                                                            \
        __HEDDLE_TINY_SIGNS(One, long long)                                                       \
        __HEDDLE_TINY_TO(char)                                                                    \
        __HEDDLE_TINY_TO(signed char)                                                             \
        __HEDDLE_TINY_TO(unsigned char)                                                           \
    };                                                                                            \
    struct Two {                                                                                  \
        __nv_##size##x2_storage_t __x;                                                            \
        Two() = default;                                                                          \
        __HEDDLE_SHARED_FN explicit Two(float2 v)                                                 \
            : __x(Format::from(v.x) | Format::from(v.y) << (width))                               \
        {                                                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit Two(double2 v)                                                \
            : __x(Format::from(v.x) | Format::from(v.y) << (width))                               \
        {                                                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit operator float2() const                                       \
        {                                                                                         \
            return {Format::to_float(__heddle::U8(__x)), Format::to_float(__x >> (width))};       \
        }                                                                                         \
        __HEDDLE_TINY_PAIR(Two, __half2, __float22half2_rn)                                       \
        __HEDDLE_TINY_PAIR(Two, __nv_bfloat162, __float22bfloat162_rn)                            \
    };                                                                                            \
    struct Four {                                                                                 \
        __nv_##size##x4_storage_t __x;                                                            \
        Four() = default;                                                                         \
        __HEDDLE_SHARED_FN explicit Four(float4 v)                                                \
            : __x(Two(float2{v.x, v.y}).__x | unsigned(Two(float2{v.z, v.w}).__x) << 2 * (width)) \
        {                                                                                         \
        }                                                                                         \
        /* From any of the vectors of four doubles. */                                            \
        template <class Vector, class = decltype(Vector::w)>                                      \
        __HEDDLE_SHARED_FN explicit Four(Vector v)                                                \
            : __x(Two(double2{v.x, v.y}).__x | unsigned(Two(double2{v.z, v.w}).__x)               \
                                                   << 2 * (width))                                \
        {                                                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN float __at(int i) const                                                \
        {                                                                                         \
            return Format::to_float(__heddle::U8(__x >> i * (width)));                            \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit operator float4() const                                       \
        {                                                                                         \
            return {__at(0), __at(1), __at(2), __at(3)};                                          \
        }                                                                                         \
        __HEDDLE_TINY_PAIRS(Four, __half2)                                                        \
        __HEDDLE_TINY_PAIRS(Four, __nv_bfloat162)                                                 \
    }

#endif
