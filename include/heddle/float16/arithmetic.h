// Arithmetic and comparisons of 16-bit floats, for the host and the device. Part of family.h.

// The form of a scalar function for pairs.
#define __HEDDLE_PAIRWISE1(name, scalar)                 \
    __HEDDLE_SHARED_FN __HEDDLE_TWO name(__HEDDLE_TWO a) \
    {                                                    \
        return {scalar(a.x), scalar(a.y)};               \
    }
#define __HEDDLE_PAIRWISE2(name, scalar)                                 \
    __HEDDLE_SHARED_FN __HEDDLE_TWO name(__HEDDLE_TWO a, __HEDDLE_TWO b) \
    {                                                                    \
        return {scalar(a.x, b.x), scalar(a.y, b.y)};                     \
    }

__HEDDLE_SHARED_FN bool __hisnan(__HEDDLE_ONE a)
{
    return __HEDDLE_FORMAT::is_nan(__heddle::bits_of(a));
}

__HEDDLE_SHARED_FN int __hisinf(__HEDDLE_ONE a)
{
    int rank = __HEDDLE_FORMAT::rank(__heddle::bits_of(a)), infinity = __HEDDLE_FORMAT::infinity;
    return (rank == infinity) - (rank == -infinity);
}

namespace __heddle
{

// A number of the type of `like`, from its bits.
__HEDDLE_SHARED_FN __HEDDLE_ONE with_bits(__HEDDLE_ONE /*like*/, unsigned bits)
{
    return __HEDDLE_RAW{U16(bits)};
}
__HEDDLE_SHARED_FN __HEDDLE_TWO with_bits(__HEDDLE_TWO /*like*/, unsigned bits)
{
    return bit_cast<__HEDDLE_TWO>(bits);
}

__HEDDLE_SHARED_FN __HEDDLE_ONE one_if(__HEDDLE_ONE like, bool holds)
{
    return with_bits(like, holds ? __HEDDLE_FORMAT::one : 0);
}

// Clamped to [+0, 1], with NaN as +0.
__HEDDLE_SHARED_FN __HEDDLE_ONE saturated(__HEDDLE_ONE a)
{
    unsigned bits = bits_of(a);
    return with_bits(a, bits > __HEDDLE_FORMAT::infinity ? 0 : lesser(bits, __HEDDLE_FORMAT::one));
}
__HEDDLE_PAIRWISE1(saturated, saturated)

} // namespace __heddle

#define __HEDDLE_PRIMITIVE(Value, name, operation)                                      \
    __HEDDLE_SHARED_FN Value name(Value a, Value b)                                     \
    {                                                                                   \
        return __heddle::with_bits(                                                     \
            a, __HEDDLE_FORMAT::operation(__heddle::bits_of(a), __heddle::bits_of(b))); \
    }
#define __HEDDLE_FORMS(Value, name, operation)            \
    __HEDDLE_PRIMITIVE(Value, name, operation)            \
    __HEDDLE_PRIMITIVE(Value, name##_rn, operation##_rn)  \
    __HEDDLE_SHARED_FN Value name##_sat(Value a, Value b) \
    {                                                     \
        return __heddle::saturated(name(a, b));           \
    }
#define __HEDDLE_ARITHMETIC(operation)                      \
    __HEDDLE_FORMS(__HEDDLE_ONE, __h##operation, operation) \
    __HEDDLE_FORMS(__HEDDLE_TWO, __h##operation##2, operation)

__HEDDLE_ARITHMETIC(add)
__HEDDLE_ARITHMETIC(sub)
__HEDDLE_ARITHMETIC(mul)

#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_FORMS
#undef __HEDDLE_PRIMITIVE

__HEDDLE_SHARED_FN __HEDDLE_ONE __hdiv(__HEDDLE_ONE a, __HEDDLE_ONE b)
{
    return __HEDDLE_NAME(__float2, )(__heddle::float_of(a) / __heddle::float_of(b));
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __habs(__HEDDLE_ONE a)
{
    return __heddle::with_bits(a, __hisnan(a) ? __HEDDLE_FORMAT::nan
                                              : __heddle::bits_of(a) & ~__HEDDLE_FORMAT::sign);
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __hneg(__HEDDLE_ONE a)
{
    return __hsub_rn(__heddle::with_bits(a, __HEDDLE_FORMAT::sign), a);
}
__HEDDLE_SHARED_FN __HEDDLE_TWO __hneg2(__HEDDLE_TWO a)
{
    return __hsub2_rn(__heddle::with_bits(a, __HEDDLE_FORMAT::sign * 0x10001), a);
}
__HEDDLE_PAIRWISE2(__h2div, __hdiv)
__HEDDLE_PAIRWISE1(__habs2, __habs)

__HEDDLE_SHARED_FN __HEDDLE_TWO __hisnan2(__HEDDLE_TWO a)
{
    return {__heddle::one_if(a.x, __hisnan(a.x)), __heddle::one_if(a.y, __hisnan(a.y))};
}

// For pairs a comparison gives ones and zeros, a mask, or whether it holds for both.
#define __HEDDLE_COMPARE(name, op, if_unordered)                                         \
    __HEDDLE_SHARED_FN bool __h##name(__HEDDLE_ONE a, __HEDDLE_ONE b)                    \
    {                                                                                    \
        int left = __HEDDLE_FORMAT::rank(__heddle::bits_of(a)),                          \
            right = __HEDDLE_FORMAT::rank(__heddle::bits_of(b));                         \
        return __hisnan(a) || __hisnan(b) ? (if_unordered) : left op right;              \
    }                                                                                    \
    __HEDDLE_SHARED_FN __HEDDLE_TWO __h##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)         \
    {                                                                                    \
        return {__heddle::one_if(a.x, __h##name(a.x, b.x)),                              \
                __heddle::one_if(a.y, __h##name(a.y, b.y))};                             \
    }                                                                                    \
    __HEDDLE_SHARED_FN unsigned __h##name##2_mask(__HEDDLE_TWO a, __HEDDLE_TWO b)        \
    {                                                                                    \
        return 0xffff * __heddle::pack_halves(__h##name(a.x, b.x), __h##name(a.y, b.y)); \
    }                                                                                    \
    __HEDDLE_SHARED_FN bool __hb##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)                \
    {                                                                                    \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                               \
    }
#define __HEDDLE_COMPARISON(name, op) \
    __HEDDLE_COMPARE(name, op, false) __HEDDLE_COMPARE(name##u, op, true)

__HEDDLE_COMPARISON(eq, ==)
__HEDDLE_COMPARISON(ne, !=)
__HEDDLE_COMPARISON(lt, <)
__HEDDLE_COMPARISON(le, <=)
__HEDDLE_COMPARISON(gt, >)
__HEDDLE_COMPARISON(ge, >=)

#undef __HEDDLE_COMPARISON
#undef __HEDDLE_COMPARE

#if __HEDDLE_ARCH >= 800
#define __HEDDLE_EXTREME_OF(Value, reg, name, instruction)                                      \
    __HEDDLE_SHARED_FN Value name(Value a, Value b)                                             \
    {                                                                                           \
        auto bits = __heddle::bits_of(a);                                                       \
        asm(instruction " %0, %1, %2;" : "=" reg(bits) : reg(bits), reg(__heddle::bits_of(b))); \
        return __heddle::with_bits(a, bits);                                                    \
    }
#define __HEDDLE_EXTREME(name, beats, of_equals)                                            \
    __HEDDLE_EXTREME_OF(__HEDDLE_ONE, "h", __h##name, #name __HEDDLE_PTX_TYPE)              \
    __HEDDLE_EXTREME_OF(__HEDDLE_ONE, "h", __h##name##_nan, #name ".NaN" __HEDDLE_PTX_TYPE) \
    __HEDDLE_EXTREME_OF(__HEDDLE_TWO, "r", __h##name##2, #name __HEDDLE_PTX_TYPE "x2")      \
    __HEDDLE_EXTREME_OF(__HEDDLE_TWO, "r", __h##name##2_nan, #name ".NaN" __HEDDLE_PTX_TYPE "x2")
#else
// `of_equals` combines the bits of equal numbers, which puts -0 below +0.
#define __HEDDLE_EXTREME(name, beats, of_equals)                                                \
    __HEDDLE_SHARED_FN __HEDDLE_ONE __h##name##_nan(__HEDDLE_ONE a, __HEDDLE_ONE b)             \
    {                                                                                           \
        if (__hisnan(a) || __hisnan(b))                                                         \
            return __heddle::with_bits(a, __HEDDLE_FORMAT::nan);                                \
        if (__heq(a, b))                                                                        \
            return __heddle::with_bits(a, __heddle::bits_of(a) of_equals __heddle::bits_of(b)); \
        return beats(a, b) ? a : b;                                                             \
    }                                                                                           \
    __HEDDLE_SHARED_FN __HEDDLE_ONE __h##name(__HEDDLE_ONE a, __HEDDLE_ONE b)                   \
    {                                                                                           \
        return __h##name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b);                       \
    }                                                                                           \
    __HEDDLE_PAIRWISE2(__h##name##2, __h##name)                                                 \
    __HEDDLE_PAIRWISE2(__h##name##2_nan, __h##name##_nan)
#endif

__HEDDLE_EXTREME(min, __hlt, |)
__HEDDLE_EXTREME(max, __hgt, &)

#undef __HEDDLE_EXTREME
#undef __HEDDLE_EXTREME_OF
#undef __HEDDLE_PAIRWISE2
#undef __HEDDLE_PAIRWISE1

#define __HEDDLE_BINARY(Value, op, function)                             \
    __HEDDLE_SHARED_FN Value operator op(const Value &a, const Value &b) \
    {                                                                    \
        return function(a, b);                                           \
    }                                                                    \
    __HEDDLE_SHARED_FN Value &operator op##=(Value & a, const Value & b) \
    {                                                                    \
        return a = function(a, b);                                       \
    }
#define __HEDDLE_STEP(Value, op, function)                                              \
    __HEDDLE_SHARED_FN Value &operator op(Value & a)                                    \
    {                                                                                   \
        return a = function(a, __heddle::with_bits(a, __HEDDLE_FORMAT::one * 0x10001)); \
    }                                                                                   \
    __HEDDLE_SHARED_FN Value operator op(Value &a, int)                                 \
    {                                                                                   \
        Value before = a;                                                               \
        op a;                                                                           \
        return before;                                                                  \
    }
#define __HEDDLE_RELATION(Value, op, function)                          \
    __HEDDLE_SHARED_FN bool operator op(const Value &a, const Value &b) \
    {                                                                   \
        return function(a, b);                                          \
    }

// `count` and `compare` are the parts in which a pair's function names differ from a scalar's.
#define __HEDDLE_ALL_OPERATORS(Value, count, compare)  \
    __HEDDLE_BINARY(Value, +, __hadd##count)           \
    __HEDDLE_BINARY(Value, -, __hsub##count)           \
    __HEDDLE_BINARY(Value, *, __hmul##count)           \
    __HEDDLE_BINARY(Value, /, __h##count##div)         \
    __HEDDLE_STEP(Value, ++, __hadd##count)            \
    __HEDDLE_STEP(Value, --, __hsub##count)            \
    __HEDDLE_RELATION(Value, ==, compare##eq##count)   \
    __HEDDLE_RELATION(Value, !=, compare##neu##count)  \
    __HEDDLE_RELATION(Value, <, compare##lt##count)    \
    __HEDDLE_RELATION(Value, <=, compare##le##count)   \
    __HEDDLE_RELATION(Value, >, compare##gt##count)    \
    __HEDDLE_RELATION(Value, >=, compare##ge##count)   \
    __HEDDLE_SHARED_FN Value operator+(const Value &a) \
    {                                                  \
        return a;                                      \
    }                                                  \
    __HEDDLE_SHARED_FN Value operator-(const Value &a) \
    {                                                  \
        return __hneg##count(a);                       \
    }

#ifndef __HEDDLE_NO_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_ONE, , __h)
#endif
#ifndef __HEDDLE_NO_PAIR_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_TWO, 2, __hb)
#endif

#undef __HEDDLE_ALL_OPERATORS
#undef __HEDDLE_RELATION
#undef __HEDDLE_STEP
#undef __HEDDLE_BINARY
