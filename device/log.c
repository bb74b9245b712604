// Logarithms.
#include "log.h"

// The logarithm of x is `usual`, unless x is zero, negative, infinite or NaN.
INLINE real with_special_cases(real x, real usual)
{
    real infinite_or_nan = fma(x, INF, INF);
    real result = bits_of(x) < bits_of(INF) ? usual : infinite_or_nan;
    return x == 0 ? -INF : result;
}

EXPORT real MATH(log)(real x)
{
    return with_special_cases(x, log_of_octave(split_octave(x)));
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
    return copysign(with_special_cases(1 + x, finite_log1p(x)), x);
}
