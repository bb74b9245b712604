// Intrinsics on the bytes or halfwords packed in a word, and the fused minima and maxima (DPX).
//
// They are plain integer code: recent GPUs emulate PTX's video instructions anyway, and this way
// the compiler folds them.
#ifndef HEDDLE_DEVICE_SIMD_H
#define HEDDLE_DEVICE_SIMD_H

#include "common.h"

namespace __heddle
{

template <class Lane> __HEDDLE_SHARED_FN int saturate(int x)
{
    constexpr bool is_signed = Lane(-1) < 0;
    constexpr int highest = (1 << (8 * sizeof(Lane) - is_signed)) - 1;
    return lesser(greater(x, is_signed ? ~highest : 0), highest);
}

// Addition and subtraction in every lane at once. `tops` holds each lane's top bit, which is
// computed apart so that no carry leaves the lane.
__HEDDLE_DEVICE_FN unsigned add_lanes(unsigned x, unsigned y, unsigned tops)
{
    return ((x & ~tops) + (y & ~tops)) ^ ((x ^ y) & tops);
}
__HEDDLE_DEVICE_FN unsigned subtract_lanes(unsigned x, unsigned y, unsigned tops)
{
    return ((x | tops) - (y & ~tops)) ^ (~(x ^ y) & tops);
}

// The top bit of each lane that is not zero.
__HEDDLE_DEVICE_FN unsigned nonzero_lanes(unsigned x, unsigned tops)
{
    return (((x & ~tops) + ~tops) | x) & tops;
}

} // namespace __heddle

// A function whose result sums `term` over the lanes `a` and `b`, found at bit `shift`.
#define __HEDDLE_SUM_LANES(name, Type, term)                                              \
    template <class Lane = Type> __HEDDLE_DEVICE_FN unsigned name(unsigned x, unsigned y) \
    {                                                                                     \
        unsigned sum = 0;                                                                 \
        _Pragma("unroll") for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Lane)) \
        {                                                                                 \
            int a = Lane(x >> shift), b = Lane(y >> shift);                               \
            sum += (term);                                                                \
        }                                                                                 \
        return sum;                                                                       \
    }

#define __HEDDLE_LANEWISE(name, Type, result) \
    __HEDDLE_SUM_LANES(name, Type, ((result) & ~(~0U << 8 * sizeof(Lane))) << shift)

#define __HEDDLE_COMPARISON(name, Type, holds)   \
    __HEDDLE_LANEWISE(__vset##name, Type, holds) \
    __HEDDLE_LANEWISE(__vcmp##name, Type, -(holds))

// What exists for both signs. `kind` is the sign's letter and the number of lanes.
#define __HEDDLE_SIGNED_OR_NOT(kind, Type)                             \
    __HEDDLE_LANEWISE(__vmin##kind, Type, a < b ? a : b)               \
    __HEDDLE_LANEWISE(__vmax##kind, Type, a > b ? a : b)               \
    __HEDDLE_LANEWISE(__vavg##kind, Type, (a + b + (a + b >= 0)) >> 1) \
    __HEDDLE_LANEWISE(__vabsdiff##kind, Type, __builtin_abs(a - b))    \
    __HEDDLE_SUM_LANES(__vsad##kind, Type, __builtin_abs(a - b))       \
    __HEDDLE_COMPARISON(lt##kind, Type, a < b)                         \
    __HEDDLE_COMPARISON(le##kind, Type, a <= b)                        \
    __HEDDLE_COMPARISON(gt##kind, Type, a > b)                         \
    __HEDDLE_COMPARISON(ge##kind, Type, a >= b)

#define __HEDDLE_SIMD(lanes, Signed, Unsigned, tops)                              \
    __HEDDLE_SIGNED_OR_NOT(s##lanes, Signed)                                      \
    __HEDDLE_SIGNED_OR_NOT(u##lanes, Unsigned)                                    \
    __HEDDLE_LANEWISE(__vaddss##lanes, Signed, __heddle::saturate<Lane>(a + b))   \
    __HEDDLE_LANEWISE(__vaddus##lanes, Unsigned, __heddle::saturate<Lane>(a + b)) \
    __HEDDLE_LANEWISE(__vsubss##lanes, Signed, __heddle::saturate<Lane>(a - b))   \
    __HEDDLE_LANEWISE(__vsubus##lanes, Unsigned, __heddle::saturate<Lane>(a - b)) \
    __HEDDLE_LANEWISE(__vhaddu##lanes, Unsigned, (a + b) >> 1)                    \
    __HEDDLE_OVERLOAD unsigned __vadd##lanes(unsigned x, unsigned y)              \
    {                                                                             \
        return __heddle::add_lanes(x, y, tops);                                   \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vsub##lanes(unsigned x, unsigned y)              \
    {                                                                             \
        return __heddle::subtract_lanes(x, y, tops);                              \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vneg##lanes(unsigned x)                          \
    {                                                                             \
        return __vsub##lanes(0, x);                                               \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vnegss##lanes(unsigned x)                        \
    {                                                                             \
        return __vsubss##lanes(0, x);                                             \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vabs##lanes(unsigned x)                          \
    {                                                                             \
        return __vabsdiffs##lanes(x, 0);                                          \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vabsss##lanes(unsigned x)                        \
    {                                                                             \
        return __vmaxs##lanes(x, __vnegss##lanes(x));                             \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vsetne##lanes(unsigned x, unsigned y)            \
    {                                                                             \
        return __heddle::nonzero_lanes(x ^ y, tops) >> (32 / (lanes) - 1);        \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vseteq##lanes(unsigned x, unsigned y)            \
    {                                                                             \
        return __vsetne##lanes(x, y) ^ (tops) >> (32 / (lanes) - 1);              \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vcmpne##lanes(unsigned x, unsigned y)            \
    {                                                                             \
        return __vsetne##lanes(x, y) * Unsigned(-1);                              \
    }                                                                             \
    __HEDDLE_OVERLOAD unsigned __vcmpeq##lanes(unsigned x, unsigned y)            \
    {                                                                             \
        return ~__vcmpne##lanes(x, y);                                            \
    }

__HEDDLE_SIMD(2, short, __heddle::U16, 0x80008000U)
__HEDDLE_SIMD(4, signed char, __heddle::U8, 0x80808080U)

#undef __HEDDLE_SIMD
#undef __HEDDLE_SIGNED_OR_NOT
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_LANEWISE
#undef __HEDDLE_SUM_LANES

// DPX, for the host too. `pick` chooses the lesser or the greater of two values.
#define __HEDDLE_DPX_WORD(op, pick, kind, Word, keeps_first)                                   \
    template <int = 0> __HEDDLE_SHARED_FN Word __vi##op##3_##kind(Word a, Word b, Word c)      \
    {                                                                                          \
        return pick(pick(a, b), c);                                                            \
    }                                                                                          \
    template <int = 0> __HEDDLE_SHARED_FN Word __viadd##op##_##kind(Word a, Word b, Word c)    \
    {                                                                                          \
        return pick(Word(unsigned(a) + unsigned(b)), c);                                       \
    }                                                                                          \
    template <int = 0> __HEDDLE_SHARED_FN Word __vib##op##_##kind(Word a, Word b, bool *first) \
    {                                                                                          \
        *first = a keeps_first b;                                                              \
        return pick(a, b);                                                                     \
    }

#define __HEDDLE_BOTH_HALVES(function, Half, a, b, c)  \
    ((function(Half(a), Half(b), Half(c)) & 0xffffU) | \
     unsigned(function(Half((a) >> 16), Half((b) >> 16), Half((c) >> 16))) << 16)

#define __HEDDLE_DPX_HALVES(op, sign, Half)                                                        \
    template <int = 0>                                                                             \
    __HEDDLE_SHARED_FN unsigned __vi##op##3_##sign##16x2(unsigned a, unsigned b, unsigned c)       \
    {                                                                                              \
        return __HEDDLE_BOTH_HALVES(__vi##op##3_s32, Half, a, b, c);                               \
    }                                                                                              \
    template <int = 0>                                                                             \
    __HEDDLE_SHARED_FN unsigned __viadd##op##_##sign##16x2(unsigned a, unsigned b, unsigned c)     \
    {                                                                                              \
        unsigned sum = ((a + b) & 0xffff) | ((a >> 16) + (b >> 16)) << 16;                         \
        return __vi##op##3_##sign##16x2(sum, c, c);                                                \
    }                                                                                              \
    template <int = 0>                                                                             \
    __HEDDLE_SHARED_FN unsigned __vib##op##_##sign##16x2(unsigned a, unsigned b, bool *first_high, \
                                                         bool *first_low)                          \
    {                                                                                              \
        unsigned picked = __vi##op##3_##sign##16x2(a, b, b);                                       \
        *first_high = picked >> 16 == a >> 16;                                                     \
        *first_low = Half(picked) == Half(a);                                                      \
        return picked;                                                                             \
    }

#define __HEDDLE_DPX_RELU(op, kind, Word)                                                          \
    template <int = 0> __HEDDLE_SHARED_FN Word __vi##op##3_##kind##_relu(Word a, Word b, Word c)   \
    {                                                                                              \
        return __vimax3_##kind(__vi##op##3_##kind(a, b, c), 0, 0);                                 \
    }                                                                                              \
    template <int = 0> __HEDDLE_SHARED_FN Word __viadd##op##_##kind##_relu(Word a, Word b, Word c) \
    {                                                                                              \
        return __vimax3_##kind(__viadd##op##_##kind(a, b, c), 0, 0);                               \
    }                                                                                              \
    template <int = 0> __HEDDLE_SHARED_FN Word __vi##op##_##kind##_relu(Word a, Word b)            \
    {                                                                                              \
        return __vi##op##3_##kind##_relu(a, b, b);                                                 \
    }

#define __HEDDLE_DPX(op, pick, keeps_first)                 \
    __HEDDLE_DPX_WORD(op, pick, s32, int, keeps_first)      \
    __HEDDLE_DPX_WORD(op, pick, u32, unsigned, keeps_first) \
    __HEDDLE_DPX_HALVES(op, s, short)                       \
    __HEDDLE_DPX_HALVES(op, u, __heddle::U16)               \
    __HEDDLE_DPX_RELU(op, s32, int)                         \
    __HEDDLE_DPX_RELU(op, s16x2, unsigned)

__HEDDLE_DPX(max, __heddle::greater, >=)
__HEDDLE_DPX(min, __heddle::lesser, <=)

#undef __HEDDLE_DPX
#undef __HEDDLE_DPX_RELU
#undef __HEDDLE_DPX_HALVES
#undef __HEDDLE_BOTH_HALVES
#undef __HEDDLE_DPX_WORD

#endif
