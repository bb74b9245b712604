// Every inexact math function stays within its bound of MPFR's answer, and gives the right zeros,
// infinities and NaNs. `ulp_bounds SAMPLES [NAME]` takes more samples and prints the largest
// errors.
// flags: -std=c++17 -O1 -lmpfr
#include "functions.h"
#include "reference.h"
#include "samples.h"

#include "../check.h"

using reference::Big;

#ifdef FLUSHES_DENORMALS
constexpr bool flushes_denormals = true;
#else
constexpr bool flushes_denormals = false;
#endif

struct Function {
    const char *name, *expression;
    Big (*exact)(const Big &x, const Big &y, const Big &z, const Big &w);
    int single_bound, double_bound;
    double low, high;
    Rule rule;
};

#define ROW(name, device, exact, ...) \
    {#name, #device, [](PARAMETERS(const Big &)) -> Big { return exact; }, __VA_ARGS__},
namespace reference
{
static const Function functions[] = {FUNCTIONS(ROW)};
}

#define INDEX(name, ...) index_of_##name,
enum { FUNCTIONS(INDEX) };

template <class T> __global__ void evaluate(int which, const Arguments<T> *in, T *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    T x = in[i].x, y = in[i].y, z = in[i].z, w = in[i].w;
#define CASE(name, device, ...) \
    case index_of_##name: out[i] = device; break;
    switch (which) {
        FUNCTIONS(CASE)
    default: __builtin_unreachable();
    }
}

template <class T> static T flushed(T x)
{
    bool flush = flushes_denormals && sizeof(T) == 4 && std::fpclassify(x) == FP_SUBNORMAL;
    return flush ? std::copysign(T(0), x) : x;
}

template <class T> static double ulps(T got, const Big &exact)
{
    using Limits = std::numeric_limits<T>;
    T want = T(exact);
    if (std::isnan(got) || std::isnan(want))
        return std::isnan(got) && std::isnan(want) ? 0 : INFINITY;
    if (exact == 0 || std::isinf(want) || flushed(want) != want)
        return as<u64>(double(got)) == as<u64>(double(flushed(want))) ? 0 : INFINITY;
    int exponent = std::max<int>(mpfr_get_exp(exact.value), Limits::min_exponent);
    return double(fabs(got - exact) / std::ldexp(1.0, exponent - Limits::digits));
}

template <class T> static bool near_enough(Rule rule, T got, const Big &exact)
{
    double allowed = sizeof(T) == 4 ? 2.2e-6 : rule == log_gamma ? 4e-15 : 5e-12;
    return double(fabs(got - exact)) <= allowed * std::fmax(1, std::fabs(double(exact)));
}

// Returns the largest error in ulps.
template <class T> static double measure(int which, int count)
{
    const Function &f = reference::functions[which];
    auto in = Sampler<T>().samples(count, f.low, f.high, strstr(f.expression, ", y"));
    Dev<Arguments<T>> arguments(in);
    Dev<T> results(in.size());
    evaluate<T><<<(in.size() + 127) / 128, 128>>>(which, arguments, results, in.size());
    std::vector<T> out = results.host();

    // The bounds count from the correctly rounded result, which is itself half an ulp off.
    double bound = (sizeof(T) == 4 ? f.single_bound : f.double_bound) + 0.5, worst = 0;
    int reported = 0;
    for (size_t i = 0; i < in.size(); i++) {
        auto [x, y, z, w] = in[i];
        Big exact = f.exact(flushed(x), flushed(y), flushed(z), flushed(w));
        double error = ulps(out[i], exact);
        if (!bound_is_in_ulps(f.rule, x, sizeof(T) == 4) && std::isfinite(T(exact)))
            error = near_enough(f.rule, out[i], exact) ? 0 : INFINITY;
        if (!(error <= bound) && reported++ < 2)
            FAIL_AT(__LINE__, "%s in %zu bytes at x = %a, y = %a is %a, want %a", f.name, sizeof(T),
                    x, y, out[i], T(exact));
        worst = std::fmax(worst, error);
    }
    return worst;
}

// The functions that Heddle supplies on the host too.
static void check_host_versions()
{
#define ON_HOST(name)                                                                            \
    for (auto in : Sampler<double>().samples(200, reference::functions[index_of_##name].low,     \
                                             reference::functions[index_of_##name].high, false)) \
        if (!(ulps(name(in.x), reference::functions[index_of_##name].exact(in.x, 0, 0, 0)) <=    \
              1.5))                                                                              \
            FAIL_AT(__LINE__, "%s on the host at %a is %a", #name, in.x, name(in.x));
    ON_HOST(rsqrt)
    ON_HOST(rcbrt)
    ON_HOST(sinpi)
    ON_HOST(cospi)
    ON_HOST(erfinv) ON_HOST(erfcinv) ON_HOST(erfcx) ON_HOST(normcdf) ON_HOST(normcdfinv)
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 600, which = 0;
    for (const Function &f : reference::functions) {
        if (argc < 3 || strstr(argv[2], f.name)) {
            // The options that flush denormals change nothing in double precision.
            double in_single = measure<float>(which, count);
            double in_double = flushes_denormals ? 0 : measure<double>(which, count);
            if (argc > 1)
                printf("%-14s float %.2f (%d), double %.2f (%d)\n", f.name, in_single,
                       f.single_bound, in_double, f.double_bound);
        }
        which++;
    }
    check_host_versions();
    return done();
}
