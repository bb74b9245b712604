// Single-precision math functions stay within the Programming Guide's ULP bounds and handle special
// values.
#include "../check.h"

// Device expression, double-precision reference, range of x, documented bound.
// clang-format off
#define FUNCTIONS(X) \
    X(sinf(x), sin(x), -10, 10, 2) \
    X(cosf(x), cos(x), -1e9, 1e9, 2) \
    X(tanf(x), tan(x), -1e6, 1e6, 4) \
    X(expf(x), exp(x), -103, 88, 2) \
    X(exp2f(x), exp2(x), -149, 127, 2) \
    X(expm1f(x), expm1(x), -0.01, 0.01, 1) \
    X(logf(x), log(x), 0.5, 2, 1) \
    X(log2f(x), log2(x), 1e-44, 1e-37, 1) \
    X(log1pf(x), log1p(x), -0.001, 0.001, 1) \
    X(powf(x, 17.5f), pow(x, 17.5), 0.01, 100, 4) \
    X(cbrtf(x), cbrt(x), -1e30, 1e30, 1) \
    X(rsqrtf(x), 1 / sqrt(x), 1e-3, 1e3, 2) \
    X(asinf(x), asin(x), -1, 1, 2) \
    X(atan2f(x, -2.0f), atan2(x, -2.0), -9, 9, 3) \
    X(tanhf(x), tanh(x), -9, 9, 2) \
    X(erff(x), erf(x), -4, 4, 2) \
    X(erfcf(x), erfc(x), -2, 9, 4) \
    X(hypotf(x, 0x1p100f), hypot(x, 0x1p100), -1e31, 1e31, 3) \
    X(sqrtf(x), sqrt(x), 0, 1e6, 0) \
    X(fmodf(x, 3.25f), fmod(x, 3.25), -1e20, 1e20, 0) \
    X(1 / x, 1 / x, 1e30, 3e38, 0)
// clang-format on

__global__ void evaluate(int which, const float *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
    float x = in[i];
#define X(f, ...)     \
    if (which == k++) \
        out[i] = f;
    FUNCTIONS(X)
#undef X
}
__global__ void special()
{
    float inf = opaque(INFINITY), zero = opaque(0.0f);
    EXPECT(isnan(sinf(inf)), true);
    EXPECT(signbit(sinf(-zero)) != 0, true);
    EXPECT(expf(-inf) == 0, true);
    EXPECT(logf(zero) == -inf, true);
    EXPECT(isnan(logf(zero - 1)), true);
    EXPECT(powf(inf - inf, zero) == 1, true);
    EXPECT(powf(zero - 2, 3) < 0, true);
    EXPECT(tanhf(inf) == 1, true);
    EXPECT(hypotf(inf, inf - inf) == inf, true);
}

void measure(int which, const char *name, double (*reference)(double), double lo, double hi,
             int bound)
{
    auto x = table<float>(512, [&](int i) { return lo + (hi - lo) * (mix(i) / 0x1p32); });
    Dev<float> in(x), out(512);
    evaluate<<<4, 128>>>(which, in, out);
    auto got = out.host();
    auto rank = [](float f) { return (s64)as<int>(fabsf(f)) * (f < 0 ? -1 : 1); };
    for (int i = 0; i < 512; i++) {
        float want = reference(x[i]);
        if (llabs(rank(got[i]) - rank(want)) > bound)
            return FAIL_AT(__LINE__, "%s at %a is %a, want %a", name, x[i], got[i], want);
    }
}

int main()
{
    int k = 0;
#define X(f, reference, lo, hi, bound) \
    measure(k++, #f, [](double x) { return reference; }, lo, hi, bound);
    FUNCTIONS(X)
    special<<<1, 1>>>();
    device_checks();
    return done();
}
