// Reductions over a tile or a coalesced group.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"
#include "../heddle/groups/combine.h"

namespace __heddle
{

#if __HEDDLE_ARCH >= 800
template <class Group, class Value, class Operator>
__HEDDLE_DEVICE_FN auto reduce(Preferred, const Group &group, Value value, Operator &op)
    -> decltype(op.__reduce(group.__lanes(), value))
{
    return op.__reduce(group.__lanes(), value);
}
#endif

template <class Value, class Operator>
__HEDDLE_DEVICE_FN Value reduce(Fallback, const cooperative_groups::coalesced_group &group,
                                Value value, Operator &op)
{
    return group.shfl(scan_lanes(group, value, op), group.size() - 1);
}

template <unsigned count, class Value, class Operator>
__HEDDLE_DEVICE_FN Value reduce(Fallback, const Tile<count, true> &tile, Value value, Operator &op)
{
#pragma unroll
    for (unsigned bit = count / 2; bit > 0; bit /= 2)
        value = op(value, tile.shfl_xor(value, bit));
    return value;
}

template <unsigned count, class Value, class Operator>
__HEDDLE_DEVICE_FN Value reduce(Fallback, const Tile<count, false> & /*tile*/, Value value,
                                Operator &op)
{
    return across_warps<count>(
        reduce(Preferred(), Tile<32>(0, 1), value, op), lane_id() == 0,
        [&](const Room<Value> *offers) { return combine_offers(offers, count / 32, op); });
}

} // namespace __heddle

namespace cooperative_groups
{

template <class Group, class Value, class Operator,
          class Result = __heddle::Combined<Value, Operator>>
__HEDDLE_DEVICE_FN Result reduce(const Group &group, Value value, Operator &&op)
{
    return __heddle::reduce(__heddle::Preferred(), group, Result(value), op);
}

// These leave the result in memory, where the group sees it after its next sync.
template <class Group, class Atomic, class Value, class Operator>
__HEDDLE_DEVICE_FN void reduce_update_async(const Group &group, Atomic &&atomic, Value value,
                                            Operator &&op)
{
    auto result = cooperative_groups::reduce(group, value, op);
    if (group.thread_rank() == 0)
        __heddle::fetch_combine(__heddle::Preferred(), atomic, result, op);
}

template <class Group, class Place, class Value, class Operator>
__HEDDLE_DEVICE_FN void reduce_store_async(const Group &group, Place &&place, Value value,
                                           Operator &&op)
{
    auto result = cooperative_groups::reduce(group, value, op);
    if (group.thread_rank() != 0)
        return;
    if constexpr (__is_class(__remove_reference_t(Place)))
        place.store(result, {});
    else
        *place = result;
}

} // namespace cooperative_groups

#endif
#endif
