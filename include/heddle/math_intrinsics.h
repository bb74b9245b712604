// Floating-point intrinsics: arithmetic in a chosen rounding mode, and the hardware's approximate
// functions. Each single-precision one flushes denormals under -ftz=true.
#pragma once

#define __HEDDLE_MATH static inline __attribute__((device, always_inline, nodebug))

#ifdef __HEDDLE_FTZ__
#define __HEDDLE_F32(instruction) __nvvm_##instruction##_ftz_f
#else
#define __HEDDLE_F32(instruction) __nvvm_##instruction##_f
#endif

// An explicit rounding mode also keeps an add and a multiply from being fused.
// clang-format off
#define __HEDDLE_ROUNDED(mode, ptx)                                                                \
    __HEDDLE_MATH float __fadd_##mode(float __x, float __y)                                        \
    { return __HEDDLE_F32(add_##ptx)(__x, __y); }                                                  \
    __HEDDLE_MATH float __fsub_##mode(float __x, float __y)                                        \
    { return __HEDDLE_F32(add_##ptx)(__x, -__y); }                                                 \
    __HEDDLE_MATH float __fmul_##mode(float __x, float __y)                                        \
    { return __HEDDLE_F32(mul_##ptx)(__x, __y); }                                                  \
    __HEDDLE_MATH float __fdiv_##mode(float __x, float __y)                                        \
    { return __HEDDLE_F32(div_##ptx)(__x, __y); }                                                  \
    __HEDDLE_MATH float __frcp_##mode(float __x) { return __HEDDLE_F32(rcp_##ptx)(__x); }          \
    __HEDDLE_MATH float __fsqrt_##mode(float __x) { return __HEDDLE_F32(sqrt_##ptx)(__x); }        \
    __HEDDLE_MATH float __fmaf_##mode(float __x, float __y, float __z)                             \
    { return __HEDDLE_F32(fma_##ptx)(__x, __y, __z); }                                             \
    __HEDDLE_MATH double __dadd_##mode(double __x, double __y)                                     \
    { return __nvvm_add_##ptx##_d(__x, __y); }                                                     \
    __HEDDLE_MATH double __dsub_##mode(double __x, double __y)                                     \
    { return __nvvm_add_##ptx##_d(__x, -__y); }                                                    \
    __HEDDLE_MATH double __dmul_##mode(double __x, double __y)                                     \
    { return __nvvm_mul_##ptx##_d(__x, __y); }                                                     \
    __HEDDLE_MATH double __ddiv_##mode(double __x, double __y)                                     \
    { return __nvvm_div_##ptx##_d(__x, __y); }                                                     \
    __HEDDLE_MATH double __drcp_##mode(double __x) { return __nvvm_rcp_##ptx##_d(__x); }           \
    __HEDDLE_MATH double __dsqrt_##mode(double __x) { return __nvvm_sqrt_##ptx##_d(__x); }         \
    __HEDDLE_MATH double __fma_##mode(double __x, double __y, double __z)                          \
    { return __nvvm_fma_##ptx##_d(__x, __y, __z); }                                                \
    __HEDDLE_MATH float __fmaf_ieee_##mode(float __x, float __y, float __z)                        \
    { return __nvvm_fma_##ptx##_f(__x, __y, __z); }
__HEDDLE_ROUNDED(rn, rn)
__HEDDLE_ROUNDED(rz, rz)
__HEDDLE_ROUNDED(ru, rp)
__HEDDLE_ROUNDED(rd, rm)
#undef __HEDDLE_ROUNDED

__HEDDLE_MATH float __saturatef(float __x) { return __HEDDLE_F32(saturate)(__x); }
__HEDDLE_MATH float __fdividef(float __x, float __y) { return __HEDDLE_F32(div_approx)(__x, __y); }
__HEDDLE_MATH float __exp2f(float __x) { return __HEDDLE_F32(ex2_approx)(__x); }
__HEDDLE_MATH float __expf(float __x) { return __exp2f(__x * 1.44269504f); }
__HEDDLE_MATH float __exp10f(float __x) { return __exp2f(__x * 3.32192809f); }
__HEDDLE_MATH float __log2f(float __x) { return __HEDDLE_F32(lg2_approx)(__x); }
__HEDDLE_MATH float __logf(float __x) { return __log2f(__x) * 0.693147181f; }
__HEDDLE_MATH float __log10f(float __x) { return __log2f(__x) * 0.301029996f; }
__HEDDLE_MATH float __powf(float __x, float __y) { return __exp2f(__y * __log2f(__x)); }
__HEDDLE_MATH float __sinf(float __x) { return __HEDDLE_F32(sin_approx)(__x); }
__HEDDLE_MATH float __cosf(float __x) { return __HEDDLE_F32(cos_approx)(__x); }
__HEDDLE_MATH float __tanf(float __x) { return __fdividef(__sinf(__x), __cosf(__x)); }
// clang-format on

__HEDDLE_MATH void __sincosf(float __x, float *__sine, float *__cosine)
{
    *__sine = __sinf(__x);
    *__cosine = __cosf(__x);
}

extern "C" __attribute__((device)) float __nv_tanhf(float);
extern "C" __attribute__((device)) float __nv_frsqrt_rn(float);

__HEDDLE_MATH float __tanhf(float __x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
    __asm__("tanh.approx.f32 %0, %0;" : "+f"(__x));
    return __x;
#else
    return __nv_tanhf(__x);
#endif
}

__HEDDLE_MATH float __frsqrt_rn(float __x)
{
    return __nv_frsqrt_rn(__x);
}
