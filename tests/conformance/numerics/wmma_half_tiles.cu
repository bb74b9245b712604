// WMMA with half inputs in all three shapes, mixed layouts, padded strides and element-wise
// fragment access.
#include "../check.h"
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

const int SIZE = 32, LD = 40;

// D = 2 (A B + C), with A and C row-major, B and D column-major; one warp per tile.
template <int M, int N>
__global__ void multiply(const __half *a, const __half *b, const float *c, float *d)
{
    int warp = threadIdx.x / 32, row = warp / (SIZE / N) * M, col = warp % (SIZE / N) * N;
    fragment<matrix_a, M, N, 16, __half, row_major> fa;
    fragment<matrix_b, M, N, 16, __half, col_major> fb;
    fragment<accumulator, M, N, 16, float> acc;
    load_matrix_sync(acc, c + row * LD + col, LD, mem_row_major);
    for (int k = 0; k < SIZE; k += 16) {
        load_matrix_sync(fa, a + row * LD + k, LD);
        load_matrix_sync(fb, b + col * LD + k, LD);
        mma_sync(acc, fa, fb, acc);
    }
    for (int i = 0; i < acc.num_elements; i++)
        acc.x[i] *= 2;
    store_matrix_sync(d + col * LD + row, acc, LD, mem_col_major);
}

float entry(int i)
{
    return (int)(mix(i) % 129) - 64;
}

template <int M, int N> void test()
{
    const int n = SIZE * LD;
    Dev<__half> a(table<__half>(n, [](int i) { return __float2half(entry(i)); }));
    Dev<__half> b(table<__half>(n, [](int i) { return __float2half(entry(i + 5000)); }));
    Dev<float> c(table<float>(n, [](int i) { return i + 0.5f; })), d(n);
    multiply<M, N><<<1, 128>>>(a, b, c, d);
    SAME(d.host(), table<float>(n, [](int i) {
             int row = i % LD, col = i / LD;
             float sum = row * LD + col + 0.5f;
             for (int k = 0; k < SIZE; k++)
                 sum += entry(row * LD + k) * entry(col * LD + k + 5000);
             return row < SIZE ? 2 * sum : 0;
         }));
}

int main()
{
    test<16, 16>();
    test<32, 8>();
    test<8, 32>();
    return done();
}
