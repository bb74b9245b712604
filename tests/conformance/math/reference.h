// The math functions to 160 bits, on MPFR.
#pragma once

#include <cmath>
#include <mpfr.h>

namespace reference
{

class Big
{
  public:
    Big(double x = 0)
    {
        mpfr_init2(value, 160);
        mpfr_set_d(value, x, MPFR_RNDN);
    }
    Big(const Big &other) : Big() { *this = other; }
    ~Big() { mpfr_clear(value); }
    Big &operator=(const Big &other)
    {
        mpfr_set(value, other.value, MPFR_RNDN);
        return *this;
    }
    explicit operator double() const { return mpfr_get_d(value, MPFR_RNDN); }
    explicit operator float() const { return mpfr_get_flt(value, MPFR_RNDN); }

    mpfr_t value;
};

template <class Function, class... Arguments> Big call(Function function, Arguments... arguments)
{
    Big result;
    function(result.value, arguments..., MPFR_RNDN);
    return result;
}

// clang-format off
#define UNARY(name, mpfr) inline Big name(const Big &x) { return call(mpfr_##mpfr, x.value); }
#define BINARY(name, mpfr) \
    inline Big name(const Big &x, const Big &y) { return call(mpfr_##mpfr, x.value, y.value); }
#define SAME_NAME(name) UNARY(name, name)
SAME_NAME(acos) SAME_NAME(acosh) SAME_NAME(asin) SAME_NAME(asinh) SAME_NAME(atan) SAME_NAME(atanh)
SAME_NAME(cbrt) SAME_NAME(cos) SAME_NAME(cosh) SAME_NAME(erf) SAME_NAME(erfc) SAME_NAME(exp)
SAME_NAME(exp10) SAME_NAME(exp2) SAME_NAME(expm1) SAME_NAME(j0) SAME_NAME(j1) SAME_NAME(log)
SAME_NAME(log10) SAME_NAME(log1p) SAME_NAME(log2) SAME_NAME(sin) SAME_NAME(sinh) SAME_NAME(sqrt)
SAME_NAME(tan) SAME_NAME(tanh) SAME_NAME(y0) SAME_NAME(y1)
UNARY(fabs, abs) UNARY(operator-, neg) UNARY(tgamma, gamma)
BINARY(operator+, add) BINARY(operator-, sub) BINARY(operator*, mul) BINARY(operator/, div)
BINARY(atan2, atan2) BINARY(hypot, hypot) BINARY(pow, pow) BINARY(copysign, copysign)
#undef UNARY
#undef BINARY
#undef SAME_NAME

inline bool operator<(const Big &x, const Big &y) { return mpfr_less_p(x.value, y.value); }
inline bool operator==(const Big &x, const Big &y) { return mpfr_equal_p(x.value, y.value); }
inline Big pi() { return call(mpfr_const_pi); }
inline Big jn(long n, const Big &x) { return call(mpfr_jn, n, x.value); }
inline Big yn(long n, const Big &x) { return call(mpfr_yn, n, x.value); }
inline Big normcdf(const Big &x) { return erfc(-x / sqrt(Big(2))) / 2; }
// clang-format on

inline Big lgamma(const Big &x)
{
    int sign;
    return call(mpfr_lgamma, &sign, x.value);
}

// MPFR has these only since 4.2.
inline Big sinpi(const Big &x)
{
    Big turn = call(mpfr_remainder, x.value, Big(2).value);
    return mpfr_integer_p(x.value) ? x * 0 : sin(pi() * turn);
}

inline Big cospi(const Big &x)
{
    return sin(pi() * (0.5 - fabs(call(mpfr_remainder, x.value, Big(2).value))));
}

inline Big erfcx(const Big &x)
{
    if (x < 1e4)
        return erfc(x) * exp(x * x);
    Big step = 0.5 / (x * x);
    return (1 - step * (1 - 3 * step * (1 - 5 * step))) / (sqrt(pi()) * x);
}

// Newton's method, on the logarithm in the tail so that it converges from afar.
inline Big inverse_erf(const Big &x, const Big &complement)
{
    if (!(0 < complement))
        return complement == 0 ? x * INFINITY : NAN;
    bool tail = complement < 0.5;
    Big y = tail ? sqrt(-log(complement)) : fabs(x);
    for (int step = 0; step < 6; step++) {
        Big value = tail ? erfc(y) : erf(y);
        Big miss = tail ? value * log(value / complement) : fabs(x) - value;
        y = y + miss * exp(y * y) * sqrt(pi()) / 2;
    }
    return copysign(y, x);
}

inline Big erfinv(const Big &x)
{
    return inverse_erf(x, 1 - fabs(x));
}

inline Big erfcinv(const Big &z)
{
    return inverse_erf(1 - z, z < 1 ? z : 2 - z);
}

inline Big bessel_i(int order, const Big &x)
{
    if (!(fabs(x) < 800))
        return (order ? x : fabs(x)) * INFINITY;
    Big term = order ? x / 2 : 1, sum = term, factor = x * x / 4;
    for (int k = 1; k < 25 + std::fabs(double(x)); k++) {
        term = term * factor / (k * (k + order));
        sum = sum + term;
    }
    return sum;
}

} // namespace reference
