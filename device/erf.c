// The error function, its relatives and their inverses.
#include "exp.h"
#include "log.h"

EXPORT real MATH(erf)(real x)
{
    real small = fma(x, POLY(ERF, x * x), x);
    real logarithm = POLY(LOG_ERFC, at_most(fabs(x), PICK(4, 6)) - 1); // to base 2 in single
    real complement = PICK(__nvvm_ex2_approx_ftz_f, __nv_exp)(logarithm);
    real large = copysign(1 - complement, x);
    return fabs(x) < 1 ? small : large;
}

// e^(x^2) erfc(x), for 0 <= x < 2^60. After Shepherd and Laframboise, (1 + 2x) times that is close
// to 1 and smooth in z = x / (x + knee), which maps the half line to [0, 1).
INLINE Pair scaled_erfc(Pair x)
{
    const real knee = PICK(2, 4);
    real z = x.hi * reciprocal(x.hi + knee);
    Pair ratio = ordered_sum(1, z * POLY(ERFCX, z - R(0.5)));
    real r = reciprocal(fma(2, x.hi, 1)), q = ratio.hi * r, twice = -2 * q;
    return (Pair){q, r * (fma(twice, x.hi, ratio.hi - q) + fma(twice, x.lo, ratio.lo))};
}

// share * erfc(x), given -x^2, for an x that is at most just past underflow.
INLINE real upper_tail(Pair x, Pair exponent, real share)
{
    Exponential e = exp_in_parts(exponent);
    real enlarged = times_fraction(scaled_erfc(x), e) * power_of_two(e.exponent + 100);
    return enlarged * (share * R(0x1p-100));
}

EXPORT real MATH(erfc)(real x)
{
    real size = at_most(fabs(x), PICK(10.5f, 27.5));
    real tail = upper_tail(pair_of(size), exact_product(size, -size), 1);
    return x < 0 ? 2 - tail : tail;
}

EXPORT real MATH(normcdf)(real x)
{
    real size = at_most(fabs(x), PICK(14.5f, 39));
    real tail = upper_tail(pair_times(SQRT_HALF, size), exact_product(size, size / -2), R(0.5));
    return x > 0 ? 1 - tail : tail;
}

EXPORT real MATH(erfcx)(real x)
{
    real result = pair_value(scaled_erfc(pair_of(at_most(fabs(x), R(0x1p59)))));
    if (x < 0)
        return exp_of_pair(exact_product(x, x), 1) - result;
    return RARELY(x > R(0x1p59)) ? divide(RSQRT_PI.hi, x) : result;
}

// erfinv(x), given also 1 - x^2. After Giles, the variable is w = -log(1 - x^2): the result is
// close to x times a line in w for small w, and to the root of w in the tails.
INLINE real inverse_erf(real x, real gap)
{
    real w = -log_of_octave(split_normal(gap));
    real result = fma(x, HALF_SQRT_PI.hi, x * fma(w, POLY(ERFINV, w), HALF_SQRT_PI.lo));
    if (RARELY(!(gap > R(0.0184)))) { // where w is nearly 4
        w = -MATH(log)(gap);
        real root = sqrt(w), v = rsqrt(root);
        real root_error = fma(-root, root, w) * (R(0.5) * v * v);
        real offset =
            w < 16 ? POLY(ERFINV_NEAR_TAIL, root - 3) : POLY(ERFINV_FAR_TAIL, v - R(0.375));
        result = copysign(w == INF ? w : root + (offset + root_error), x);
    }
    return result;
}

EXPORT real MATH(erfinv)(real x)
{
    return copysign(inverse_erf(x, fma(-x, x, 1)), x);
}

EXPORT real MATH(erfcinv)(real z)
{
    return inverse_erf(1 - z, 2 * fma(R(-0.5) * z, z, z));
}

EXPORT real MATH(normcdfinv)(real p)
{
    return fma(-2 * SQRT_HALF.hi, MATH(erfcinv)(2 * p), 0);
}
