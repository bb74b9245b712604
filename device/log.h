// The logarithm in parts, for the functions that are built on it.
#pragma once

#include "real.h"

// x = 2^exponent * (1 + excess), with 1 + excess between the square roots of 1/2 and 2.
typedef struct {
    real exponent, excess;
} Octave;

// For a positive, normal x. `origin` is the exponent field that counts as zero, plus ROUNDER.
INLINE Octave split_from(real x, real origin)
{
    Bits moved = bits_of(x) + (bits_of(1) - bits_of(SQRT_HALF.hi));
    return (Octave){from_bits(bits_of(ROUNDER) | moved >> FRACTION_BITS) - origin,
                    from_bits((moved & FRACTION_MASK) + bits_of(SQRT_HALF.hi)) - 1};
}

INLINE Octave split_normal(real x)
{
    return split_from(x, ROUNDER + BIAS);
}

// For any positive, finite x.
INLINE Octave split_octave(real x)
{
    bool denormal = x < LEAST_NORMAL;
    real enlarged = x * (1 / EPSILON);
    return split_from(denormal ? enlarged : x,
                      denormal ? ROUNDER + BIAS + FRACTION_BITS : ROUNDER + BIAS);
}

// With f = u / (1 - u/2), log(1 + f) is the odd series u + u^3/12 + u^5/80 + ...
INLINE Pair log_variable(real f)
{
    real r = reciprocal(fma(f, R(0.5), 1)), u = f * r;
    return (Pair){u, r * fma(R(-0.5) * u, f, f - u)};
}

// log(1 + f), for the excess of an octave. In double precision a division saves fifteen terms.
INLINE Pair log_near_one(real f)
{
    if (SINGLE)
        return (Pair){f, f * (f * POLY(LOG, f))};
    Pair u = log_variable(f);
    real s = u.hi * u.hi;
    return (Pair){u.hi, fma(u.hi * s, POLY(LOG, s), u.lo)};
}

INLINE real log_of_octave(Octave octave)
{
    real f = octave.excess;
    if (SINGLE) // where ln 2 happens to round almost exactly
        return fma(octave.exponent, LN_2.hi, fma(f, f * POLY(LOG, f), f));
    Pair near = log_near_one(f);
    return fma(octave.exponent, LN_2.hi, near.hi + fma(octave.exponent, LN_2.lo, near.lo));
}

// log(1 + x), for a finite x > -1. Near zero the excess is x itself; elsewhere, what rounding 1 + x
// lost is added back.
INLINE real finite_log1p(real x)
{
    real sum = 1 + x, lost = (x - (sum - 1)) * rough_reciprocal(sum);
    Octave octave = split_normal(sum);
    bool small = octave.exponent == 0;
    Pair near = log_near_one(small ? x : octave.excess);
    real correction = SINGLE ? lost : fma(octave.exponent, LN_2.lo, lost);
    real corrected = near.lo + correction;
    return fma(octave.exponent, LN_2.hi, near.hi + (small ? near.lo : corrected));
}

// log(x) with about ten bits to spare, for a positive finite x.
INLINE Pair precise_log(real x)
{
    Octave octave = split_octave(x);
    Pair u = log_variable(octave.excess), square = exact_product(u.hi, u.hi);
    Pair cube = pair_times(square, u.hi), second = pair_times(cube, TWELFTH.hi);
    real s = square.hi, slope = fma(s, fma(s, R(0.0625), R(0.25)), 1);
    real rest = fma(cube.hi, fma(s, POLY(PRECISE_LOG, s), TWELFTH.lo), fma(u.lo, slope, second.lo));

    Pair series = ordered_sum(u.hi, second.hi), whole = pair_times(LN_2, octave.exponent);
    Pair sum = ordered_sum(whole.hi, series.hi);
    return ordered_sum(sum.hi, (sum.lo + series.lo + whole.lo) + rest);
}
