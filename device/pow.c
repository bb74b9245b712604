// Powers and roots.
#include "exp.h"
#include "log.h"

// pow(x, y) where x is not a positive finite number or y is not finite. `usual` is |x|^y, if
// both are finite and x is not zero.
INLINE real special_power(real x, real y, real usual)
{
    real size = fabs(x), half = y * R(0.5);
    bool whole = trunc(y) == y, odd = whole && trunc(half) != half;
    if (x == 1 || y == 0)
        return 1;
    if (x != x || y != y)
        return x + y;
    if (size == 0 || size == INF || fabs(y) == INF)
        usual = size == 1 ? 1 : (size > 1) == (y > 0) ? INF : 0;
    else if (!whole)
        return NOT_A_NUMBER;
    return odd ? copysign(usual, x) : usual;
}

EXPORT real MATH(pow)(real x, real y)
{
    real result = exp_of_pair(pair_times(precise_log(fabs(x)), y), 0);
    if (RARELY(!((x > 0) & (x < INF) & (fabs(y) < INF))))
        result = special_power(x, y, result);
    return result;
}

EXPORT real MATH(sqrt)(real x)
{
    return sqrt(x);
}

EXPORT real MATH(rsqrt)(real x)
{
    return PICK(FLUSHABLE(rsqrt_approx, x), rsqrt(x));
}

#if SINGLE
// No reciprocal root of a float lies close enough to a tie for the second rounding to matter.
EXPORT float __nv_frsqrt_rn(float x)
{
    return (float)__nvvm_rcp_rn_d(__nvvm_sqrt_rn_d((double)x));
}
#endif

// |x| = m * 8^exponent, and m * guess^3 = 1 - miss.
typedef struct {
    int exponent;
    real guess, miss;
    Pair m_times_guess;
} CubeRoot;

INLINE CubeRoot estimate_cube_root(real x)
{
    real m = fabs(x);
    int exponent = 0;
    if (!SINGLE) { // bring m into the range of a float
        int binary;
        m = MATH(frexp)(m, &binary);
        exponent = binary / 3;
        m *= power_of_two(binary - 3 * exponent);
    }
    real guess = (real)__nvvm_ex2_approx_ftz_f(__nvvm_lg2_approx_f((float)m) * (-1.0f / 3));
    Pair first = exact_product(m, guess), square = exact_product(guess, guess);
    real miss = fma(-first.hi, square.lo, fma(-first.lo, square.hi, fma(-first.hi, square.hi, 1)));
    return (CubeRoot){exponent, guess, miss, first};
}

EXPORT real MATH(cbrt)(real x)
{
    CubeRoot c = estimate_cube_root(x);
    Pair root = pair_times(c.m_times_guess, c.guess);
    real growth = c.miss * fma(c.miss, R(5.0 / 9), R(2.0 / 3)); // (1 - miss)^(-2/3) - 1
    real result = (root.hi + fma(root.hi, growth, root.lo)) * power_of_two(c.exponent);
    return x == 0 || fabs(x) == INF ? x + x : copysign(result, x);
}

EXPORT real MATH(rcbrt)(real x)
{
    CubeRoot c = estimate_cube_root(x);
    real growth = c.miss * fma(c.miss, R(2.0 / 9), R(1.0 / 3)); // (1 - miss)^(-1/3) - 1
    real result = fma(c.guess, growth, c.guess) * power_of_two(-c.exponent);
    return copysign(x == 0 ? INF : fabs(x) == INF ? 0 : result, x);
}
