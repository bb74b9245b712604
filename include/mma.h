// Matrix multiplication by a whole warp (nvcuda::wmma).
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__cplusplus) && defined(__CUDA__)

#include "cuda_bf16.h"

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

#include "heddle/mma_shapes.h"

namespace nvcuda
{
namespace wmma
{

// A thread's part of a matrix. The shapes and types that exist are those of heddle/mma_shapes.h.
template <class Use, int m, int n, int k, class Element, class Layout = void>
class alignas(4) alignas(typename __heddle::MatrixElement<Element>::Storage) fragment
{
    using Traits = __heddle::MatrixElement<Element>;

  public:
    using element_type = typename Traits::Value;
    using storage_element_type = typename Traits::Storage;
    enum {
        num_elements = __heddle::MatrixPart<Use, m, n, k, Element>::count,
        num_storage_elements = num_elements / Traits::packed
    };

    storage_element_type x[num_storage_elements];
};

template <class Use, int m, int n, int k, class Element, class Layout>
__HEDDLE_DEVICE_FN void
fill_fragment(fragment<Use, m, n, k, Element, Layout> &part,
              const typename __heddle::MatrixElement<Element>::Storage &value)
{
#pragma unroll
    for (auto &stored : part.x)
        stored = __heddle::MatrixElement<Element>::repeated(value);
}

template <class Use, int m, int n, int k, class Element, class Layout>
__HEDDLE_DEVICE_FN __heddle::EnableIf<!__is_same(Use, accumulator)>
load_matrix_sync(fragment<Use, m, n, k, Element, Layout> &part,
                 const typename __heddle::MatrixElement<Element>::InMemory *matrix, unsigned stride)
{
    __heddle::MatrixPart<Use, m, n, k, Element>::template load<__is_same(Layout, col_major)>(
        part.x, matrix, stride);
}

template <int m, int n, int k, class Element>
__HEDDLE_DEVICE_FN void load_matrix_sync(fragment<accumulator, m, n, k, Element> &part,
                                         const Element *matrix, unsigned stride, layout_t layout)
{
    using Part = __heddle::MatrixPart<accumulator, m, n, k, Element>;
    if (layout == mem_col_major)
        Part::template load<true>(part.x, matrix, stride);
    else
        Part::template load<false>(part.x, matrix, stride);
}

template <int m, int n, int k, class Element>
__HEDDLE_DEVICE_FN void store_matrix_sync(Element *matrix,
                                          const fragment<accumulator, m, n, k, Element> &part,
                                          unsigned stride, layout_t layout)
{
    using Part = __heddle::MatrixPart<accumulator, m, n, k, Element>;
    if (layout == mem_col_major)
        Part::template store<true>(matrix, part.x, stride);
    else
        Part::template store<false>(matrix, part.x, stride);
}

// d = a b + c. With `finite`, a result that would overflow or be NaN is the nearest limit or zero.
template <int m, int n, int k, class Result, class Input, class LayoutA, class LayoutB,
          class Addend>
__HEDDLE_DEVICE_FN void mma_sync(fragment<accumulator, m, n, k, Result> &d,
                                 const fragment<matrix_a, m, n, k, Input, LayoutA> &a,
                                 const fragment<matrix_b, m, n, k, Input, LayoutB> &b,
                                 const fragment<accumulator, m, n, k, Addend> &c,
                                 bool finite = false)
{
    using Product = __heddle::MatrixProduct<m, n, k, Result, Input, Addend>;
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);
    if constexpr (__is_same(Result, int)) {
        if (finite)
            return Product::template run<layouts, true>(d.x, a.x, b.x, c.x);
    }
    Product::template run<layouts, false>(d.x, a.x, b.x, c.x);
    if constexpr (!__is_same(Result, int)) {
        if (finite)
            for (Result &element : d.x)
                element = __heddle::made_finite(element);
    }
}

// Each element of d is c's plus the number of bits set in `op` of a's row and b's column.
template <class Bit>
__HEDDLE_DEVICE_FN void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, Bit, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, Bit, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    if (op == experimental::bmmaBitOpXOR)
        __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
    else
#if __HEDDLE_ARCH >= 800
        __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#else
        __assert_fail("bmmaBitOpAND needs compute_80", __FILE__, __LINE__, __func__);
#endif
}

// Rounds to ten bits of fraction, ties away from zero.
__HEDDLE_DEVICE_FN float __float_to_tf32(float x)
{
#if __HEDDLE_ARCH >= 800
    return __int_as_float(__nvvm_f2tf32_rna(x));
#else
    return __uint_as_float((__float_as_uint(x) + (__builtin_isfinite(x) ? 0x1000 : 0)) & ~0x1fffU);
#endif
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
