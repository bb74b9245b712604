// Euclidean norms and their reciprocals, without overflow or underflow on the way.
#include "real.h"

// The sum of the squares of the values, each first multiplied by the power of two `shrink`.
typedef struct {
    Pair sum;
    real largest, shrink, grow;
} Squares;

INLINE Squares sum_squares(int count, const real *values)
{
    real largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    Bits octave = bits_of(fmin(fmax(largest, LEAST_NORMAL), 1 / LEAST_NORMAL)) & ~FRACTION_MASK;
    real shrink = from_bits(2 * bits_of(1) - octave);

    Pair sum = {0, 0};
    for (int i = 0; i < count; i++) {
        Pair square = exact_product(values[i] * shrink, values[i] * shrink);
        sum = i == 0 ? square : pair_add(sum, square);
    }
    return (Squares){sum, largest, shrink, from_bits(octave)};
}

// An infinity decides the result even beside a NaN.
EXPORT real MATH(norm)(int count, const real *values)
{
    Squares squares = sum_squares(count, values);
    real result = sqrt(squares.sum.hi) * squares.grow;
    return squares.largest == INF ? INF : result;
}

EXPORT real MATH(rnorm)(int count, const real *values)
{
    Squares squares = sum_squares(count, values);
    real r = rsqrt(squares.sum.hi);
    Pair root = pair_times(squares.sum, r);
    real miss = fma(-root.lo, r, fma(-root.hi, r, 1));
    real result = fma(R(0.5) * r, miss, r) * squares.shrink;
    return squares.largest == INF ? 0 : squares.sum.hi == 0 ? INF : result;
}

EXPORT real MATH(hypot)(real x, real y)
{
    return MATH(norm)(2, (real[]){x, y});
}

EXPORT real MATH(rhypot)(real x, real y)
{
    return MATH(rnorm)(2, (real[]){x, y});
}

EXPORT real MATH(norm3d)(real x, real y, real z)
{
    return MATH(norm)(3, (real[]){x, y, z});
}

EXPORT real MATH(rnorm3d)(real x, real y, real z)
{
    return MATH(rnorm)(3, (real[]){x, y, z});
}

EXPORT real MATH(norm4d)(real x, real y, real z, real w)
{
    return MATH(norm)(4, (real[]){x, y, z, w});
}

EXPORT real MATH(rnorm4d)(real x, real y, real z, real w)
{
    return MATH(rnorm)(4, (real[]){x, y, z, w});
}
