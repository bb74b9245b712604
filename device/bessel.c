// Bessel functions of integer order. They are rarely hot, so they branch and use tables.
#include "exp.h"

// A table has a row for each interval: its end, its centre in two parts, and a polynomial about
// that centre. An interval with a zero is centred on it, which keeps the relative error small.
INLINE real piecewise(real x, const real *row, int width)
{
    while (x > row[0])
        row += width;
    return horner((x - row[1]) - row[2], row + 3, width - 3);
}
#define PIECEWISE(name, x) piecewise(x, name##_PIECES, name##_WIDTH)

typedef struct {
    real j, y;
} BothKinds;

// Hankel's expansion, for x > 8.
INLINE BothKinds far_from_origin(int order, real x)
{
    if (x == INF)
        return (BothKinds){0, 0};
    real r = divide(1, x), s = r * r, sine, cosine;
    real p = order ? POLY(HANKEL_P1, s) : POLY(HANKEL_P0, s);
    real q = r * (order ? POLY(HANKEL_Q1, s) : POLY(HANKEL_Q0, s));
    MATH(sincos)(x, &sine, &cosine);
    // The root of 2, times the cosine and sine of x - (2 order + 1) pi/4.
    real along = order ? sine - cosine : sine + cosine;
    real across = order ? -sine - cosine : sine - cosine;
    real amplitude = RSQRT_PI.hi * rsqrt(x);
    return (BothKinds){amplitude * fma(p, along, -q * across),
                       amplitude * fma(p, across, q * along)};
}

real MATH(j0)(real x)
{
    return fabs(x) > 8 ? far_from_origin(0, fabs(x)).j : PIECEWISE(J0, fabs(x));
}

real MATH(j1)(real x)
{
    return copysign(1, x) * (fabs(x) > 8 ? far_from_origin(1, fabs(x)).j : PIECEWISE(J1, fabs(x)));
}

real MATH(y0)(real x)
{
    if (x >= R(0.5))
        return x > 8 ? far_from_origin(0, x).y : PIECEWISE(Y0, x);
    real singular = MATH(log)(x) * PIECEWISE(J0, x);
    return fma(TWO_OVER_PI.hi, singular, POLY(Y0_NEAR_ZERO, x * x));
}

real MATH(y1)(real x)
{
    if (x >= R(0.5))
        return x > 8 ? far_from_origin(1, x).y : PIECEWISE(Y1, x);
    if (x == 0)
        return -INF;
    real singular = MATH(log)(x) * PIECEWISE(J1, x);
    return fma(TWO_OVER_PI.hi, singular, x * POLY(Y1_NEAR_ZERO, x * x)) - divide(TWO_OVER_PI.hi, x);
}

#if SINGLE

// The recurrences lose too much in single precision.
double __nv_jn(int n, double x);
double __nv_yn(int n, double x);

float __nv_jnf(int n, float x)
{
    return (float)__nv_jn(n, (double)x);
}

float __nv_ynf(int n, float x)
{
    return (float)__nv_yn(n, (double)x);
}

#else

// Order n from orders 0 and 1. This is stable for Y, and for J while n <= x.
INLINE double recur_upwards(int n, double x, double previous, double current)
{
    for (int k = 1; k < n && fabs(current) < INF; k++) {
        double next = fma(2.0 * k / x, current, -previous);
        previous = current;
        current = next;
    }
    return n == 0 ? previous : current;
}

double __nv_jn(int n, double x)
{
    if (n < 0 || x != x)
        return NOT_A_NUMBER;
    double size = fabs(x);
    int stable = size < n ? (int)size : n;
    double result = recur_upwards(stable, size, __nv_j0(size), __nv_j1(size));
    // Past x, the ratios J(k) / J(k - 1) form a continued fraction that converges downwards.
    double ratio = 0, product = 1;
    for (int64_t k = n + 16 + (int64_t)(4 * sqrt(n)); stable < n && k > stable; k--) {
        ratio = size / fma(-size, ratio, 2 * (double)k);
        product *= k <= n ? ratio : 1;
    }
    return result * product * (n & 1 ? copysign(1, x) : 1);
}

double __nv_yn(int n, double x)
{
    return n < 0 ? NOT_A_NUMBER : recur_upwards(n, x, __nv_y0(x), __nv_y1(x));
}

#endif

// I(x) for x >= 2, from fits to e^-x I(x).
INLINE real growing(int order, real x)
{
    real scaled;
    x = at_most(x, EXP_LIMIT);
    if (x > 20) {
        real r = reciprocal(x);
        scaled = divide(order ? POLY(I1_FAR, r) : POLY(I0_FAR, r), sqrt(x));
    } else {
        scaled = order ? PIECEWISE(SCALED_I1, x) : PIECEWISE(SCALED_I0, x);
    }
    return times_exp(pair_of(scaled), pair_of(x));
}

real MATH(cyl_bessel_i0)(real x)
{
    real s = x * x;
    return s < 4 ? fma(s, POLY(I0_NEAR_ZERO, s), 1) : growing(0, fabs(x));
}

real MATH(cyl_bessel_i1)(real x)
{
    real s = x * x;
    return s < 4 ? x * fma(s, POLY(I1_NEAR_ZERO, s), R(0.5)) : copysign(growing(1, fabs(x)), x);
}
