// What only device code can do with 16-bit floats: fused arithmetic, mathematical functions,
// atomics and shuffles. Part of family.h.

namespace __heddle
{

// Negative numbers become +0. The NaN that arithmetic produces is positive, and stays.
__HEDDLE_DEVICE_FN __HEDDLE_ONE rectified(__HEDDLE_ONE a)
{
    return with_bits(a, bits_of(a) & __HEDDLE_FORMAT::sign ? 0 : bits_of(a));
}
__HEDDLE_DEVICE_FN __HEDDLE_TWO rectified(__HEDDLE_TWO a)
{
    return {rectified(a.x), rectified(a.y)};
}

} // namespace __heddle

#define __HEDDLE_DEVICE_FORMS(Value, fused)                                                     \
    __HEDDLE_DEVICE_FN Value fused(Value a, Value b, Value c)                                   \
    {                                                                                           \
        return __heddle::with_bits(a, __HEDDLE_FORMAT::fma(__heddle::bits_of(a),                \
                                                           __heddle::bits_of(b),                \
                                                           __heddle::bits_of(c)));              \
    }                                                                                           \
    __HEDDLE_DEVICE_FN Value fused##_sat(Value a, Value b, Value c)                             \
    {                                                                                           \
        return __heddle::saturated(fused(a, b, c));                                             \
    }                                                                                           \
    __HEDDLE_DEVICE_FN Value fused##_relu(Value a, Value b, Value c)                            \
    {                                                                                           \
        return __heddle::rectified(fused(a, b, c));                                             \
    }                                                                                           \
    __HEDDLE_OVERLOAD Value atomicAdd(Value *address, Value a)                                  \
    {                                                                                           \
        auto bits = __heddle::bits_of(a);                                                       \
        return __heddle::with_bits(                                                             \
            a, __HEDDLE_FORMAT::atomic_add(reinterpret_cast<decltype(bits) *>(address), bits)); \
    }                                                                                           \
    __HEDDLE_SHUFFLES(Value)

__HEDDLE_DEVICE_FORMS(__HEDDLE_ONE, __hfma)
__HEDDLE_DEVICE_FORMS(__HEDDLE_TWO, __hfma2)
#undef __HEDDLE_DEVICE_FORMS

// a * b + c, with each pair as a complex number.
__HEDDLE_DEVICE_FN __HEDDLE_TWO __hcmadd(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c)
{
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __HEDDLE_FUNCTION(name, result)                      \
    __HEDDLE_DEVICE_FN __HEDDLE_ONE h##name(__HEDDLE_ONE a)  \
    {                                                        \
        float x = __heddle::float_of(a);                     \
        return __HEDDLE_NAME(__float2, )(result);            \
    }                                                        \
    __HEDDLE_DEVICE_FN __HEDDLE_TWO h2##name(__HEDDLE_TWO a) \
    {                                                        \
        return {h##name(a.x), h##name(a.y)};                 \
    }

__HEDDLE_FUNCTION(ceil, ceilf(x))
__HEDDLE_FUNCTION(floor, floorf(x))
__HEDDLE_FUNCTION(rint, rintf(x))
__HEDDLE_FUNCTION(trunc, truncf(x))
__HEDDLE_FUNCTION(rcp, 1 / x)
__HEDDLE_FUNCTION(sqrt, sqrtf(x))
__HEDDLE_FUNCTION(rsqrt, rsqrtf(x))
__HEDDLE_FUNCTION(exp, expf(x))
__HEDDLE_FUNCTION(exp2, exp2f(x))
__HEDDLE_FUNCTION(exp10, exp10f(x))
__HEDDLE_FUNCTION(log, logf(x))
__HEDDLE_FUNCTION(log2, log2f(x))
__HEDDLE_FUNCTION(log10, log10f(x))
__HEDDLE_FUNCTION(sin, sinf(x))
__HEDDLE_FUNCTION(cos, cosf(x))
__HEDDLE_FUNCTION(tanh, tanhf(x))
__HEDDLE_FUNCTION(tanh_approx, tanhf(x))
#undef __HEDDLE_FUNCTION
