// The logarithm in parts, for the functions that are built on it.
#pragma once

#include "real.h"

// x = 2^exponent * (1 + excess), with 1 + excess between the square roots of 1/2 and 2.
typedef struct {
    real exponent, excess;
} Octave;

// Needs a positive, finite x.
INLINE Octave split_octave(real x)
{
    bool denormal = x < LEAST_NORMAL;
    real enlarged = x * (1 / EPSILON);
    real offset = denormal ? ROUNDER + BIAS + FRACTION_BITS : ROUNDER + BIAS;
    Bits moved = bits_of(denormal ? enlarged : x) + (bits_of(1) - bits_of(SQRT_HALF.hi));
    return (Octave){from_bits(bits_of(ROUNDER) | moved >> FRACTION_BITS) - offset,
                    from_bits((moved & FRACTION_MASK) + bits_of(SQRT_HALF.hi)) - 1};
}

// With f = u / (1 - u/2), log(1 + f) is the odd series u + u^3/12 + u^5/80 + ...
INLINE Pair log_variable(real f)
{
    real r = reciprocal(fma(f, R(0.5), 1)), u = f * r;
    return (Pair){u, r * fma(R(-0.5) * u, f, f - u)};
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
