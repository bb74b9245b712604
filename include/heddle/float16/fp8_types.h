// The classes that hold one, two or four 8-bit floats. Part of cuda_fp8.h.
//
// Conversions to them saturate, and round to nearest; E8M0's round up.
#ifndef HEDDLE_FLOAT16_FP8_TYPES_H
#define HEDDLE_FLOAT16_FP8_TYPES_H

namespace __heddle
{

template <__nv_fp8_interpretation_t format> struct Fp8 {
    template <class Wide> static __HEDDLE_SHARED_FN U8 from(Wide x)
    {
        return to_fp8(x, __NV_SATFINITE, format);
    }
    static __HEDDLE_SHARED_FN float to_float(U8 bits)
    {
        return widened(__nv_cvt_fp8_to_halfraw(bits, format));
    }
};

struct E8m0 {
    template <class Wide> static __HEDDLE_SHARED_FN U8 from(Wide x)
    {
        return to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf);
    }
    static __HEDDLE_SHARED_FN float to_float(U8 bits)
    {
        return widened(__nv_cvt_e8m0_to_bf16raw(bits));
    }
};

template <class Format, class Wide> __HEDDLE_SHARED_FN unsigned pack_fp8(Wide low, Wide high)
{
    return Format::from(low) | unsigned(Format::from(high)) << 8;
}

} // namespace __heddle

#define __HEDDLE_FP8_INTEGER(Class, Integer)                                        \
    __HEDDLE_SHARED_FN explicit Class(Integer x) : Class(__heddle::odd_float(x)) {} \
    __HEDDLE_FP8_TO(Integer)
#define __HEDDLE_FP8_TO(Integer)                                 \
    __HEDDLE_SHARED_FN explicit operator Integer() const         \
    {                                                            \
        return __heddle::saturating_cast<Integer>(float(*this)); \
    }
#define __HEDDLE_FP8_SIGNS(Class, Integer) \
    __HEDDLE_FP8_INTEGER(Class, Integer) __HEDDLE_FP8_INTEGER(Class, unsigned Integer)

// What is stated for __half and again for __nv_bfloat16.
#define __HEDDLE_FP8_FLOAT16(Class, Scalar, from_float)                           \
    __HEDDLE_SHARED_FN explicit Class(Scalar a) : Class(__heddle::float_of(a)) {} \
    __HEDDLE_SHARED_FN explicit operator Scalar() const                           \
    {                                                                             \
        return from_float(float(*this));                                          \
    }
#define __HEDDLE_FP8_PAIR(Class, Pair, from_floats)                                               \
    __HEDDLE_SHARED_FN explicit Class(Pair a) : Class(float2{__low2float(a), __high2float(a)}) {} \
    __HEDDLE_SHARED_FN explicit operator Pair() const                                             \
    {                                                                                             \
        return from_floats(this->operator float2());                                              \
    }
#define __HEDDLE_FP8_PAIRS(Class, Pair)                                                           \
    __HEDDLE_SHARED_FN explicit Class(Pair low, Pair high)                                        \
        : Class(                                                                                  \
              float4{__low2float(low), __high2float(low), __low2float(high), __high2float(high)}) \
    {                                                                                             \
    }

#define __HEDDLE_FP8_CLASSES(Format, One, Two, Four)                                              \
    struct One {                                                                                  \
        __nv_fp8_storage_t __x;                                                                   \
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
        __HEDDLE_FP8_FLOAT16(One, __half, __float2half)                                           \
        __HEDDLE_FP8_FLOAT16(One, __nv_bfloat16, __float2bfloat16)                                \
        __HEDDLE_FP8_SIGNS(One, short)                                                            \
        __HEDDLE_FP8_SIGNS(One, int)                                                              \
        __HEDDLE_FP8_SIGNS(One, long)                                                             \
        __HEDDLE_FP8_SIGNS(One, long long)                                                        \
        __HEDDLE_FP8_TO(char)                                                                     \
        __HEDDLE_FP8_TO(signed char)                                                              \
        __HEDDLE_FP8_TO(unsigned char)                                                            \
    };                                                                                            \
    struct Two {                                                                                  \
        __nv_fp8x2_storage_t __x;                                                                 \
        Two() = default;                                                                          \
        __HEDDLE_SHARED_FN explicit Two(float2 v) : __x(__heddle::pack_fp8<Format>(v.x, v.y)) {}  \
        __HEDDLE_SHARED_FN explicit Two(double2 v) : __x(__heddle::pack_fp8<Format>(v.x, v.y)) {} \
        __HEDDLE_SHARED_FN explicit operator float2() const                                       \
        {                                                                                         \
            return {Format::to_float(__x & 0xff), Format::to_float(__x >> 8)};                    \
        }                                                                                         \
        __HEDDLE_FP8_PAIR(Two, __half2, __float22half2_rn)                                        \
        __HEDDLE_FP8_PAIR(Two, __nv_bfloat162, __float22bfloat162_rn)                             \
    };                                                                                            \
    struct Four {                                                                                 \
        __nv_fp8x4_storage_t __x;                                                                 \
        Four() = default;                                                                         \
        template <class Vector, class = decltype(Vector::w + 0.0F)>                               \
        __HEDDLE_SHARED_FN explicit Four(Vector v)                                                \
            : __x(__heddle::pack_fp8<Format>(v.x, v.y) | __heddle::pack_fp8<Format>(v.z, v.w)     \
                                                             << 16)                               \
        {                                                                                         \
        }                                                                                         \
        __HEDDLE_SHARED_FN explicit operator float4() const                                       \
        {                                                                                         \
            return {Format::to_float(__x & 0xff), Format::to_float(__x >> 8 & 0xff),              \
                    Format::to_float(__x >> 16 & 0xff), Format::to_float(__x >> 24)};             \
        }                                                                                         \
        __HEDDLE_FP8_PAIRS(Four, __half2)                                                         \
        __HEDDLE_FP8_PAIRS(Four, __nv_bfloat162)                                                  \
    }

__HEDDLE_FP8_CLASSES(__heddle::Fp8<__NV_E4M3>, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3);
__HEDDLE_FP8_CLASSES(__heddle::Fp8<__NV_E5M2>, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2);
__HEDDLE_FP8_CLASSES(__heddle::E8m0, __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0);

#undef __HEDDLE_FP8_CLASSES
#undef __HEDDLE_FP8_PAIRS
#undef __HEDDLE_FP8_PAIR
#undef __HEDDLE_FP8_FLOAT16
#undef __HEDDLE_FP8_SIGNS
#undef __HEDDLE_FP8_TO
#undef __HEDDLE_FP8_INTEGER

#endif
