// The gamma function and its logarithm: by recurrence for small arguments, by Stirling's series for
// large ones, and by reflection for large negative ones.
#include "exp.h"
#include "log.h"

// 1 / gamma(1 + r) - 1, for r in [-1/2, 3/2]. The factor r (1 - r) holds its two zeros.
INLINE real reciprocal_gamma_excess(real r)
{
    real zeros = fma(-r, r, r);
    return fma(zeros, POLY(RECIPROCAL_GAMMA, r - R(0.5)), R(0.5) * zeros);
}

// gamma(x) is gamma(1 + rest) times the product, or divided by it if x < 1/2.
typedef struct {
    real rest;
    Pair product;
} Recurrence;

INLINE Recurrence recur(real x)
{
    Pair product = {1, 0};
    if (x < R(0.5)) {
        while (x < R(-0.5))
            product = pair_times(product, x++);
        return (Recurrence){x, pair_times(product, x)};
    }
    while (--x > R(1.5))
        product = pair_times(product, x);
    return (Recurrence){x, product};
}

// log(gamma(x)), for 8 <= x < 2^60.
INLINE Pair stirling(real x)
{
    real r = reciprocal(x);
    Pair log_x = precise_log(x);
    Pair sum = pair_add(pair_times(log_x, x), (Pair){R(-0.5) * log_x.hi, R(-0.5) * log_x.lo});
    sum = pair_add(pair_add(sum, pair_of(-x)), LN_SQRT_2PI);
    return ordered_sum(sum.hi, fma(r, POLY(STIRLING, r * r), sum.lo));
}

// gamma(x) * gamma(-x).
INLINE Pair reflection(real x)
{
    return pair_divide(PI, exact_product(-x, MATH(sinpi)(x)));
}

real MATH(tgamma)(real x)
{
    if (x < 0 && trunc(x) == x)
        return NOT_A_NUMBER;
    if (!(fabs(x) > EPSILON / 16))
        return divide(1, x);
    // The recurrence covers every factorial that the type holds exactly.
    if (fabs(x) < PICK(15, 24)) {
        Recurrence steps = recur(x);
        Pair inverse = ordered_sum(1, reciprocal_gamma_excess(steps.rest));
        if (x >= R(0.5))
            return pair_value(pair_divide(steps.product, inverse));
        Pair divisor = pair_times(steps.product, inverse.hi);
        divisor.lo = fma(steps.product.hi, inverse.lo, divisor.lo);
        return pair_value(pair_divide(pair_of(1), divisor));
    }
    Pair logarithm = stirling(fmin(fabs(x), 1000));
    return x > 0 ? exp_of_pair(logarithm, 0) : times_exp(reflection(x), pair_negate(logarithm));
}

real MATH(lgamma)(real x)
{
    if (x <= 0 && trunc(x) == x)
        return INF;
    if (fabs(x) < 8) {
        Recurrence steps = recur(x);
        real of_product = MATH(log)(fabs(pair_value(steps.product)));
        return (x < R(0.5) ? -of_product : of_product) -
               MATH(log1p)(reciprocal_gamma_excess(steps.rest));
    }
    if (!(x < R(0x1p60)))
        return x * (MATH(log)(x) - 1);
    Pair logarithm = stirling(fabs(x));
    if (x < 0)
        logarithm = pair_add(precise_log(fabs(pair_value(reflection(x)))), pair_negate(logarithm));
    return pair_value(logarithm);
}
