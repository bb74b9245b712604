// Exact remainders.
#include "real.h"

typedef struct {
    real rest;
    int quotient; // right in its last three bits
} Division;

// Divides x by y where the quotient has fewer bits than a significand. Rounding can make it one
// too large, and the rest is exact either way.
INLINE real short_remainder(real x, real y, real *quotient)
{
    real q = trunc(divide(x, y)), rest = fma(-q, y, x);
    *quotient = rest < 0 ? q - 1 : q;
    return x < y ? x : rest < 0 ? rest + y : rest;
}

// Divides |x| by |y|. The rest is NaN if x is infinite or y is zero.
INLINE Division divide_sizes(real x, real y)
{
    enum { STEP = FRACTION_BITS - 1 };
    real rest = fabs(x), divisor = fabs(y), quotient;
    rest = rest < INF && divisor > 0 ? rest : NOT_A_NUMBER;
    // Take away multiples of at least 8 |y|, which leave the quotient's last bits alone.
    while (RARELY(rest >= divisor * power_of_two(STEP))) {
        int shift = MATH(ilogb)(rest) - MATH(ilogb)(divisor) - (STEP - 3);
        rest = short_remainder(rest, MATH(ldexp)(divisor, shift), &quotient);
    }
    rest = short_remainder(rest, divisor, &quotient);
    return (Division){rest, (int)(bits_of(quotient + ROUNDER) & 7)};
}

EXPORT real MATH(fmod)(real x, real y)
{
    return copysign(divide_sizes(x, y).rest, x);
}

EXPORT real MATH(remquo)(real x, real y, int *quotient)
{
    Division division = divide_sizes(x, y);
    real twice = 2 * division.rest;
    bool up = (twice > fabs(y)) | ((twice == fabs(y)) & division.quotient);
    int size = (division.quotient + up) & 7;
    *quotient = (bits_of(x) ^ bits_of(y)) & SIGN_BIT ? -size : size;
    return copysign(1, x) * (up ? division.rest - fabs(y) : division.rest);
}

EXPORT real MATH(remainder)(real x, real y)
{
    int quotient;
    return MATH(remquo)(x, y, &quotient);
}
