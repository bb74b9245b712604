// Sine, cosine and tangent, in radians and in half turns.
#include "real.h"

// An angle of quadrant * pi/2 + rest, where only the low two bits of quadrant count.
typedef struct {
    Bits quadrant;
    Pair rest;
} Angle;

// Word `index` of the bits of 2/pi, counting from bit `start` of the table.
INLINE Bits window(unsigned start, unsigned index)
{
    const Bits *word = &TWO_OVER_PI_BITS[start / WIDTH + index];
    return word[0] << start % WIDTH | word[1] >> 1 >> (WIDTH - 1 - start % WIDTH);
}

// Payne and Hanek's reduction: multiply x by just those bits of 2/pi that give the last two bits of
// the integer part and enough of the fraction. The table starts with a word of zeros.
static PICK(inline, __attribute__((noinline))) Angle reduce_huge(real x)
{
    Bits size = bits_of(fabs(x)), significand = (size & FRACTION_MASK) | (FRACTION_MASK + 1);
    unsigned start = (unsigned)(size >> FRACTION_BITS) - (BIAS + FRACTION_BITS + 2 - WIDTH);
    WideBits turns = ((WideBits)significand * window(start, 2) >> WIDTH) +
                     (WideBits)significand * window(start, 1) +
                     ((WideBits)(significand * window(start, 0)) << WIDTH);
    turns = x < 0 ? -turns : turns;

    // Round to a quadrant, and convert the fraction in three exact chunks.
    enum { CHUNK = (2 * WIDTH - 1) / 3, SPARE = 2 * WIDTH - 2 };
    const Bits mask = ((Bits)1 << CHUNK) - 1;
    const real unit = power_of_two(-SPARE), step = power_of_two(CHUNK);
    turns += (WideBits)1 << (SPARE - 1);
    Bits top = (Bits)(turns << 2 >> (2 + 2 * CHUNK));
    Pair rest = ordered_sum(fma((real)top, unit * step * step, R(-0.5)),
                            (real)((Bits)(turns >> CHUNK) & mask) * (unit * step));
    rest = ordered_sum(rest.hi, fma((real)((Bits)turns & mask), unit, rest.lo));

    Pair radians = pair_times(HALF_PI, rest.hi);
    real nan_if_infinite = x * 0;
    return (Angle){(Bits)(turns >> SPARE),
                   ordered_sum(radians.hi + nan_if_infinite, fma(rest.lo, HALF_PI.hi, radians.lo))};
}

INLINE Angle reduce(real x)
{
    real shifted = fma(x, TWO_OVER_PI.hi, ROUNDER), n = shifted - ROUNDER;
    real first = fma(n, -HALF_PI_PARTS[0], x); // exact
    real hi = fma(n, -HALF_PI_PARTS[2], fma(n, -HALF_PI_PARTS[1], first));
    real lo = fma(n, -HALF_PI_PARTS[2], fma(n, -HALF_PI_PARTS[1], first - hi));
    Angle angle = {bits_of(shifted),
                   {hi, fabs(hi) > R(0x1p-10) ? lo : 0}}; // else first - hi rounds
    if (RARELY(fabs(x) > PICK(0x1p17f, 0x1p40)))
        angle = reduce_huge(x);
    return angle;
}

// The sine and cosine of the rest of an angle.
typedef struct {
    Bits quadrant;
    real sine, cosine;
} Point;

INLINE Point point_at_radians(real x)
{
    Angle angle = reduce(x);
    real r = angle.rest.hi, s = r * r;
    real cube = fma(r, s, 0); // never -0, so that the sum below keeps the sign of a zero
    return (Point){angle.quadrant, fma(cube, POLY(SIN, s), r), fma(s, POLY(COS, s), 1)};
}

INLINE Point point_at_half_turns(real x)
{
    real within_turn = fma(rint(x * R(0.5)), -2, x), shifted = fma(within_turn, 2, ROUNDER);
    real r = fma(shifted - ROUNDER, R(-0.5), within_turn), s = r * r;
    return (Point){bits_of(shifted), fma(r, PI.hi, r * POLY(SINPI, s)), fma(s, POLY(COSPI, s), 1)};
}

// The sine, `quarters` quadrants further on.
INLINE real height(Point point, Bits quarters)
{
    Bits quadrant = point.quadrant + quarters;
    real size = quadrant & 1 ? point.cosine : point.sine;
    return from_bits(bits_of(size) ^ (quadrant << (WIDTH - 2) & SIGN_BIT));
}

EXPORT real MATH(sin)(real x)
{
    return height(point_at_radians(x), 0);
}

EXPORT real MATH(cos)(real x)
{
    return height(point_at_radians(x), 1);
}

EXPORT void MATH(sincos)(real x, real *sine, real *cosine)
{
    Point point = point_at_radians(x);
    *sine = height(point, 0);
    *cosine = height(point, 1);
}

EXPORT real MATH(tan)(real x)
{
    Angle angle = reduce(x);
    real r = angle.rest.hi, s = r * r, cube = r * s, series = POLY(TAN, s);
    real tangent = fma(cube, series, r), cotangent = reciprocal(tangent);
    if (!SINGLE) { // the bound is tighter, so carry the low parts
        real lo = fma(angle.rest.lo, fma(tangent, tangent, 1), fma(cube, series, r - tangent));
        cotangent = fma(cotangent, fma(-cotangent, lo, fma(-cotangent, tangent, 1)), cotangent);
        tangent = x == 0 ? x : tangent + lo;
    }
    return angle.quadrant & 1 ? -cotangent : tangent;
}

// A zero sine has the sign of x, and a zero cosine is positive.
EXPORT void MATH(sincospi)(real x, real *sine, real *cosine)
{
    Point point = point_at_half_turns(x);
    real y = height(point, 0);
    *sine = y == 0 ? x * 0 : y;
    *cosine = height(point, 1) + 0;
}

EXPORT real MATH(sinpi)(real x)
{
    real sine, cosine;
    MATH(sincospi)(x, &sine, &cosine);
    return sine;
}

EXPORT real MATH(cospi)(real x)
{
    real sine, cosine;
    MATH(sincospi)(x, &sine, &cosine);
    return cosine;
}
