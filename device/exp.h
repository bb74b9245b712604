// The exponential in parts, for the functions that are built on it.
#pragma once

#include "real.h"

// Beyond this, e^x is so far out of range that no factor we apply brings it back.
#define EXP_LIMIT PICK(150, 1200)

// e^x = 2^exponent * (1 + excess), with |excess| < 0.42.
typedef struct {
    int exponent;
    Pair excess;
} Exponential;

// Needs |x.hi| <= EXP_LIMIT.
INLINE Exponential exp_in_parts(Pair x)
{
    real shifted = fma(x.hi, LOG2_E.hi, ROUNDER), n = shifted - ROUNDER;
    real hi = fma(n, -LN_2.hi, x.hi); // exact
    real lo = fma(n, -LN_2.lo, x.lo), r = hi + lo;
    return (Exponential){(int)(bits_of(shifted) - bits_of(ROUNDER)),
                         {hi, fma(r * r, POLY(EXP, r), lo)}};
}

INLINE Exponential exp_in_parts_clamped(Pair x)
{
    bool outside = fabs(x.hi) > EXP_LIMIT;
    return exp_in_parts((Pair){outside ? copysign(EXP_LIMIT, x.hi) : x.hi, outside ? 0 : x.lo});
}

// x * 2^n, for n up to twice the normal range and x near 1. Only the second product rounds.
INLINE real scale(real x, int n)
{
    return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

// e^x * 2^shift.
INLINE real exp_of_pair(Pair x, int shift)
{
    Exponential e = exp_in_parts_clamped(x);
    return scale(1 + pair_value(e.excess), e.exponent + shift);
}

// factor * (1 + excess), still to be scaled by the exponent. So a product with e^x does not
// overflow or underflow before the result does.
INLINE real times_fraction(Pair factor, Exponential e)
{
    real excess = pair_value(e.excess);
    return factor.hi + fma(factor.hi, excess, fma(factor.lo, excess, factor.lo));
}

INLINE real times_exp(Pair factor, Pair x)
{
    Exponential e = exp_in_parts_clamped(x);
    return scale(times_fraction(factor, e), e.exponent);
}

// (e^x - 1) / 2, halved so that it stays finite wherever e^x - 1 does.
INLINE Pair half_expm1(real x)
{
    Exponential e = exp_in_parts(pair_of(x));
    real power = power_of_two(e.exponent - 1), base = power - R(0.5);
    real hi = fma(power, e.excess.hi, base);
    return (Pair){hi, fma(power, e.excess.lo, fma(power, e.excess.hi, base - hi))};
}
