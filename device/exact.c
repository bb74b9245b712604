// Functions with exact results: rounding, signs, and the parts of a number.
#include "real.h"

#define BUILTIN(name) PICK(__builtin_##name##f, __builtin_##name)
#define to_integer PICK(__nvvm_f2ll_rn, __nvvm_d2ll_rn)

// clang-format off
EXPORT real MATH(fabs)(real x) { return fabs(x); }
EXPORT real MATH(copysign)(real x, real y) { return copysign(x, y); }
EXPORT real MATH(fmin)(real x, real y) { return fmin(x, y); }
EXPORT real MATH(fmax)(real x, real y) { return fmax(x, y); }
EXPORT real MATH(fma)(real x, real y, real z) { return fma(x, y, z); }
EXPORT real MATH(fdim)(real x, real y) { return x <= y ? 0 : x - y; }
EXPORT real MATH(floor)(real x) { return BUILTIN(floor)(x); }
EXPORT real MATH(ceil)(real x) { return BUILTIN(ceil)(x); }
EXPORT real MATH(trunc)(real x) { return trunc(x); }
EXPORT real MATH(rint)(real x) { return rint(x); }
EXPORT real MATH(nearbyint)(real x) { return rint(x); }
// Adding the largest number below one half carries exactly the halves and above.
EXPORT real MATH(round)(real x) { return trunc(x + copysign(R(0.5) - EPSILON / 4, x)); }
EXPORT long MATH(lrint)(real x) { return to_integer(x); }
EXPORT long long MATH(llrint)(real x) { return to_integer(x); }
EXPORT long MATH(lround)(real x) { return to_integer(MATH(round)(x)); }
EXPORT long long MATH(llround)(real x) { return to_integer(MATH(round)(x)); }
// clang-format on

EXPORT real MATH(modf)(real x, real *whole)
{
    *whole = trunc(x);
    return copysign(fabs(x) == INF ? 0 : x - trunc(x), x);
}

EXPORT real MATH(frexp)(real x, int *exponent)
{
    bool denormal = fabs(x) < LEAST_NORMAL, ordinary = (x != 0) & (fabs(x) < INF);
    real normal = denormal ? x * (1 / EPSILON) : x;
    int biased = (int)((bits_of(normal) & ~SIGN_BIT) >> FRACTION_BITS);
    *exponent = ordinary ? biased - (BIAS - 1) - (denormal ? FRACTION_BITS : 0) : 0;
    return ordinary ? from_bits((bits_of(normal) & ~bits_of(INF)) | bits_of(R(0.5))) : normal;
}

EXPORT int MATH(ilogb)(real x)
{
    int exponent;
    MATH(frexp)(x, &exponent);
    return fabs(x) == INF ? INT32_MAX : fabs(x) > 0 ? exponent - 1 : INT32_MIN;
}

EXPORT real MATH(logb)(real x)
{
    return x == 0 ? -INF : fabs(x) < INF ? (real)MATH(ilogb)(x) : x * x;
}

INLINE int normal_exponent(int n)
{
    return n < 1 - BIAS ? 1 - BIAS : n > BIAS ? BIAS : n;
}

// Three factors reach across the whole range. The full-sized ones come last, so a product that
// rounds is either the last or on its way to zero.
EXPORT real MATH(ldexp)(real x, int n)
{
    int last = normal_exponent(n), middle = normal_exponent(n - last);
    int first = normal_exponent(n - last - middle);
    return x * power_of_two(first) * power_of_two(middle) * power_of_two(last);
}

EXPORT real MATH(scalbn)(real x, int n)
{
    return MATH(ldexp)(x, n);
}

EXPORT real MATH(scalbln)(real x, long n)
{
    return MATH(ldexp)(x, n < INT32_MIN ? INT32_MIN : n > INT32_MAX ? INT32_MAX : (int)n);
}

EXPORT real MATH(nextafter)(real x, real y)
{
    if (x != x || y != y)
        return x + y;
    if (x == y)
        return y;
    if (x == 0)
        return from_bits((bits_of(y) & SIGN_BIT) | 1);
    return from_bits((x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

// The tag is the payload, as a decimal, octal or hexadecimal integer. Any other text means zero.
real MATH(nan)(const char *tag)
{
    unsigned base = tag[0] != '0' ? 10 : (tag[1] | ' ') == 'x' ? 16 : 8;
    Bits payload = 0;
    for (tag += base == 16 ? 2 : 0; *tag; tag++) {
        unsigned digit = *tag <= '9'           ? *tag - '0'
                         : (*tag | ' ') >= 'a' ? (*tag | ' ') - 'a' + 10
                                               : base;
        if (digit >= base)
            return R(__builtin_nan(""));
        payload = payload * base + digit;
    }
    return from_bits(bits_of(R(__builtin_nan(""))) | (payload & FRACTION_MASK));
}
