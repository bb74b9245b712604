// Prefix sums over a tile or a coalesced group.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"
#include "../heddle/groups/combine.h"

namespace __heddle
{

// A thread's two scans. The first thread's `before` means nothing.
template <class Value> struct Prefix {
    Value before, through;
};

template <class Group, class Value, class Operator>
__HEDDLE_DEVICE_FN auto scan(const Group &group, Value value, Operator &op)
    -> decltype(group.__lanes(), Prefix<Value>{value, value})
{
    Value through = scan_lanes(group, value, op);
    return {group.shfl_up(through, 1), through};
}

template <unsigned count, class Value, class Operator>
__HEDDLE_DEVICE_FN Prefix<Value> scan(const Tile<count, false> & /*tile*/, Value value,
                                      Operator &op)
{
    Prefix<Value> own = scan(cooperative_groups::thread_block_tile<32>(0, 1), value, op);
    unsigned warp = rank_in_block() % count / 32;
    Value earlier =
        across_warps<count>(own.through, lane_id() == 31, [&](const Room<Value> *offers) {
            return combine_offers(offers, warp, op);
        });
    if (warp == 0)
        return own;
    return {lane_id() == 0 ? earlier : Value(op(earlier, own.before)), op(earlier, own.through)};
}

// The scans, continued from what an atomic held before the group's total went into it.
template <class Group, class Atomic, class Value, class Operator>
__HEDDLE_DEVICE_FN Prefix<Value> scan_update(const Group &group, Atomic &atomic, Value value,
                                             Operator &op)
{
    Prefix<Value> own = scan(group, value, op);
    if (group.thread_rank() == group.size() - 1)
        value = fetch_combine(Preferred(), atomic, own.through, op);
    Value old = group.shfl(value, group.size() - 1);
    return {group.thread_rank() == 0 ? old : Value(op(old, own.before)), op(old, own.through)};
}

} // namespace __heddle

#define __HEDDLE_SCAN                                                 \
    template <class Group, class Value, class Operator = plus<Value>, \
              class Result = __heddle::Combined<Value, Operator>>     \
    __HEDDLE_DEVICE_FN Result
#define __HEDDLE_SCAN_UPDATE                                                        \
    template <class Group, class Atomic, class Value, class Operator = plus<Value>, \
              class Result = __heddle::Combined<Value, Operator>>                   \
    __HEDDLE_DEVICE_FN Result

namespace cooperative_groups
{

__HEDDLE_SCAN inclusive_scan(const Group &group, Value value, Operator op = {})
{
    return __heddle::scan(group, Result(value), op).through;
}

__HEDDLE_SCAN exclusive_scan(const Group &group, Value value, Operator op = {})
{
    Result before = __heddle::scan(group, Result(value), op).before;
    return group.thread_rank() == 0 ? Result() : before;
}

__HEDDLE_SCAN_UPDATE inclusive_scan_update(const Group &group, Atomic &&atomic, Value value,
                                           Operator op = {})
{
    return __heddle::scan_update(group, atomic, Result(value), op).through;
}

__HEDDLE_SCAN_UPDATE exclusive_scan_update(const Group &group, Atomic &&atomic, Value value,
                                           Operator op = {})
{
    return __heddle::scan_update(group, atomic, Result(value), op).before;
}

} // namespace cooperative_groups

#undef __HEDDLE_SCAN_UPDATE
#undef __HEDDLE_SCAN

#endif
#endif
