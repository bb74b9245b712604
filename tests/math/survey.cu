// Measures, and asserts nothing: the largest error of each one-argument function over every float,
// against its double version, and the time of a call. nvcc builds it too. It is meant for a GPU;
// `survey STRIDE` takes only every STRIDE-th float and shortens the timing loops as much.
#include "../conformance/math/functions.h"

#include "../conformance/check.h"

#include <algorithm>

template <class F> __global__ void largest_error(u64 stride, u64 *largest)
{
    u64 worst = 0; // the error in the high half, and its argument in the low half
    u64 threads = gridDim.x * blockDim.x, first = blockIdx.x * blockDim.x + threadIdx.x;
    for (u64 bits = first * stride; bits < 1ull << 32; bits += threads * stride) {
        float x = as<float>(u32(bits)), got = F::of(x, x, x, x);
        double wide = x, want = F::of(wide, wide, wide, wide);
        if (got == float(want) && isinf(got) || (isnan(got) && isnan(want)) || !F::counts(x))
            continue;
        float error = ldexp(fabs(got - want), 23 - max(ilogb(want), -126));
        worst = max(worst, u64(as<u32>(isnan(error) ? INFINITY : error)) << 32 | bits);
    }
    atomicMax(largest, worst);
}

template <class F, class T> __global__ void repeat(int trips, T low, T width, T *sink)
{
    T position = mix(blockIdx.x * blockDim.x + threadIdx.x) * T(0x1p-33), sum = 0;
    T x = low + position * width, step = width / (2 * trips);
#pragma unroll 4
    for (int i = 0; i < trips; i++, x += step)
        sum += F::of(x, step + x, width, low);
    if (sum == T(0.123))
        *sink = sum;
}

template <class F, class T> static double picoseconds(int trips, double low, double high)
{
    const int blocks = 4096, threads = 256;
    Dev<T> sink(1);
    cudaEvent_t start, stop;
    CK(cudaEventCreate(&start));
    CK(cudaEventCreate(&stop));
    float best = INFINITY, milliseconds;
    for (int round = 0; round < 4; round++) {
        CK(cudaEventRecord(start));
        repeat<F, T><<<blocks, threads>>>(trips, low, high - low, sink);
        CK(cudaEventRecord(stop));
        CK(cudaEventSynchronize(stop));
        CK(cudaEventElapsedTime(&milliseconds, start, stop));
        best = std::min(best, milliseconds);
    }
    return best * 1e9 / (double(blocks) * threads * trips);
}

template <class F>
static void survey(const char *name, bool unary, int stride, double low, double high)
{
    int trips = std::max(256 / stride, 4);
    low = std::max(low, -8.0), high = std::min(high, 8.0);
    printf("%-14s %7.2f %7.2f", name, picoseconds<F, float>(trips, low, high),
           picoseconds<F, double>(trips, low, high));
    if (unary) {
        Dev<u64> largest(1);
        largest_error<F><<<1024, 256>>>(stride, largest);
        u64 worst = largest.host()[0];
        printf(" %7.2f  %a", as<float>(u32(worst >> 32)), as<float>(u32(worst)));
    }
    printf("\n");
}

#define FUNCTOR(name, device, exact, single_bound, double_bound, low, high, rule) \
    struct Call_##name {                                                          \
        template <class T> static __device__ T of(PARAMETERS(T))                  \
        {                                                                         \
            return device;                                                        \
        }                                                                         \
        static __device__ bool counts(float x)                                    \
        {                                                                         \
            return bound_is_in_ulps(rule, x, true);                               \
        }                                                                         \
    };
FUNCTIONS(FUNCTOR)

int main(int argc, char **argv)
{
    int stride = argc > 1 ? std::max(atoi(argv[1]), 1) : 1;
    printf("%-14s %7s %7s %7s  at\n", "", "ps f32", "ps f64", "ulps");
#define SURVEY(name, device, exact, single_bound, double_bound, low, high, rule) \
    survey<Call_##name>(#name, !strstr(#device, ", y") && (rule) != recurrence, stride, low, high);
    FUNCTIONS(SURVEY)
}
