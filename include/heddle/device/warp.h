// Functions over the lanes of a warp: votes, shuffles, matches and reductions.
#ifndef HEDDLE_DEVICE_WARP_H
#define HEDDLE_DEVICE_WARP_H

#include "common.h"

__HEDDLE_DEVICE_FN unsigned __activemask()
{
    return __nvvm_activemask();
}
__HEDDLE_DEVICE_FN void __syncwarp(unsigned mask = ~0U)
{
    __nvvm_bar_warp_sync(mask);
}

// Here and for shuffles, the spelling from before Volta works on the lanes that are active.
#define __HEDDLE_VOTE(Result, name)                                        \
    __HEDDLE_OVERLOAD Result __##name##_sync(unsigned mask, int predicate) \
    {                                                                      \
        return __nvvm_vote_##name##_sync(mask, predicate);                 \
    }                                                                      \
    __HEDDLE_OVERLOAD Result __##name(int predicate)                       \
    {                                                                      \
        return __##name##_sync(__activemask(), predicate);                 \
    }

__HEDDLE_VOTE(int, all)
__HEDDLE_VOTE(int, any)
__HEDDLE_VOTE(int, uni)
__HEDDLE_VOTE(unsigned, ballot)
#undef __HEDDLE_VOTE

namespace __heddle
{

constexpr unsigned all_lanes = ~0U;

__HEDDLE_DEVICE_FN unsigned lane_id()
{
    return __nvvm_read_ptx_sreg_laneid();
}

// An object as the 32-bit registers that carry it between lanes.
template <class Value> struct Words {
    static constexpr int count = (sizeof(Value) + 3) / 4;
    int word[count] = {};

    __HEDDLE_DEVICE_FN explicit Words(const Value &value)
    {
        __builtin_memcpy(word, &value, sizeof value);
    }
    __HEDDLE_DEVICE_FN void store(Value &value) const
    {
        __builtin_memcpy(static_cast<void *>(&value), word, sizeof value);
    }
};

// shfl's last operand holds the lane bits that select a segment, and the lane to clamp at.
#define __HEDDLE_SHUFFLE(mode, clamp)                                                        \
    template <class Value>                                                                   \
    __HEDDLE_DEVICE_FN Value shuffle_##mode(unsigned mask, Value value, int lane, int width) \
    {                                                                                        \
        Words<Value> words(value);                                                           \
        _Pragma("unroll") for (int &word : words.word) word =                                \
            __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | (clamp));    \
        words.store(value);                                                                  \
        return value;                                                                        \
    }

__HEDDLE_SHUFFLE(idx, 31)
__HEDDLE_SHUFFLE(up, 0)
__HEDDLE_SHUFFLE(down, 31)
__HEDDLE_SHUFFLE(bfly, 31)
#undef __HEDDLE_SHUFFLE

// The lanes whose object has the same bytes as this lane's.
template <class Value> __HEDDLE_DEVICE_FN unsigned match_any(unsigned mask, const Value &value)
{
    if constexpr (sizeof value == 8)
        return __nvvm_match_any_sync_i64(mask, bit_cast<long long>(value));
    else
        return __nvvm_match_any_sync_i32(mask, Words<Value>(value).word[0]);
}

template <class Value>
__HEDDLE_DEVICE_FN unsigned match_all(unsigned mask, const Value &value, int *same)
{
    if constexpr (sizeof value == 8)
        return __nvvm_match_all_sync_i64p(mask, bit_cast<long long>(value), same);
    else
        return __nvvm_match_all_sync_i32p(mask, Words<Value>(value).word[0], same);
}

} // namespace __heddle

#define __HEDDLE_SHUFFLE_FORMS(Value, name, Lane, mode)                                        \
    __HEDDLE_OVERLOAD Value name##_sync(unsigned mask, Value value, Lane lane, int width = 32) \
    {                                                                                          \
        return __heddle::shuffle_##mode(mask, value, lane, width);                             \
    }                                                                                          \
    __HEDDLE_OVERLOAD Value name(Value value, Lane lane, int width = 32)                       \
    {                                                                                          \
        return __heddle::shuffle_##mode(__activemask(), value, lane, width);                   \
    }

// The 16-bit floating-point headers use this for their types.
#define __HEDDLE_SHUFFLES(Value)                               \
    __HEDDLE_SHUFFLE_FORMS(Value, __shfl, int, idx)            \
    __HEDDLE_SHUFFLE_FORMS(Value, __shfl_up, unsigned, up)     \
    __HEDDLE_SHUFFLE_FORMS(Value, __shfl_down, unsigned, down) \
    __HEDDLE_SHUFFLE_FORMS(Value, __shfl_xor, int, bfly)

#define __HEDDLE_EXCHANGES(Value)                                                      \
    __HEDDLE_SHUFFLES(Value)                                                           \
    __HEDDLE_OVERLOAD unsigned __match_any_sync(unsigned mask, Value value)            \
    {                                                                                  \
        return __heddle::match_any(mask, value);                                       \
    }                                                                                  \
    __HEDDLE_OVERLOAD unsigned __match_all_sync(unsigned mask, Value value, int *same) \
    {                                                                                  \
        return __heddle::match_all(mask, value, same);                                 \
    }

__HEDDLE_EXCHANGES(int)
__HEDDLE_EXCHANGES(unsigned)
__HEDDLE_EXCHANGES(long)
__HEDDLE_EXCHANGES(unsigned long)
__HEDDLE_EXCHANGES(long long)
__HEDDLE_EXCHANGES(unsigned long long)
__HEDDLE_EXCHANGES(float)
__HEDDLE_EXCHANGES(double)
#undef __HEDDLE_EXCHANGES

#if __HEDDLE_ARCH >= 800
#define __HEDDLE_REDUCE(Value, name, instruction, combined)                    \
    __HEDDLE_OVERLOAD Value __reduce_##name##_sync(unsigned mask, Value value) \
    {                                                                          \
        return __nvvm_redux_sync_##instruction(value, mask);                   \
    }
#else
// Without the instruction, every lane visits the members of the mask in turn.
#define __HEDDLE_REDUCE(Value, name, instruction, combined)                    \
    __HEDDLE_OVERLOAD Value __reduce_##name##_sync(unsigned mask, Value value) \
    {                                                                          \
        Value a = __shfl_sync(mask, value, __builtin_ctz(mask));               \
        for (unsigned rest = mask & (mask - 1); rest; rest &= rest - 1) {      \
            Value b = __shfl_sync(mask, value, __builtin_ctz(rest));           \
            a = (combined);                                                    \
        }                                                                      \
        return a;                                                              \
    }
#endif

__HEDDLE_REDUCE(int, add, add, unsigned(a) + unsigned(b))
__HEDDLE_REDUCE(int, min, min, __heddle::lesser(a, b))
__HEDDLE_REDUCE(int, max, max, __heddle::greater(a, b))
__HEDDLE_REDUCE(unsigned, add, add, a + b)
__HEDDLE_REDUCE(unsigned, min, umin, __heddle::lesser(a, b))
__HEDDLE_REDUCE(unsigned, max, umax, __heddle::greater(a, b))
__HEDDLE_REDUCE(unsigned, and, and, (a & b))
__HEDDLE_REDUCE(unsigned, or, or, a | b)
__HEDDLE_REDUCE(unsigned, xor, xor, a ^ b)
#undef __HEDDLE_REDUCE

#endif
