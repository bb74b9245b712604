// The classes of one 16-bit float and of a pair. Part of family.h.

struct alignas(2) __HEDDLE_ONE {
  protected:
    unsigned short __x;

  public:
    using __Format = __HEDDLE_FORMAT;

    __HEDDLE_ONE() = default;
    __HEDDLE_SHARED_FN constexpr __HEDDLE_ONE(const __HEDDLE_RAW &raw) : __x(raw.x) {}
    __HEDDLE_SHARED_FN operator __HEDDLE_RAW() const { return {__x}; }
    __HEDDLE_SHARED_FN operator __HEDDLE_RAW() const volatile { return {__x}; }
    __HEDDLE_SHARED_FN __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw)
    {
        return __x = raw.x, *this;
    }
    __HEDDLE_SHARED_FN volatile __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw) volatile
    {
        __x = raw.x;
        return *this;
    }
    __HEDDLE_SHARED_FN volatile __HEDDLE_ONE &operator=(const volatile __HEDDLE_RAW &raw) volatile
    {
        __x = raw.x;
        return *this;
    }

#ifndef __HEDDLE_NO_CONVERSIONS
    // From the other 16-bit format.
    template <class Other, class Format = typename Other::__Format>
    __HEDDLE_SHARED_FN explicit __HEDDLE_ONE(const Other &other)
        : __x(__Format::from(Format::to_float(__heddle::bit_cast<unsigned short>(other))))
    {
    }

#define __HEDDLE_FROM(Type, convert)                                       \
    __HEDDLE_SHARED_FN __HEDDLE_ONE(Type x) : __x(__Format::convert(x)) {} \
    __HEDDLE_SHARED_FN __HEDDLE_ONE &operator=(Type x) { return __x = __Format::convert(x), *this; }
#define __HEDDLE_TO(Integer)                                                \
    __HEDDLE_SHARED_FN operator Integer() const                             \
    {                                                                       \
        return __heddle::saturating_cast<Integer>(__Format::to_float(__x)); \
    }
#define __HEDDLE_BOTH_WAYS(Integer) __HEDDLE_FROM(Integer, from_integer) __HEDDLE_TO(Integer)

    __HEDDLE_FROM(float, from)
    __HEDDLE_FROM(double, from)
    __HEDDLE_BOTH_WAYS(short)
    __HEDDLE_BOTH_WAYS(unsigned short)
    __HEDDLE_BOTH_WAYS(int)
    __HEDDLE_BOTH_WAYS(unsigned int)
    __HEDDLE_BOTH_WAYS(long)
    __HEDDLE_BOTH_WAYS(unsigned long)
    __HEDDLE_BOTH_WAYS(long long)
    __HEDDLE_BOTH_WAYS(unsigned long long)
    __HEDDLE_TO(char)
    __HEDDLE_TO(signed char)
    __HEDDLE_TO(unsigned char)
    __HEDDLE_SHARED_FN operator float() const { return __Format::to_float(__x); }
    __HEDDLE_SHARED_FN constexpr operator bool() const { return (__x & 0x7fff) != 0; }

#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
#undef __HEDDLE_FROM
#endif
};

struct alignas(4) __HEDDLE_TWO {
    __HEDDLE_ONE x, y;

    __HEDDLE_TWO() = default;
    __HEDDLE_SHARED_FN constexpr __HEDDLE_TWO(const __HEDDLE_ONE &low, const __HEDDLE_ONE &high)
        : x(low), y(high)
    {
    }
    __HEDDLE_SHARED_FN __HEDDLE_TWO(const __HEDDLE_RAW2 &raw)
        : x(__HEDDLE_RAW{raw.x}), y(__HEDDLE_RAW{raw.y})
    {
    }
    __HEDDLE_SHARED_FN __HEDDLE_TWO &operator=(const __HEDDLE_RAW2 &raw)
    {
        return *this = __HEDDLE_TWO(raw);
    }
    __HEDDLE_SHARED_FN operator __HEDDLE_RAW2() const
    {
        return __heddle::bit_cast<__HEDDLE_RAW2>(*this);
    }
};

namespace __heddle
{

__HEDDLE_SHARED_FN U16 bits_of(__HEDDLE_ONE a)
{
    return bit_cast<U16>(a);
}
__HEDDLE_SHARED_FN unsigned bits_of(__HEDDLE_TWO a)
{
    return bit_cast<unsigned>(a);
}
__HEDDLE_SHARED_FN float float_of(__HEDDLE_ONE a)
{
    return __HEDDLE_FORMAT::to_float(bits_of(a));
}

} // namespace __heddle
