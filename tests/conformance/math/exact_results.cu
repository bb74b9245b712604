// The math functions with exact results agree bit for bit with the C library, the intrinsics with
// the host's rounding modes, and C++ overloads pick the type that the standard gives them.
// flags: -std=c++17
#include "samples.h"

#include "../check.h"

#include <cfenv>
#include <climits>
#include <complex>
#include <math_constants.h>
#include <type_traits>

template <class T> __host__ __device__ int frexp_exponent(T x)
{
    int exponent;
    frexp(x, &exponent);
    return isfinite(x) ? exponent : 0;
}

template <class T> __host__ __device__ int remquo_bits(T x, T y)
{
    int quotient = 0;
    return isnan(remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

// For 0 and NaN, CUDA gives INT_MIN, and Arm's C library other numbers.
template <class T> __host__ __device__ int cuda_ilogb(T x)
{
#ifndef __CUDA_ARCH__
    if (x == 0 || isnan(x))
        return INT_MIN;
#endif
    return ilogb(x);
}

template <class T> __host__ __device__ T whole_part(T x)
{
    modf(x, &x);
    return x;
}

// x where it fits the integer that it is converted to, and otherwise 1.
#define FITTING(x, limit) (fabs(x) < (limit) ? (x) : 1)

// The sign of a zero from fmin and fmax is the host's to choose, so 0 is added.
// clang-format off
#define EXACT(X)                                                                                   \
    X(fabs(x)) X(floor(x)) X(ceil(x)) X(trunc(x)) X(rint(x)) X(nearbyint(x)) X(round(x))           \
    X(sqrt(x)) X(logb(x)) X(copysign(x, y)) X(fdim(x, y)) X(fmin(x, y) + 0) X(fmax(x, y) + 0)      \
    X(min(x, y) + 0) X(max(x, y) + 0) X(fma(x, y, z)) X(nextafter(x, y)) X(fmod(x, y))             \
    X(remainder(x, y)) X(remquo_bits(x, y)) X(modf(x, &z)) X(whole_part(x)) X(frexp(x, &n))        \
    X(frexp_exponent(x)) X(cuda_ilogb(x)) X(ldexp(x, int(FITTING(y, 1e9))))                        \
    X(scalbn(x, int(FITTING(y, 1e9)))) X(scalbln(x, long(FITTING(y, 1e18))))                       \
    X(lrint(FITTING(x, 1e18))) X(llrint(FITTING(x, 1e18)))                                         \
    X(lround(FITTING(x, 1e18))) X(llround(FITTING(x, 1e18))) X(bool(signbit(x))) X(isnan(x))       \
    X(bool(isinf(x))) X(isfinite(x)) X(std::fpclassify(x)) X(std::isnormal(x))
// clang-format on

#define NAME(expression) #expression,
static const char *const names[] = {EXACT(NAME)};
constexpr int EXACT_COUNT = sizeof names / sizeof *names;

template <class T> __host__ __device__ void evaluate(Arguments<T> in, double *out)
{
#define STORE(expression)            \
    {                                \
        [[maybe_unused]] T z = in.z; \
        [[maybe_unused]] int n;      \
        *out++ = double(expression); \
    }
    T x = in.x, y = in.y;
    EXACT(STORE)
}

template <class T> __global__ void evaluate_all(const Arguments<T> *in, double *out)
{
    evaluate(in[blockIdx.x], out + blockIdx.x * EXACT_COUNT);
}

static bool identical(double a, double b)
{
    return as<u64>(a) == as<u64>(b) || (std::isnan(a) && std::isnan(b));
}

template <class T> static void check_exact_functions()
{
    auto in = Sampler<T>().samples(4000, -2200, 2200, true);
    for (T half : {T(0.5), T(1.5), T(2.5), 1 / std::numeric_limits<T>::epsilon() - T(0.5)})
        for (T x : {std::nextafter(half, T(0)), half, -half})
            in.push_back({x, 1, 1, 1});
    Dev<Arguments<T>> arguments(in);
    Dev<double> results(in.size() * EXACT_COUNT);
    evaluate_all<T><<<in.size(), 1>>>(arguments, results);
    std::vector<double> got = results.host();
    for (size_t i = 0; i < in.size(); i++) {
        double want[EXACT_COUNT];
        evaluate(in[i], want);
        for (int k = 0; k < EXACT_COUNT; k++)
            if (!identical(got[i * EXACT_COUNT + k], want[k]))
                FAIL_AT(__LINE__, "%s in %zu bytes at x = %a, y = %a is %a, want %a", names[k],
                        sizeof(T), in[i].x, in[i].y, got[i * EXACT_COUNT + k], want[k]);
    }
}

constexpr int MODES = 4, OPERATIONS = 7;
#define IN_MODE(add, sub, mul, div, rcp, sqrt, fma, mode)                             \
    add##mode(x, y), sub##mode(x, y), mul##mode(x, y), div##mode(x, y), rcp##mode(x), \
        sqrt##mode(x), fma##mode(x, y, z)
#define IN_ALL_MODES(...)                                                            \
    IN_MODE(__VA_ARGS__, _rn), IN_MODE(__VA_ARGS__, _rz), IN_MODE(__VA_ARGS__, _ru), \
        IN_MODE(__VA_ARGS__, _rd)

template <class T> struct Rounded {
    T values[MODES][OPERATIONS];
};

__device__ Rounded<float> round_all(float x, float y, float z)
{
    return {IN_ALL_MODES(__fadd, __fsub, __fmul, __fdiv, __frcp, __fsqrt, __fmaf)};
}

__device__ Rounded<double> round_all(double x, double y, double z)
{
    return {IN_ALL_MODES(__dadd, __dsub, __dmul, __ddiv, __drcp, __dsqrt, __fma)};
}

template <class T> __global__ void round_each(const Arguments<T> *in, Rounded<T> *out)
{
    out[blockIdx.x] = round_all(in[blockIdx.x].x, in[blockIdx.x].y, in[blockIdx.x].z);
}

template <class T> static void check_rounding_modes()
{
    auto in = Sampler<T>().samples(1000, -9, 9, true);
    Dev<Arguments<T>> arguments(in);
    Dev<Rounded<T>> results(in.size());
    round_each<T><<<in.size(), 1>>>(arguments, results);
    auto got = results.host();
    const int modes[MODES] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < in.size(); i++) {
        for (int mode = 0; mode < MODES; mode++) {
            fesetround(modes[mode]);
            volatile T x = in[i].x, y = in[i].y, z = in[i].z;
            volatile T want[] = {
                x + y, x - y, x * y, x / y, 1 / x, std::sqrt(x), std::fma(x, y, z)};
            fesetround(FE_TONEAREST);
            for (int k = 0; k < OPERATIONS; k++)
                if (!identical(got[i].values[mode][k], want[k]))
                    FAIL_AT(__LINE__, "operation %d in mode %d at %a, %a, %a is %a, want %a", k,
                            mode, x, y, z, got[i].values[mode][k], want[k]);
        }
    }
}

// Rounding to nearest means that the true root lies between the midpoints around the result.
__global__ void reciprocal_roots()
{
    bool nearest = true;
    for (u32 i = threadIdx.x; i < 1 << 24; i += 7 * blockDim.x) {
        float x = as<float>(as<u32>(1.0f) + i);
        double r = __frsqrt_rn(x), below = r - 0x1p-25, above = r + 0x1p-25;
        nearest &= fma(below * below, x, -1.0) < 0 && fma(above * above, x, -1.0) > 0;
    }
    EXPECT(nearest, true);
}

#define HAS_TYPE(expression, T) static_assert(std::is_same<decltype(expression), T>::value, "")

__host__ __device__ void overloads(float f, double d, int i, unsigned u, long l)
{
    HAS_TYPE(sin(f), float);
    HAS_TYPE(std::acosh(f), float);
    HAS_TYPE(std::sin(i), double);
    HAS_TYPE(pow(f, i), double);
    HAS_TYPE(atan2(f, d), double);
    HAS_TYPE(rsqrt(f), float);
    HAS_TYPE(j0(f), float);
    HAS_TYPE(abs(f), float);
    HAS_TYPE(std::abs(l), long);
    HAS_TYPE(min(i, u), unsigned);
    HAS_TYPE(max(f, d), double);
}

__global__ void single_values()
{
    int two = opaque(2);
    EXPECT(std::sqrt(8 * two) == 4 && std::pow(two, 10) == 1024 && exp2(two) == 4, true);
    EXPECT(std::ldexp(two, 3) == 16 && std::hypot(3.0f, 2 * two) == 5, true);
    EXPECT(min(-two, 1u), 1);
    EXPECT(max(-two, 1), 1);
    EXPECT(llmin(-two, 1) + ullmax(two, 1) + umin(two, 0), 0);
    EXPECT(abs(opaque(INT_MIN)), INT_MIN);
    EXPECT(llabs(-two) + labs(-two), 4);
    EXPECT(as<u32>(nanf("0x1f")), 0x7fc0001f);
    EXPECT(as<u64>(nan("017")), 0x7ff800000000000f);
    EXPECT(as<u64>(nan("text")), 0x7ff8000000000000);
    EXPECT(as<u32>(CUDART_NAN_F), 0x7fffffff);
    EXPECT(isnan(jn(-two, 1.0)) && isnan(ynf(-two, 1)), true);

    float sides[] = {3.0f * two, 4.0f * two, 0, 0, 24};
    EXPECT(normf(5, sides) == 26 && rnormf(2, sides) == 0.1f, true);
    double sine, cosine;
    sincos(0.5 * two, &sine, &cosine);
    EXPECT(sine == sin(0.5 * two) && cosine == cos(0.5 * two), true);

    // Results that a type holds exactly come out exactly.
    double factorial = 1, power = 1;
    for (int n = two - 1; n <= 22; n++) {
        factorial *= n, power *= 10;
        EXPECT(tgamma(n + 1.0) == factorial && cbrt(double(n * n * n)) == n, true);
        EXPECT(pow(10.0, n) == power && exp10(double(n)) == power && log10(power) == n, true);
        EXPECT(powf(n, two) == n * n && log2f(1 << n) == n, true);
    }

    std::complex<double> z(two, 1), unit = z * z / std::complex<double>(3, 4);
    EXPECT(unit.real() == 1 && unit.imag() == 0, true);
}

int main()
{
    check_exact_functions<float>();
    check_exact_functions<double>();
    check_rounding_modes<float>();
    check_rounding_modes<double>();
    reciprocal_roots<<<1, 128>>>();
    single_values<<<1, 1>>>();
    device_checks();
    return done();
}
