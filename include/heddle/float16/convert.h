// Conversions of 16-bit floats, and the taking apart and making of pairs. Part of family.h.

#define __HEDDLE_MAKE(bits) __heddle::bit_cast<__HEDDLE_ONE>(__heddle::U16(bits))

// As __half2float, __float2half_rn, __double2half.
__HEDDLE_SHARED_FN float __HEDDLE_NAME(__, 2float)(__HEDDLE_ONE a)
{
    return __heddle::float_of(a);
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(__float2, )(float x)
{
    return __HEDDLE_MAKE(__HEDDLE_FORMAT::from(x));
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(__double2, )(double x)
{
    return __HEDDLE_MAKE(__HEDDLE_FORMAT::from(x));
}

#define __HEDDLE_FROM(suffix, modifier, before, Type, convert)                         \
    __HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(before, suffix)(Type x)              \
    {                                                                                  \
        return __HEDDLE_MAKE(__HEDDLE_FORMAT::convert(x, __heddle::Rounding::suffix)); \
    }

__HEDDLE_ROUNDINGS(__HEDDLE_FROM, __float2, float, from)

// As __half2int_rd and __int2half_rd.
#define __HEDDLE_TO(suffix, modifier, name, Integer)                              \
    __HEDDLE_SHARED_FN Integer __HEDDLE_NAME(__, 2##name##suffix)(__HEDDLE_ONE a) \
    {                                                                             \
        return __heddle::saturating_cast<Integer>(                                \
            __heddle::whole(__heddle::float_of(a), __heddle::Rounding::suffix));  \
    }
#define __HEDDLE_BOTH_WAYS(name, Integer)                                 \
    __HEDDLE_ROUNDINGS(__HEDDLE_FROM, __##name##2, Integer, from_integer) \
    __HEDDLE_ROUNDINGS(__HEDDLE_TO, name, Integer)

__HEDDLE_BOTH_WAYS(short, short)
__HEDDLE_BOTH_WAYS(ushort, unsigned short)
__HEDDLE_BOTH_WAYS(int, int)
__HEDDLE_BOTH_WAYS(uint, unsigned)
__HEDDLE_BOTH_WAYS(ll, long long)
__HEDDLE_BOTH_WAYS(ull, unsigned long long)
__HEDDLE_TO(_rz, , char, signed char)
__HEDDLE_TO(_rz, , uchar, unsigned char)

#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
#undef __HEDDLE_FROM

// As __half_as_short and __short_as_half.
__HEDDLE_SHARED_FN short __HEDDLE_NAME(__, _as_short)(__HEDDLE_ONE a)
{
    return short(__heddle::bits_of(a));
}
__HEDDLE_SHARED_FN unsigned short __HEDDLE_NAME(__, _as_ushort)(__HEDDLE_ONE a)
{
    return __heddle::bits_of(a);
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(__short_as_, )(short bits)
{
    return __HEDDLE_MAKE(bits);
}
__HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(__ushort_as_, )(unsigned short bits)
{
    return __HEDDLE_MAKE(bits);
}
#undef __HEDDLE_MAKE

// As make_half2, __halves2half2, __low2half, __low2half2, __lows2half2.
__HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(make_, 2)(__HEDDLE_ONE low, __HEDDLE_ONE high)
{
    return {low, high};
}
__HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__halves2, 2)(__HEDDLE_ONE low, __HEDDLE_ONE high)
{
    return {low, high};
}
__HEDDLE_SHARED_FN __HEDDLE_TWO __lowhigh2highlow(__HEDDLE_TWO a)
{
    return {a.y, a.x};
}

#define __HEDDLE_PART(name, member)                                                                \
    __HEDDLE_SHARED_FN float __##name##2float(__HEDDLE_TWO a)                                      \
    {                                                                                              \
        return __heddle::float_of(a.member);                                                       \
    }                                                                                              \
    __HEDDLE_SHARED_FN __HEDDLE_ONE __HEDDLE_NAME(__##name##2, )(__HEDDLE_TWO a)                   \
    {                                                                                              \
        return a.member;                                                                           \
    }                                                                                              \
    __HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__##name##2, 2)(__HEDDLE_TWO a)                  \
    {                                                                                              \
        return {a.member, a.member};                                                               \
    }                                                                                              \
    __HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__##name##s2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) \
    {                                                                                              \
        return {a.member, b.member};                                                               \
    }

__HEDDLE_PART(low, x)
__HEDDLE_PART(high, y)
#undef __HEDDLE_PART

// As __floats2half2_rn, __float2half2_rn, __float22half2_rn, __half22float2.
__HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__floats2, 2_rn)(float low, float high)
{
    return {__HEDDLE_NAME(__float2, )(low), __HEDDLE_NAME(__float2, )(high)};
}
__HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__float2, 2_rn)(float x)
{
    return __HEDDLE_NAME(__floats2, 2_rn)(x, x);
}
__HEDDLE_SHARED_FN __HEDDLE_TWO __HEDDLE_NAME(__float22, 2_rn)(float2 pair)
{
    return __HEDDLE_NAME(__floats2, 2_rn)(pair.x, pair.y);
}
__HEDDLE_SHARED_FN float2 __HEDDLE_NAME(__, 22float2)(__HEDDLE_TWO a)
{
    return {__low2float(a), __high2float(a)};
}
