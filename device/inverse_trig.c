// Arcsine, arccosine and arctangent.
#include "real.h"

// asin(|x|) up to one half. Beyond that, acos(|x|) / 2, which is asin(sqrt((1 - |x|) / 2)).
INLINE Pair small_arcsine(real x)
{
    bool outer = fabs(x) > R(0.5);
    real folded = fma(fabs(x), R(-0.5), R(0.5)), square = x * x;
    real inverse = rsqrt(folded + LEAST_NORMAL), root = folded * inverse;
    real root_error = fma(-root, root, folded) * (R(0.5) * inverse);
    real r = outer ? root : fabs(x), s = outer ? folded : square;
    return (Pair){r, fma(r * s, POLY(ASIN, s), outer ? root_error : 0)};
}

// quarters * pi/2 + factor * angle.
INLINE real turned(real quarters, real factor, Pair angle)
{
    return fma(factor, angle.hi, quarters * HALF_PI.hi) +
           fma(factor, angle.lo, quarters * HALF_PI.lo);
}

EXPORT real MATH(asin)(real x)
{
    Pair angle = small_arcsine(x);
    real outer = turned(1, -2, angle), inner = pair_value(angle);
    return copysign(fabs(x) > R(0.5) ? outer : inner, x);
}

EXPORT real MATH(acos)(real x)
{
    bool outer = fabs(x) > R(0.5);
    real quarters = outer ? x < 0 ? 2 : 0 : 1;
    return turned(quarters, copysign(1, x) * (outer ? 2 : -1), small_arcsine(x));
}

// atan(t) for t in [0, 1], or its complement.
INLINE real first_quadrant(real t, bool steep)
{
    real s = t * t, angle = fma(t * s, POLY(ATAN, s), t);
    real complement = HALF_PI.hi - (angle - HALF_PI.lo);
    return steep ? complement : angle;
}

EXPORT real MATH(atan)(real x)
{
    real size = fabs(x), inverse = reciprocal(SINGLE ? size : at_most(size, R(0x1p60)));
    return copysign(first_quadrant(size > 1 ? inverse : size, size > 1), x);
}

EXPORT real MATH(atan2)(real y, real x)
{
    real rise = fabs(y), run = fabs(x);
    bool steep = rise > run;
    real t = divide(steep ? run : rise, steep ? rise : run);
    t = rise == run ? rise == 0 ? 0 : 1 : t; // two zeros or two infinities
    real angle = first_quadrant(t, steep), mirrored = PI.hi - (angle - PI.lo);
    return copysign(bits_of(x) & SIGN_BIT ? mirrored : angle, y);
}
