// mma.h multiplies every type in every shape, from padded matrices in either layout.
// flags: -arch=sm_80
#include "../check.h"

#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

const int STRIDE = 256, SIZE = 32 * STRIDE;

// D = A B + C, with C by columns and D by rows. `ones` then gives A's row sums, through fills.
template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, class Stored>
__global__ void multiply(const Stored *a, const Stored *b, const Sum *c, Sum *d, Sum *row_sums)
{
    fragment<matrix_a, M, N, K, In, LayoutA> left;
    fragment<matrix_b, M, N, K, In, LayoutB> right;
    fragment<accumulator, M, N, K, Sum> sum;
    auto accumulate = [&] {
        if constexpr (std::is_same<In, b1>::value)
            bmma_sync(sum, left, right, sum, experimental::bmmaBitOpAND);
        else
            mma_sync(sum, left, right, sum);
    };
    load_matrix_sync(left, a, STRIDE);
    load_matrix_sync(right, b, STRIDE);
    load_matrix_sync(sum, c, STRIDE, mem_col_major);
    accumulate();
    store_matrix_sync(d, sum, STRIDE, mem_row_major);

    fill_fragment(right, 1);
    fill_fragment(sum, 0);
    accumulate();
    store_matrix_sync(row_sums, sum, STRIDE, mem_col_major);
}

// Elements of fewer than 32 `bits` are packed in words.
template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, class Stored = In>
void test(int lowest, int values, int bits = 32)
{
    auto entry = [=](int i) { return lowest + int(mix(i) % values); };
    auto matrix = [=](int seed) {
        return table<Stored>(SIZE, [=](int i) {
            u32 word = 0;
            for (int part = 0; part < 32 / bits; part++)
                word |= (entry(seed + i * (32 / bits) + part) & FULL >> (32 - bits)) << part * bits;
            return Stored(int(word));
        });
    };
    auto place = [](bool by_rows, int row, int column) {
        return by_rows ? row * STRIDE + column : column * STRIDE + row;
    };
    Dev<Stored> a(matrix(0)), b(matrix(SIZE));
    Dev<Sum> c(table<Sum>(SIZE, [](int i) { return Sum(i % 37); })), d(SIZE), row_sums(SIZE);
    multiply<M, N, K, In, Sum, LayoutA, LayoutB><<<1, 32>>>(a.p, b.p, c.p, d.p, row_sums.p);

    std::vector<Sum> got = d.host(), got_sums = row_sums.host();
    for (int row = 0; row < M; row++) {
        for (int column = 0; column < N; column++) {
            int want = place(false, row, column) % 37, want_sum = 0;
            for (int k = 0; k < K; k++) {
                int left = entry(place(std::is_same<LayoutA, row_major>::value, row, k));
                want +=
                    left * entry(SIZE + place(std::is_same<LayoutB, row_major>::value, k, column));
                want_sum += left;
            }
            EQ(float(got[place(true, row, column)]), want);
            EQ(float(got_sums[place(false, row, column)]), want_sum);
        }
    }
}

template <int M, int N, class LayoutA, class LayoutB> void test_depth_16()
{
    test<M, N, 16, __half, __half, LayoutA, LayoutB>(-8, 16);
    test<M, N, 16, __half, float, LayoutB, LayoutA>(-500, 1000);
    test<M, N, 16, __nv_bfloat16, float, LayoutA, LayoutA>(-100, 200);
    test<M, N, 16, signed char, int, LayoutB, LayoutB>(-128, 256);
    test<M, N, 16, unsigned char, int, LayoutA, LayoutB>(0, 256);
}

__global__ void details()
{
    EXPECT(__float_as_uint(__float_to_tf32(opaque(1 + 0x1p-11f))), 0x3f802000);
    EXPECT((fragment<matrix_a, 8, 32, 16, __half, row_major>::num_elements), 16);
    EXPECT((fragment<matrix_b, 8, 32, 16, __nv_bfloat16, row_major>::num_elements), 16);
    EXPECT((fragment<matrix_a, 8, 8, 32, s4, row_major>::num_elements), 8);
    EXPECT((fragment<matrix_a, 8, 8, 128, b1, row_major>::num_storage_elements), 1);

    fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
    fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
    fragment<accumulator, 16, 16, 16, int> sum;
    fill_fragment(a, 100);
    fill_fragment(b, 100);
    fill_fragment(sum, 0x7fffff00);
    mma_sync(sum, a, b, sum, true);
    EXPECT(sum.x[5], 0x7fffffff);
}

int main()
{
    test_depth_16<16, 16, row_major, col_major>();
    test_depth_16<32, 8, col_major, row_major>();
    test_depth_16<8, 32, row_major, col_major>();
    test<16, 16, 8, precision::tf32, float, col_major, row_major, float>(-500, 1000);
    test<8, 8, 4, double, double, col_major, col_major>(-500, 1000);
    test<8, 8, 32, s4, int, row_major, col_major, int>(-8, 16, 4);
    test<8, 8, 32, u4, int, row_major, col_major, int>(0, 16, 4);
    test<8, 8, 128, b1, int, row_major, col_major, int>(0, 2, 1);
    details<<<1, 32>>>();
    device_checks();
    return done();
}
