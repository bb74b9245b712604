// Floating-point formats narrower than float, in integer code that any processor can run.
#ifndef HEDDLE_FLOAT16_FORMAT_H
#define HEDDLE_FLOAT16_FORMAT_H

#include "../device/common.h"

namespace __heddle
{

// Named as CUDA's suffixes are.
enum class Rounding { _rn, _rz, _rd, _ru };

template <class Wide> struct WideFloat;
template <> struct WideFloat<float> {
    using Bits = unsigned;
    static constexpr int fraction_bits = 23, bias = 127;
};
template <> struct WideFloat<double> {
    using Bits = U64;
    static constexpr int fraction_bits = 52, bias = 1023;
};

template <class Wide> __HEDDLE_SHARED_FN bool is_negative(Wide x)
{
    return bit_cast<typename WideFloat<Wide>::Bits>(x) >> (8 * sizeof x - 1);
}

// Whether a directed rounding moves a number of this sign away from zero.
__HEDDLE_SHARED_FN bool rounds_outward(Rounding rounding, bool negative)
{
    return rounding == (negative ? Rounding::_rd : Rounding::_ru);
}

// An integer as a float that is odd if it is not exact, so that rounding it again is harmless.
template <class Integer> __HEDDLE_SHARED_FN float odd_float(Integer x)
{
    if (sizeof x <= 2)
        return float(x);
    bool negative = !(x > 0) && x != 0;
    U64 size = negative ? -U64(x) : U64(x);
    U64 unit = U64(1) << greater(40 - __builtin_clzll(size | 1), 0);
    float result = float(size & (unit - 1) ? (size & -unit) | unit : size);
    return negative ? -result : result;
}

template <int exponent_bits, int fraction_bits> struct SmallFloat {
    static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
    static constexpr unsigned sign = 1U << (exponent_bits + fraction_bits);
    static constexpr unsigned one = bias << fraction_bits;
    static constexpr unsigned infinity = sign - (1U << fraction_bits);
    static constexpr unsigned nan = sign - 1; // the one that GPUs produce

    static __HEDDLE_SHARED_FN bool is_nan(unsigned bits) { return (bits & ~sign) > infinity; }

    // An integer that sorts as the number does.
    static __HEDDLE_SHARED_FN int rank(unsigned bits)
    {
        return bits & sign ? -int(bits & ~sign) : int(bits);
    }

    // The bits of |x| as if the exponent had no upper limit.
    template <class Wide> static __HEDDLE_SHARED_FN unsigned encode(Wide x, Rounding rounding)
    {
        using Source = WideFloat<Wide>;
        using Bits = typename Source::Bits;
        Bits bits = bit_cast<Bits>(x) << 1 >> 1;
        int field = greater(int(bits >> Source::fraction_bits), 1);
        Bits significand = bits - (Bits(field - 1) << Source::fraction_bits);

        int exponent = field - Source::bias + bias, kept_exponent = greater(exponent, 1);
        int dropped = lesser(Source::fraction_bits - fraction_bits + kept_exponent - exponent,
                             Source::fraction_bits + 2);
        Bits below_unit = (Bits(1) << dropped) - 1;
        if (rounding == Rounding::_rn)
            significand += below_unit / 2 + (significand >> dropped & 1);
        else if (rounds_outward(rounding, is_negative(x)))
            significand += below_unit;
        return (unsigned(kept_exponent - 1) << fraction_bits) + unsigned(significand >> dropped);
    }

    template <class Wide> static __HEDDLE_SHARED_FN U16 narrow(Wide x, Rounding rounding)
    {
        if (__builtin_isnan(x))
            return nan;
        bool overflows = rounding == Rounding::_rn || rounds_outward(rounding, is_negative(x)) ||
                         __builtin_isinf(x);
        return U16(lesser(encode(x, rounding), infinity - !overflows) |
                   (is_negative(x) ? sign : 0));
    }

    // The value of finite bits, for a format whose denormals are normal floats.
    static __HEDDLE_SHARED_FN float decode(unsigned bits)
    {
        int field = greater(int((bits & ~sign) >> fraction_bits), 1);
        float unit = bit_cast<float>((field - bias - fraction_bits + 127) << 23);
        float size = unit * float((bits & ~sign) - (unsigned(field - 1) << fraction_bits));
        return bits & sign ? -size : size;
    }
};

__HEDDLE_SHARED_FN unsigned pack_halves(U16 low, U16 high)
{
    return low | unsigned(high) << 16;
}

// A whole float as an integer, as cvt makes it: the nearest limit if it does not fit.
template <class Integer> __HEDDLE_SHARED_FN Integer saturating_cast(float x)
{
    constexpr bool is_signed = Integer(-1) < Integer(1);
    constexpr Integer highest = Integer(~U64(0) >> (64 - 8 * sizeof(Integer) + is_signed));
    constexpr Integer lowest = is_signed ? Integer(~highest) : 0;
    if (__builtin_isnan(x))
        return sizeof(Integer) == 8 ? Integer(U64(1) << 63) : 0;
    return x <= float(lowest) ? lowest : x >= float(highest) ? highest : Integer(x);
}

__HEDDLE_SHARED_FN float whole(float x, Rounding rounding)
{
    return rounding == Rounding::_rn   ? __builtin_rintf(x)
           : rounding == Rounding::_rz ? __builtin_truncf(x)
           : rounding == Rounding::_rd ? __builtin_floorf(x)
                                       : __builtin_ceilf(x);
}

} // namespace __heddle

#endif
