// See bounds.h.
#include "bounds.h"

#include "base/util.h"
#include "operands.h"

#include <math.h>

// An error of any one of the three kinds is allowed.
typedef struct Bound {
    double exact, ulps, relative, absolute;
} Bound;

bool is_approximate(const PtxMnemonic *mnemonic)
{
    return ptx_has(mnemonic, PTX_MOD_APPROX) || ptx_has(mnemonic, PTX_MOD_FULL);
}

static Bound angle_bound(double exact, double x)
{
    return (Bound){exact, .absolute = fabs(x) <= 2 * M_PI     ? exp2(-20.5)
                                      : fabs(x) <= 100 * M_PI ? exp2(-14.7)
                                                              : 2};
}

static Bound bound_of(const PtxMnemonic *mnemonic, PtxType type, double x, double y)
{
    // In double precision, PTX promises only the 20 bits of fraction in the upper word.
    double coarse = type == PTX_F64 ? 0x1p-19 : 0;
    switch (mnemonic->opcode) {
    case PTX_DIV:
        if (ptx_has(mnemonic, PTX_MOD_APPROX) && fabs(y) > 0x1p126)
            y *= INFINITY;
        return (Bound){x / y, .ulps = 2};
    case PTX_RCP: return (Bound){1 / x, .ulps = 1, .relative = coarse};
    case PTX_SQRT: return (Bound){sqrt(x), .relative = 0x1p-23};
    case PTX_RSQRT: return (Bound){1 / sqrt(x), .ulps = 2, .relative = fmax(coarse, exp2(-22.9))};
    case PTX_SIN: return angle_bound(sin(x), x);
    case PTX_COS: return angle_bound(cos(x), x);
    case PTX_LG2: return (Bound){log2(x), .relative = 0x1p-22, .absolute = 0x1p-22};
    case PTX_EX2: return (Bound){exp2(x), .ulps = type == PTX_F32 ? 2.5 : 1.1};
    default:
        return (Bound){tanh(x), .relative = 0x1p-11,
                       .absolute = type == PTX_F32   ? 0
                                   : type == PTX_F16 ? exp2(-10.987)
                                                     : 0x1p-8};
    }
}

static bool is_scalar_within_bound(const PtxMnemonic *mnemonic, PtxType type,
                                   const uint64_t bits[3])
{
    uint64_t normal_bits = UINT64_C(1) << fraction_bits(type);
    double least_normal = real_value(type, normal_bits), values[3];
    double largest = real_value(type, low_bits(ptx_bits(type) - 1) - normal_bits);
    bool flushes = ptx_has(mnemonic, PTX_MOD_FTZ);
    for (unsigned i = 0; i < 3; i++) {
        values[i] = real_value(type, bits[i]);
        if (flushes && i < 2 && fabs(values[i]) < least_normal)
            values[i] = copysign(0, values[i]);
    }
    Bound bound = bound_of(mnemonic, type, values[0], values[1]);
    double exact = bound.exact, got = values[2];
    if (isnan(exact) || isnan(got))
        return isnan(exact) && isnan(got);
    if (isinf(exact) || (exact == 0 && !bound.absolute))
        return got == exact && signbit(got) == signbit(exact);
    if (flushes && fabs(got) < least_normal && got != 0)
        return false;

    double ulp = ldexp(1, ilogb(fmax(fabs(exact), least_normal)) - (int)fraction_bits(type));
    double error = fmax(fmax(bound.ulps * ulp, bound.relative * fabs(exact)), bound.absolute);
    if (signbit(got) == signbit(exact) && isinf(got))
        return fabs(exact) + error > largest;
    if (signbit(got) == signbit(exact) && got == 0 && flushes)
        return fabs(exact) - error < least_normal;
    return fabs(got - exact) <= error;
}

bool is_within_bound(const PtxMnemonic *mnemonic, uint64_t x, uint64_t y, uint64_t result)
{
    PtxType type = mnemonic->types[0], element = ptx_types[type].element;
    for (unsigned shift = 0; shift < ptx_bits(type); shift += ptx_bits(element))
        if (!is_scalar_within_bound(mnemonic, element,
                                    (uint64_t[]){x >> shift, y >> shift, result >> shift}))
            return false;
    return true;
}
