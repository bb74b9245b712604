// The inexact math functions, with their error bounds and the inputs that matter to them.
#pragma once

// The Programming Guide gives no bound among the negative zeros of lgamma, and only an absolute one
// where a Bessel function oscillates or comes from a recurrence.
enum Rule { everywhere, log_gamma, bessel, recurrence };

__host__ __device__ inline bool bound_is_in_ulps(Rule rule, double x, bool single)
{
    if (rule == log_gamma)
        return !(x > (single ? -10.001 : -23.0001) && x < -2.2637);
    return rule == everywhere || (rule == bessel && fabs(x) < 8);
}

// A row has a name, a device expression in x, y, z and w, the same on MPFR, the bounds in ulps for
// float and double, the interval that gets most samples, and the rule for the bound.
// clang-format off
#define PLAIN(X, name, ...) X(name, name(x), name(x), __VA_ARGS__)

#define FUNCTIONS(X)                                                                               \
    PLAIN(X, exp, 2, 1, -750, 710, everywhere)                                                     \
    PLAIN(X, exp2, 2, 1, -1080, 1025, everywhere)                                                  \
    PLAIN(X, exp10, 2, 1, -325, 309, everywhere)                                                   \
    PLAIN(X, expm1, 1, 1, -40, 710, everywhere)                                                    \
    PLAIN(X, log, 1, 1, 0, 4, everywhere)                                                          \
    PLAIN(X, log2, 1, 1, 0, 4, everywhere)                                                         \
    PLAIN(X, log10, 2, 1, 0, 4, everywhere)                                                        \
    PLAIN(X, log1p, 1, 1, -1, 4, everywhere)                                                       \
    X(pow, pow(x, y), pow(x, y), 4, 2, -30, 200, everywhere)                                       \
    X(pow_near_one, pow(x, y * 1024), pow(x, y * 1024), 4, 2, 0.5, 2, everywhere)                  \
    X(rsqrt, rsqrt(x), 1 / sqrt(x), 2, 1, 0, 8, everywhere)                                        \
    PLAIN(X, cbrt, 1, 1, -9, 9, everywhere)                                                        \
    X(rcbrt, rcbrt(x), 1 / cbrt(x), 1, 1, -9, 9, everywhere)                                       \
    PLAIN(X, sin, 2, 2, -2e5, 2e5, everywhere)                                                     \
    PLAIN(X, cos, 2, 2, -2e5, 2e5, everywhere)                                                     \
    PLAIN(X, tan, 4, 2, -2e5, 2e5, everywhere)                                                     \
    PLAIN(X, sinpi, 1, 2, -9, 9, everywhere)                                                       \
    PLAIN(X, cospi, 1, 2, -9, 9, everywhere)                                                       \
    PLAIN(X, asin, 2, 2, -1, 1, everywhere)                                                        \
    PLAIN(X, acos, 2, 2, -1, 1, everywhere)                                                        \
    PLAIN(X, atan, 2, 2, -4, 4, everywhere)                                                        \
    X(atan2, atan2(x, y), atan2(x, y), 3, 2, -4, 4, everywhere)                                    \
    PLAIN(X, sinh, 3, 2, -711, 711, everywhere)                                                    \
    PLAIN(X, cosh, 2, 1, -711, 711, everywhere)                                                    \
    PLAIN(X, tanh, 2, 1, -20, 20, everywhere)                                                      \
    PLAIN(X, asinh, 3, 3, -4, 4, everywhere)                                                       \
    PLAIN(X, acosh, 4, 3, 1, 4, everywhere)                                                        \
    PLAIN(X, atanh, 3, 2, -1, 1, everywhere)                                                       \
    X(hypot, hypot(x, y), hypot(x, y), 3, 2, -4, 4, everywhere)                                    \
    X(rhypot, BY_TYPE(rhypot, x, y), 1 / hypot(x, y), 2, 1, -4, 4, everywhere)                     \
    X(norm3d, BY_TYPE(norm3d, x, y, z), hypot(hypot(x, y), z), 3, 2, -4, 4, everywhere)            \
    X(rnorm3d, BY_TYPE(rnorm3d, x, y, z), 1 / hypot(hypot(x, y), z), 2, 1, -4, 4, everywhere)      \
    X(norm4d, BY_TYPE(norm4d, x, y, z, w), hypot(hypot(x, y), hypot(z, w)), 3, 2, -4, 4,           \
      everywhere)                                                                                  \
    X(rnorm4d, BY_TYPE(rnorm4d, x, y, z, w), 1 / hypot(hypot(x, y), hypot(z, w)), 2, 1, -4, 4,     \
      everywhere)                                                                                  \
    PLAIN(X, erf, 2, 2, -6, 6, everywhere)                                                         \
    PLAIN(X, erfc, 4, 5, -6, 28, everywhere)                                                       \
    PLAIN(X, erfcx, 4, 4, -27, 40, everywhere)                                                     \
    PLAIN(X, normcdf, 5, 5, -39, 9, everywhere)                                                    \
    PLAIN(X, erfinv, 2, 5, -1, 1, everywhere)                                                      \
    PLAIN(X, erfcinv, 4, 6, 0, 2, everywhere)                                                      \
    X(normcdfinv, normcdfinv(x), 0 - sqrt(Big(2)) * erfcinv(2 * x), 5, 8, 0, 1, everywhere)        \
    PLAIN(X, tgamma, 5, 10, -185, 172, everywhere)                                                 \
    PLAIN(X, lgamma, 6, 4, -40, 40, log_gamma)                                                     \
    PLAIN(X, j0, 9, 7, -30, 30, bessel)                                                            \
    PLAIN(X, j1, 9, 7, -30, 30, bessel)                                                            \
    PLAIN(X, y0, 9, 7, 0, 30, bessel)                                                              \
    PLAIN(X, y1, 9, 7, 0, 30, bessel)                                                              \
    X(jn_5, jn(5, x), jn(5, x), 9, 7, -30, 30, recurrence)                                         \
    X(jn_128, jn(128, x), jn(128, x), 9, 7, -400, 400, recurrence)                                 \
    X(yn_5, yn(5, x), yn(5, x), 9, 7, 0, 30, recurrence)                                           \
    X(cyl_bessel_i0, cyl_bessel_i0(x), bessel_i(0, x), 6, 6, -715, 715, everywhere)                \
    X(cyl_bessel_i1, cyl_bessel_i1(x), bessel_i(1, x), 6, 6, -715, 715, everywhere)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type
#define PARAMETERS(T) T x, [[maybe_unused]] T y, [[maybe_unused]] T z, [[maybe_unused]] T w

// For the functions that C++ does not overload.
#define BY_TYPE(name, ...) (sizeof(x) == sizeof(float) ? name##f(__VA_ARGS__) : name(__VA_ARGS__))
