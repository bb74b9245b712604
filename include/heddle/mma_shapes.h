// The table of wmma's element types and shapes, and Clang's builtins for each. Part of mma.h.
#ifndef HEDDLE_MMA_SHAPES_H
#define HEDDLE_MMA_SHAPES_H

namespace __heddle
{

namespace wmma = nvcuda::wmma;

template <class Element> struct MatrixElement {
    using Value = Element;
    using Storage = Element;
    using InMemory = Element;
    static constexpr int packed = 1;
    static __HEDDLE_DEVICE_FN Storage repeated(Storage value) { return value; }
};

template <> struct MatrixElement<wmma::precision::tf32> : MatrixElement<float> {
    using Value = wmma::precision::tf32;
};

template <class Element, class Word, int bits> struct PackedElement {
    using Value = Element;
    using Storage = Word;
    using InMemory = void;
    static constexpr int packed = 32 / bits;
    static constexpr unsigned mask = (1 << bits) - 1;
    static __HEDDLE_DEVICE_FN Storage repeated(Storage value)
    {
        return (value & mask) * (~0U / mask);
    }
};

using S4 = wmma::experimental::precision::s4;
using U4 = wmma::experimental::precision::u4;
using B1 = wmma::experimental::precision::b1;
template <> struct MatrixElement<S4> : PackedElement<S4, int, 4> {
};
template <> struct MatrixElement<U4> : PackedElement<U4, unsigned, 4> {
};
template <> struct MatrixElement<B1> : PackedElement<B1, unsigned, 1> {
};

template <class Real> __HEDDLE_DEVICE_FN Real clamped(Real x, Real limit)
{
    return __builtin_isnan(x) ? 0 : lesser(greater(x, -limit), limit);
}
__HEDDLE_DEVICE_FN double made_finite(double x)
{
    return clamped(x, __DBL_MAX__);
}
__HEDDLE_DEVICE_FN float made_finite(float x)
{
    return clamped(x, __FLT_MAX__);
}
__HEDDLE_DEVICE_FN __half made_finite(__half x)
{
    return __float2half(clamped(__half2float(x), 65504.0F));
}

template <class Use, int m, int n, int k, class Element> struct MatrixPart;
template <int m, int n, int k, class Result, class Input, class Addend> struct MatrixProduct;

// `Register` is the type that the builtins point to, and `elements` a thread's share.
#define __HEDDLE_LOAD(Register, elements, builtin)                                       \
    static constexpr int count = elements;                                               \
    template <int by_column>                                                             \
    static __HEDDLE_DEVICE_FN void load(void *part, const void *matrix, unsigned stride) \
    {                                                                                    \
        builtin((Register *)part, (const Register *)matrix, stride, by_column);          \
    }

#define __HEDDLE_INPUTS(m, n, k, Element, Register, a_count, b_count, prefix, suffix) \
    template <> struct MatrixPart<wmma::matrix_a, m, n, k, Element> {                 \
        __HEDDLE_LOAD(Register, a_count, prefix##_ld_a##suffix)                       \
    };                                                                                \
    template <> struct MatrixPart<wmma::matrix_b, m, n, k, Element> {                 \
        __HEDDLE_LOAD(Register, b_count, prefix##_ld_b##suffix)                       \
    }

#define __HEDDLE_ACCUMULATOR(m, n, k, Element, Register, load_builtin, store_builtin)         \
    template <> struct MatrixPart<wmma::accumulator, m, n, k, Element> {                      \
        __HEDDLE_LOAD(Register, (m) * (n) / 32, load_builtin)                                 \
        template <int by_column>                                                              \
        static __HEDDLE_DEVICE_FN void store(void *matrix, const void *part, unsigned stride) \
        {                                                                                     \
            store_builtin((Register *)matrix, (Register *)part, stride, by_column);           \
        }                                                                                     \
    }

// The registers of d, of a and b, and of c.
#define __HEDDLE_PRODUCT(m, n, k, Result, Input, Addend, Out, In, Added, builtin)                \
    template <> struct MatrixProduct<m, n, k, Result, Input, Addend> {                           \
        template <int layouts, int finite>                                                       \
        static __HEDDLE_DEVICE_FN void run(void *d, const void *a, const void *b, const void *c) \
        {                                                                                        \
            builtin((Out *)d, (const In *)a, (const In *)b, (const Added *)c, layouts, finite);  \
        }                                                                                        \
    }

#define __HEDDLE_INTEGERS(m, n, k, shape, Element, suffix)                                 \
    __HEDDLE_INPUTS(m, n, k, Element, int, (m) * (k) / 32, (n) * (k) / 32, __imma_##shape, \
                    suffix);                                                               \
    __HEDDLE_PRODUCT(m, n, k, int, Element, int, int, int, int, __imma_##shape##_mma##suffix)

#define __HEDDLE_DEPTH_16(m, n, shape)                                                          \
    __HEDDLE_ACCUMULATOR(m, n, 16, __half, int, __hmma_##shape##_ld_c_f16,                      \
                         __hmma_##shape##_st_c_f16);                                            \
    __HEDDLE_ACCUMULATOR(m, n, 16, float, float, __hmma_##shape##_ld_c_f32,                     \
                         __hmma_##shape##_st_c_f32);                                            \
    __HEDDLE_ACCUMULATOR(m, n, 16, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32); \
    __HEDDLE_INPUTS(m, n, 16, __half, int, 16, 16, __hmma_##shape, );                           \
    __HEDDLE_PRODUCT(m, n, 16, __half, __half, __half, int, int, int,                           \
                     __hmma_##shape##_mma_f16f16);                                              \
    __HEDDLE_PRODUCT(m, n, 16, __half, __half, float, int, int, float,                          \
                     __hmma_##shape##_mma_f16f32);                                              \
    __HEDDLE_PRODUCT(m, n, 16, float, __half, __half, float, int, int,                          \
                     __hmma_##shape##_mma_f32f16);                                              \
    __HEDDLE_PRODUCT(m, n, 16, float, __half, float, float, int, float,                         \
                     __hmma_##shape##_mma_f32f32);                                              \
    __HEDDLE_INPUTS(m, n, 16, __nv_bfloat16, int, (m) / 2, (n) / 2, __mma_bf16_##shape, );      \
    __HEDDLE_PRODUCT(m, n, 16, float, __nv_bfloat16, float, float, int, float,                  \
                     __mma_bf16_##shape##_mma_f32);                                             \
    __HEDDLE_INTEGERS(m, n, 16, shape, signed char, _s8);                                       \
    __HEDDLE_INTEGERS(m, n, 16, shape, unsigned char, _u8)

__HEDDLE_DEPTH_16(16, 16, m16n16k16);
__HEDDLE_DEPTH_16(32, 8, m32n8k16);
__HEDDLE_DEPTH_16(8, 32, m8n32k16);

__HEDDLE_ACCUMULATOR(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32);
__HEDDLE_INPUTS(16, 16, 8, wmma::precision::tf32, int, 4, 4, __mma_tf32_m16n16k8, );
__HEDDLE_PRODUCT(16, 16, 8, float, wmma::precision::tf32, float, float, int, float,
                 __mma_tf32_m16n16k8_mma_f32);

__HEDDLE_ACCUMULATOR(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64);
__HEDDLE_INPUTS(8, 8, 4, double, double, 1, 1, __dmma_m8n8k4, );
__HEDDLE_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64);

__HEDDLE_ACCUMULATOR(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32);
__HEDDLE_INTEGERS(8, 8, 32, m8n8k32, S4, _s4);
__HEDDLE_INTEGERS(8, 8, 32, m8n8k32, U4, _u4);

__HEDDLE_ACCUMULATOR(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32);
__HEDDLE_INPUTS(8, 8, 128, B1, int, 32, 32, __bmma_m8n8k128, _b1);

#undef __HEDDLE_DEPTH_16
#undef __HEDDLE_INTEGERS
#undef __HEDDLE_PRODUCT
#undef __HEDDLE_ACCUMULATOR
#undef __HEDDLE_INPUTS
#undef __HEDDLE_LOAD

} // namespace __heddle

#endif
