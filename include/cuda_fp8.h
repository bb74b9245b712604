// The 8-bit floating-point formats E4M3, E5M2 and E8M0: conversions, and classes for storage.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#include "heddle/float16/tiny.h"

namespace __heddle
{

constexpr unsigned fp8_nan = 0x7f;

// E4M3 has no infinity: its last exponent holds numbers, up to the one NaN.
template <class Wide>
__HEDDLE_SHARED_FN U8 to_fp8(Wide x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)
{
    if (__builtin_isnan(x))
        return fp8_nan;
    bool e4m3 = format == __NV_E4M3;
    unsigned size = e4m3 ? SmallFloat<4, 3>::encode(x, Rounding::_rn)
                         : SmallFloat<5, 2>::encode(x, Rounding::_rn);
    unsigned too_big = e4m3 ? fp8_nan : SmallFloat<5, 2>::infinity;
    return U8(lesser(size, too_big - (saturation == __NV_SATFINITE)) | is_negative(x) << 7);
}

// E8M0 is an exponent alone, from 2^-127 up to 2^127, then NaN. It rounds |x| up or toward zero.
template <class Wide>
__HEDDLE_SHARED_FN U8 to_e8m0(Wide x, __nv_saturation_t saturation, cudaRoundMode rounding)
{
    if (__builtin_isnan(x))
        return 0xff;
    // A double holds even the smallest of these powers as a normal number.
    U64 bits = bit_cast<U64>(double(x)) << 1;
    int exponent = int(bits >> 53) - 1023 + (rounding == cudaRoundPosInf && bits << 11 != 0);
    bool overflows =
        saturation == __NV_NOSAT && (rounding == cudaRoundPosInf || __builtin_isinf(x));
    return U8(lesser(greater(exponent + 127, 0), 0xfe + overflows));
}

} // namespace __heddle

__HEDDLE_NARROWINGS(fp8, 8, __nv_fp8x2_storage_t, __nv_saturation_t, __nv_fp8_interpretation_t)

#define __HEDDLE_TO_E8M0(...) \
    __HEDDLE_NARROWING(e8m0, 8, __nv_fp8x2_storage_t, __nv_saturation_t, cudaRoundMode, __VA_ARGS__)
__HEDDLE_TO_E8M0(double, double, double2, double2)
__HEDDLE_TO_E8M0(float, float, float2, float2)
__HEDDLE_TO_E8M0(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw)
#undef __HEDDLE_TO_E8M0

__HEDDLE_SHARED_FN __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                      __nv_fp8_interpretation_t format)
{
    using namespace __heddle;
    if (format == __NV_E5M2)
        return {U16(SmallFloat<5, 2>::is_nan(x) ? Half::nan : x << 8U)};
    return {(x & fp8_nan) == fp8_nan ? U16(Half::nan) : Half::from(SmallFloat<4, 3>::decode(x))};
}

__HEDDLE_WIDENING(fp8, 8)

__HEDDLE_SHARED_FN __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x)
{
    return {__heddle::U16(x == 0xff ? __heddle::Bfloat16::nan : x == 0 ? 0x40 : x << 7U)};
}

__HEDDLE_SHARED_FN __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair)
{
    return {__nv_cvt_e8m0_to_bf16raw(__heddle::U8(pair)).x,
            __nv_cvt_e8m0_to_bf16raw(__heddle::U8(pair >> 8)).x};
}

// The classes saturate, and round to nearest; E8M0's round up.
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

} // namespace __heddle

__HEDDLE_TINY_CLASSES(__heddle::Fp8<__NV_E4M3>, fp8, 8, __nv_fp8_e4m3, __nv_fp8x2_e4m3,
                      __nv_fp8x4_e4m3);
__HEDDLE_TINY_CLASSES(__heddle::Fp8<__NV_E5M2>, fp8, 8, __nv_fp8_e5m2, __nv_fp8x2_e5m2,
                      __nv_fp8x4_e5m2);
__HEDDLE_TINY_CLASSES(__heddle::E8m0, fp8, 8, __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0);

#endif
#endif
