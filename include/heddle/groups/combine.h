// What reductions and scans share: their operators, and the scan that both are built on.
#ifndef HEDDLE_GROUPS_COMBINE_H
#define HEDDLE_GROUPS_COMBINE_H

#include "partition.h"

// Besides combining two values, an operator names its form for a warp and for a cuda::atomic. The
// memory order `{}` is relaxed, which saves including the library that names it.
#define __HEDDLE_OPERATOR(name, result, operation)                                                 \
    template <class Value> struct name {                                                           \
        __HEDDLE_DEVICE_FN Value operator()(Value a, Value b) const                                \
        {                                                                                          \
            return result;                                                                         \
        }                                                                                          \
        template <class Word>                                                                      \
        static __HEDDLE_DEVICE_FN auto __reduce(unsigned lanes, Word value) -> __heddle::EnableIf< \
            __is_same(Word, Value) && (__is_same(Word, int) || __is_same(Word, unsigned)), Word>   \
        {                                                                                          \
            return __reduce_##operation##_sync(lanes, value);                                      \
        }                                                                                          \
        template <class Atomic>                                                                    \
        static __HEDDLE_DEVICE_FN auto __fetch(Atomic &atomic, Value value)                        \
            -> decltype(atomic.fetch_##operation(value, {}))                                       \
        {                                                                                          \
            return atomic.fetch_##operation(value, {});                                            \
        }                                                                                          \
    }

namespace cooperative_groups
{

__HEDDLE_OPERATOR(plus, a + b, add);
__HEDDLE_OPERATOR(less, b < a ? b : a, min);
__HEDDLE_OPERATOR(greater, a < b ? b : a, max);
__HEDDLE_OPERATOR(bit_and, (a & b), and);
__HEDDLE_OPERATOR(bit_or, a | b, or);
__HEDDLE_OPERATOR(bit_xor, a ^ b, xor);

} // namespace cooperative_groups

#undef __HEDDLE_OPERATOR

namespace __heddle
{

template <class Value> __HEDDLE_DEVICE_FN Value &&any_value();

// An overload that takes `Preferred` is chosen, where it applies, over one that takes `Fallback`.
struct Fallback {
};
struct Preferred : Fallback {
};

// Combines a value into a cuda::atomic or atomic_ref, and returns what that held.
template <class Atomic, class Value, class Operator>
__HEDDLE_DEVICE_FN auto fetch_combine(Preferred, Atomic &atomic, Value value, Operator &op)
    -> decltype(op.__fetch(atomic, value))
{
    return op.__fetch(atomic, value);
}

template <class Atomic, class Value, class Operator>
__HEDDLE_DEVICE_FN Value fetch_combine(Fallback, Atomic &atomic, Value value, Operator &op)
{
    Value old = atomic.load({});
    while (!atomic.compare_exchange_weak(old, op(old, value), {})) {
    }
    return old;
}

template <class Group, class Value, class Operator>
__HEDDLE_DEVICE_FN Value scan_lanes(const Group &group, Value value, Operator &op)
{
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        Value below = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance)
            value = op(below, value);
    }
    return value;
}

// The combination of the first `count` offers of across_warps.
template <class Value, class Operator>
__HEDDLE_DEVICE_FN Value combine_offers(const Room<Value> *offers, unsigned count, Operator &op)
{
    Value sum = offers[0].get();
    for (unsigned i = 1; i < count; i++)
        sum = op(sum, offers[i].get());
    return sum;
}

template <class Value, class Operator>
using Combined =
    decltype(decayed(any_value<Operator &>()(any_value<Value &>(), any_value<Value &>())));

} // namespace __heddle

#endif
