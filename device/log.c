// Logarithms.
#include "log.h"

// log(1 + f), for the excess of an octave. In double precision a division saves fifteen terms.
INLINE Pair log_near_one(real f)
{
    if (SINGLE)
        return (Pair){f, f * (f * POLY(LOG, f))};
    Pair u = log_variable(f);
    real s = u.hi * u.hi;
    return (Pair){u.hi, fma(u.hi * s, POLY(LOG, s), u.lo)};
}

// The logarithm of x is `usual`, unless x is zero, negative, infinite or NaN.
INLINE real with_special_cases(real x, real usual)
{
    real infinite_or_nan = fma(x, INF, INF);
    real result = bits_of(x) < bits_of(INF) ? usual : infinite_or_nan;
    return x == 0 ? -INF : result;
}

EXPORT real MATH(log)(real x)
{
    Octave octave = split_octave(x);
    real f = octave.excess, near;
    if (SINGLE) { // where ln 2 happens to round almost exactly
        near = fma(f, f * POLY(LOG, f), f);
    } else {
        Pair parts = log_near_one(f);
        near = parts.hi + fma(octave.exponent, LN_2.lo, parts.lo);
    }
    return with_special_cases(x, fma(octave.exponent, LN_2.hi, near));
}

// log(1 + f) * factor + small.
INLINE real rebased(real f, Pair factor, real small)
{
    Pair near = log_near_one(f);
    return fma(near.hi, factor.hi, fma(near.lo, factor.hi, fma(near.hi, factor.lo, small)));
}

EXPORT real MATH(log2)(real x)
{
    Octave octave = split_octave(x);
    return with_special_cases(x, octave.exponent + rebased(octave.excess, LOG2_E, 0));
}

EXPORT real MATH(log10)(real x)
{
    Octave octave = split_octave(x);
    real near = rebased(octave.excess, LOG10_E, octave.exponent * LOG10_2.lo);
    return with_special_cases(x, fma(octave.exponent, LOG10_2.hi, near));
}

EXPORT real MATH(log1p)(real x)
{
    // Near zero the excess is x itself. Elsewhere, add back what rounding 1 + x lost.
    real sum = 1 + x, lost = (x - (sum - 1)) * rough_reciprocal(sum);
    Octave octave = split_octave(sum);
    bool small = octave.exponent == 0;
    Pair near = log_near_one(small ? x : octave.excess);
    real correction = fma(octave.exponent, LN_2.lo, lost);
    real result = fma(octave.exponent, LN_2.hi, near.hi + (near.lo + (small ? 0 : correction)));
    result = with_special_cases(sum, result);
    return x == 0 ? x : result;
}
