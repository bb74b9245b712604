// The hyperbolic functions and their inverses.
#include "exp.h"
#include "log.h"

// From here on, 1 is lost beside x, and x^2 may overflow.
#define HUGE_ARGUMENT R(0x1p60)

// (e^|x| + sign * e^-|x|) / 2.
INLINE real mean_of_exponentials(real x, real sign)
{
    Exponential e = exp_in_parts(pair_of(at_most(fabs(x), PICK(89.5f, 710.5))));
    real power = power_of_two(e.exponent - 2), quarter = fma(power, pair_value(e.excess), power);
    return 2 * fma(sign / 16, reciprocal(quarter), quarter);
}

EXPORT real MATH(cosh)(real x)
{
    return mean_of_exponentials(x, 1);
}

EXPORT real MATH(sinh)(real x)
{
    real s = x * x, small = fma(x * s, POLY(SINH, s), x);
    real large = copysign(mean_of_exponentials(x, -1), x);
    return fabs(x) < 1 ? small : large;
}

EXPORT real MATH(tanh)(real x)
{
#if SINGLE
    float s = x * x, small = fma(x * s, POLY(TANH, s), x);
    float growth = __nvvm_ex2_approx_ftz_f(fabs(x) * (2 * LOG2_E.hi));
    float large = fma(reciprocal(growth + 1), -2, 1);
    return copysign(fabs(x) < 0.75f ? small : large, x);
#else
    // h / (h + 1), where h = (e^2x - 1) / 2.
    Pair h = half_expm1(2 * at_most(fabs(x), 20));
    h = ordered_sum(h.hi, h.lo);
    Pair sum = exact_sum(h.hi, 1);
    return copysign(pair_value(pair_divide(h, (Pair){sum.hi, sum.lo + h.lo})), x);
#endif
}

// log(1 + excess), or log(2x) for a huge x.
INLINE real log_of_excess(real x, real excess)
{
    bool huge = x > HUGE_ARGUMENT;
    real result = finite_log1p(huge ? x : excess) + (huge ? LN_2.hi : 0);
    return x < INF ? result : x;
}

// The bounds in single precision leave room for the hardware's root.
#define rough_sqrt(x) PICK(__nvvm_sqrt_approx_ftz_f(x), sqrt(x))

EXPORT real MATH(asinh)(real x)
{
    real size = fabs(x), ratio = size * reciprocal(1 + rough_sqrt(fma(x, x, 1)));
    return copysign(log_of_excess(size, fma(size, ratio, size)), x);
}

EXPORT real MATH(acosh)(real x)
{
    real t = x - 1, result = log_of_excess(x, t + rough_sqrt(fma(t, t, 2 * t)));
    return x >= 1 ? result : NOT_A_NUMBER;
}

EXPORT real MATH(atanh)(real x)
{
    real size = fabs(x), twice = 2 * size;
    real result = R(0.5) * finite_log1p(fma(twice, size * reciprocal(1 - size), twice));
    return copysign(size < 1 ? result : size == 1 ? INF : NOT_A_NUMBER, x);
}
