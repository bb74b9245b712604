// Exponentials.
#include "exp.h"

#if SINGLE

// 2^(x * log2_base) = 2^n * 2^f, with the second factor from the hardware. Saturation keeps n in
// the normal range; what it cuts off stays in f, and overflows or underflows from there.
INLINE float exp_in_base(float x, Pair log2_base)
{
    float position = __nvvm_saturate_f(fma(x, log2_base.hi / 253, 126.0f / 253));
    float biased = fma(position, 253, ROUNDER + 1);
    float f = fma(x, log2_base.lo, fma(x, log2_base.hi, (ROUNDER + BIAS) - biased));
    return __nvvm_ex2_approx_ftz_f(f) * from_bits(bits_of(biased) << FRACTION_BITS);
}

EXPORT float __nv_expf(float x)
{
    return exp_in_base(x, LOG2_E);
}

EXPORT float __nv_exp10f(float x)
{
    return exp_in_base(x, LOG2_10);
}

EXPORT float __nv_exp2f(float x)
{
    return FLUSHABLE(ex2_approx, x);
}

#else

// fraction * 2^n, where `shifted` is n + ROUNDER and n is about x / per_octave.
INLINE double finish(double fraction, double shifted, double x, double per_octave)
{
    double result = from_bits(bits_of(fraction) + (bits_of(shifted) << FRACTION_BITS));
    if (RARELY(!(fabs(x) < 1020 * per_octave))) {
        double saturated = x < 0 ? 0 : x + INF;
        result = fabs(x) < 1100 * per_octave ? scale(fraction, (int)bits_of(shifted)) : saturated;
    }
    return result;
}

EXPORT double __nv_exp(double x)
{
    double shifted = fma(x, LOG2_E.hi, ROUNDER), n = shifted - ROUNDER;
    double r = fma(n, -LN_2.lo, fma(n, -LN_2.hi, x));
    return finish(fma(r, fma(r, POLY(EXP, r), 1), 1), shifted, x, LN_2.hi);
}

EXPORT double __nv_exp2(double x)
{
    double shifted = x + ROUNDER, f = x - (shifted - ROUNDER);
    return finish(fma(f, POLY(EXP2, f), 1), shifted, x, 1);
}

EXPORT double __nv_exp10(double x)
{
    Exponential e = exp_in_parts(pair_times(LN_10, x));
    return finish(1 + pair_value(e.excess), from_bits((Bits)e.exponent), x, LOG10_2.hi);
}

#endif

EXPORT real MATH(expm1)(real x)
{
    real overflowing = PICK(88.8f, 709.8);
    real result = 2 * pair_value(half_expm1(fmin(fmax(x, -40), overflowing)));
    return fabs(x) > EPSILON / 4 ? result : fma(x, fabs(x), x); // x, unless -ftz flushes it
}
