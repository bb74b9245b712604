// Templated kernels, extended lambdas and initialised __constant__/__device__ symbols with offset
// copies.
// flags: --extended-lambda
#include "../check.h"

__constant__ int weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ int counter = 40;
__device__ int *counter_ptr = &counter;
namespace deep
{
__device__ struct Record {
    char c;
    double d;
} record = {'a', 0.25};
} // namespace deep

template <int Stride, class T, class F> __global__ void apply(T *out, F f)
{
    out[threadIdx.x] = f(threadIdx.x * Stride);
}
template <class... A> __global__ void sum_all(double *out, A... a)
{
    *out = (deep::record.d + ... + a);
}
namespace
{
__global__ void bump()
{
    *counter_ptr += deep::record.c;
}
} // namespace

template <class T> void scaled(T k)
{
    Dev<T> out(40);
    apply<3><<<1, 40>>>(out.p, [=] __device__(int i) { return (T)(k * weights[i % 8]); });
    const int now[8] = {3, 1, -7, -8, 5, 9, 2, 6};
    SAME(out.host(), table<T>(40, [&](int i) { return (T)(k * now[i * 3 % 8]); }));
}

int main()
{
    int patch[2] = {-7, -8}, value, *address;
    size_t size;
    CK(cudaMemcpyToSymbol(weights, patch, sizeof patch, 2 * sizeof(int)));
    CK(cudaGetSymbolSize(&size, weights));
    EQ(size, 32);
    scaled<short>(100);
    scaled<double>(0.1);

    auto either = [patch] __host__ __device__(int i) {
        return [&](int j) { return patch[j & 1] * i; }(i / 5);
    };
    Dev<int> out(33);
    apply<1><<<1, 33>>>(out.p, either);
    SAME(out.host(), table<int>(33, either));

    Dev<double> total(1);
    sum_all<<<1, 1>>>(total.p, 'A', 1.5f, (short)-2, 1ll << 40, true);
    EQ(total.host()[0], 65.75 + (1ll << 40));

    bump<<<1, 1>>>();
    CK(cudaGetSymbolAddress((void **)&address, counter));
    CK(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
    EQ(value, 137);
    return done();
}
