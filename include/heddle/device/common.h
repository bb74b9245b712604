// What every device header shares: how a wrapper is declared, and a few helpers.
//
// The headers compile as C++11. Being system headers, they may use the later features that Clang
// takes there as extensions (`if constexpr`, fold expressions).
#ifndef HEDDLE_DEVICE_COMMON_H
#define HEDDLE_DEVICE_COMMON_H

// A wrapper has no debug information, so its instructions carry the line of the user's call.
#ifdef __CUDA__
#define __HEDDLE_WRAPPER inline __attribute__((always_inline, nodebug))
#define __HEDDLE_DEVICE_FN __attribute__((device)) __HEDDLE_WRAPPER
#define __HEDDLE_SHARED_FN __attribute__((host, device)) __HEDDLE_WRAPPER
#else
#define __HEDDLE_SHARED_FN inline
#endif

// Programs often supply an overload that their GPU lacked, such as atomicAdd for double. Ours are
// templates, so theirs is preferred instead of being a redefinition.
#define __HEDDLE_OVERLOAD template <int = 0> __HEDDLE_DEVICE_FN

// The target's capability, or 0 when compiling for the host.
#ifdef __CUDA_ARCH__
#define __HEDDLE_ARCH __CUDA_ARCH__
#else
#define __HEDDLE_ARCH 0
#endif

// CUDA's suffix and PTX's modifier for each rounding.
#define __HEDDLE_ROUNDINGS(FORM, ...) \
    FORM(_rn, ".rn", __VA_ARGS__)     \
    FORM(_rz, ".rz", __VA_ARGS__) FORM(_rd, ".rm", __VA_ARGS__) FORM(_ru, ".rp", __VA_ARGS__)

namespace __heddle
{

using U8 = unsigned char;
using U16 = unsigned short;
using U64 = unsigned long long;

template <bool condition, class Result> struct Enable {
};
template <class Result> struct Enable<true, Result> {
    using Type = Result;
};
template <bool condition, class Result = void>
using EnableIf = typename Enable<condition, Result>::Type;

template <class To, class From> __HEDDLE_SHARED_FN To bit_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From), "bit_cast keeps the size");
    To to;
    __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

template <class Value> __HEDDLE_SHARED_FN constexpr Value lesser(Value a, Value b)
{
    return b < a ? b : a;
}

template <class Value> __HEDDLE_SHARED_FN constexpr Value greater(Value a, Value b)
{
    return a < b ? b : a;
}

} // namespace __heddle

#endif
