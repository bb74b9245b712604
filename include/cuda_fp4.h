// The 4-bit floating-point format E2M1, of which a byte holds one or two.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus

namespace __heddle
{

using E2m1 = FiniteFloat<2, 1>;

template <class Wide>
__HEDDLE_SHARED_FN U8 to_fp4(Wide x, __nv_fp4_interpretation_t /*format*/, cudaRoundMode rounding)
{
    return E2m1::from(x, rounding);
}

} // namespace __heddle

__HEDDLE_SHARED_FN __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x,
                                                      __nv_fp4_interpretation_t /*format*/)
{
    return __float2half(__heddle::E2m1::to_float(x));
}

__HEDDLE_WIDENING(fp4, 4)
__HEDDLE_NARROWINGS(fp4, 4, __nv_fp4x2_storage_t, __nv_fp4_interpretation_t, cudaRoundMode)
__HEDDLE_TINY_CLASSES(__heddle::E2m1, fp4, 4, __nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1);

#endif
#endif
