// The 6-bit floating-point formats E2M3 and E3M2, each stored in a byte.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus

namespace __heddle
{

using E2m3 = FiniteFloat<2, 3>;
using E3m2 = FiniteFloat<3, 2>;

template <class Wide>
__HEDDLE_SHARED_FN U8 to_fp6(Wide x, __nv_fp6_interpretation_t format, cudaRoundMode rounding)
{
    return format == __NV_E2M3 ? E2m3::from(x, rounding) : E3m2::from(x, rounding);
}

} // namespace __heddle

__HEDDLE_SHARED_FN __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x,
                                                      __nv_fp6_interpretation_t format)
{
    return __float2half(format == __NV_E2M3 ? __heddle::E2m3::to_float(x)
                                            : __heddle::E3m2::to_float(x));
}

__HEDDLE_WIDENING(fp6, 8)
__HEDDLE_NARROWINGS(fp6, 8, __nv_fp6x2_storage_t, __nv_fp6_interpretation_t, cudaRoundMode)
__HEDDLE_TINY_CLASSES(__heddle::E2m3, fp6, 8, __nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3);
__HEDDLE_TINY_CLASSES(__heddle::E3m2, fp6, 8, __nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2);

#endif
#endif
