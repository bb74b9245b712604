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

namespace __heddle
{

constexpr unsigned fp8_nan = 0x7f;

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

#define __HEDDLE_TO_FP8(format, Option, name, Scalar, pair_name, Pair)                           \
    __HEDDLE_SHARED_FN __nv_fp8_storage_t __nv_cvt_##name##_to_##format(                         \
        Scalar x, __nv_saturation_t saturation, Option option)                                   \
    {                                                                                            \
        return __heddle::to_##format(__heddle::widened(x), saturation, option);                  \
    }                                                                                            \
    __HEDDLE_SHARED_FN __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_##format##x2(              \
        Pair pair, __nv_saturation_t saturation, Option option)                                  \
    {                                                                                            \
        return __heddle::U16(__nv_cvt_##name##_to_##format(Scalar{pair.x}, saturation, option) | \
                             __nv_cvt_##name##_to_##format(Scalar{pair.y}, saturation, option)   \
                                 << 8);                                                          \
    }

__HEDDLE_TO_FP8(fp8, __nv_fp8_interpretation_t, double, double, double2, double2)
__HEDDLE_TO_FP8(fp8, __nv_fp8_interpretation_t, float, float, float2, float2)
__HEDDLE_TO_FP8(fp8, __nv_fp8_interpretation_t, halfraw, __half_raw, halfraw2, __half2_raw)
__HEDDLE_TO_FP8(fp8, __nv_fp8_interpretation_t, bfloat16raw, __nv_bfloat16_raw, bfloat16raw2,
                __nv_bfloat162_raw)
__HEDDLE_TO_FP8(e8m0, cudaRoundMode, double, double, double2, double2)
__HEDDLE_TO_FP8(e8m0, cudaRoundMode, float, float, float2, float2)
__HEDDLE_TO_FP8(e8m0, cudaRoundMode, bfloat16raw, __nv_bfloat16_raw, bfloat162raw,
                __nv_bfloat162_raw)
#undef __HEDDLE_TO_FP8

__HEDDLE_SHARED_FN __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                      __nv_fp8_interpretation_t format)
{
    using namespace __heddle;
    if (format == __NV_E5M2)
        return {U16(SmallFloat<5, 2>::is_nan(x) ? Half::nan : x << 8U)};
    return {(x & fp8_nan) == fp8_nan ? U16(Half::nan) : Half::from(SmallFloat<4, 3>::decode(x))};
}

__HEDDLE_SHARED_FN __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair,
                                                          __nv_fp8_interpretation_t format)
{
    return {__nv_cvt_fp8_to_halfraw(__heddle::U8(pair), format).x,
            __nv_cvt_fp8_to_halfraw(__heddle::U8(pair >> 8), format).x};
}

__HEDDLE_SHARED_FN __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x)
{
    return {__heddle::U16(x == 0xff ? __heddle::Bfloat16::nan : x == 0 ? 0x40 : x << 7U)};
}

__HEDDLE_SHARED_FN __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair)
{
    return {__nv_cvt_e8m0_to_bf16raw(__heddle::U8(pair)).x,
            __nv_cvt_e8m0_to_bf16raw(__heddle::U8(pair >> 8)).x};
}

#include "heddle/float16/fp8_types.h"

#endif
#endif
