// The groups made by splitting another: tiles of a fixed size, and any set of a warp's lanes.
#ifndef HEDDLE_GROUPS_PARTITION_H
#define HEDDLE_GROUPS_PARTITION_H

#include "block.h"

namespace __heddle
{

template <class Value> __HEDDLE_DEVICE_FN Value decayed(Value value);

// Room for an object that may have no default constructor.
template <class Value> struct alignas(Value) Room {
    char bytes[sizeof(Value)];

    __HEDDLE_DEVICE_FN void put(const Value &value)
    {
        __builtin_memcpy(bytes, &value, sizeof value);
    }
    __HEDDLE_DEVICE_FN Value get() const { return __builtin_bit_cast(Value, bytes); }
};

// For a tile of several warps: each warp's `writer` offers a value, and every thread then calls
// `gather` with the tile's offers, a warp each.
template <unsigned size, class Value, class Gather>
__HEDDLE_DEVICE_FN Value across_warps(const Value &value, bool writer, Gather gather)
{
    __attribute__((shared)) Room<Value> offers[32];
    unsigned warp = rank_in_block() / 32;
    if (writer)
        offers[warp].put(value);
    sync_warps(size);
    Value result = gather(offers + (warp & -(size / 32)));
    sync_warps(size);
    return result;
}

// The collectives that follow from a group's lanes and the way it numbers them.
template <class Group> class LaneGroup : public cooperative_groups::thread_group
{
    __HEDDLE_DEVICE_FN const Group &self() const { return static_cast<const Group &>(*this); }

  public:
    __HEDDLE_DEVICE_FN explicit LaneGroup(GroupState state) : thread_group(state) {}
    __HEDDLE_DEVICE_FN void sync() const { __syncwarp(self().__lanes()); }
    __HEDDLE_DEVICE_FN int any(int predicate) const
    {
        return __any_sync(self().__lanes(), predicate);
    }
    __HEDDLE_DEVICE_FN int all(int predicate) const
    {
        return __all_sync(self().__lanes(), predicate);
    }
    __HEDDLE_DEVICE_FN unsigned ballot(int predicate) const
    {
        return self().__by_rank(__ballot_sync(self().__lanes(), predicate));
    }

    template <class Value> __HEDDLE_DEVICE_FN unsigned match_any(Value value) const
    {
        return self().__by_rank(__heddle::match_any(self().__lanes(), value));
    }
    template <class Value> __HEDDLE_DEVICE_FN unsigned match_all(Value value, int &same) const
    {
        return self().__by_rank(__heddle::match_all(self().__lanes(), value, &same));
    }
};

template <unsigned count, bool in_one_warp = count <= 32> class Tile : public LaneGroup<Tile<count>>
{
  public:
    __HEDDLE_DEVICE_FN Tile(unsigned meta_rank, unsigned meta_size)
        : LaneGroup<Tile>({GroupState::lanes, __lanes(), meta_rank, meta_size})
    {
    }
    static __HEDDLE_DEVICE_FN unsigned __lanes() { return tile_lanes(count); }
    static __HEDDLE_DEVICE_FN unsigned __by_rank(unsigned lanes)
    {
        return (lanes & __lanes()) >> (rank_in_block() % 32 & -count);
    }

    template <class Value> __HEDDLE_DEVICE_FN Value shfl(Value value, int rank) const
    {
        return shuffle_idx(__lanes(), value, rank, count);
    }
    template <class Value> __HEDDLE_DEVICE_FN Value shfl_up(Value value, unsigned distance) const
    {
        return shuffle_up(__lanes(), value, distance, count);
    }
    template <class Value> __HEDDLE_DEVICE_FN Value shfl_down(Value value, unsigned distance) const
    {
        return shuffle_down(__lanes(), value, distance, count);
    }
    template <class Value> __HEDDLE_DEVICE_FN Value shfl_xor(Value value, unsigned bits) const
    {
        return shuffle_bfly(__lanes(), value, bits, count);
    }
};

template <unsigned count> class Tile<count, false> : public cooperative_groups::thread_group
{
  public:
    __HEDDLE_DEVICE_FN Tile(unsigned meta_rank, unsigned meta_size)
        : thread_group({GroupState::warps, count, meta_rank, meta_size})
    {
    }
    __HEDDLE_DEVICE_FN void sync() const { sync_warps(count); }

    // Every thread must name the same rank.
    template <class Value> __HEDDLE_DEVICE_FN Value shfl(Value value, unsigned rank) const
    {
        return across_warps<count>(
            value, rank_in_block() % count == rank,
            [=](const Room<Value> *offers) { return offers[rank / 32].get(); });
    }

    __HEDDLE_DEVICE_FN int any(int predicate) const
    {
        return across_warps<count>(
            __any_sync(all_lanes, predicate), lane_id() == 0, [](const Room<int> *offers) {
                return __any_sync(all_lanes, offers[lane_id() % (count / 32)].get());
            });
    }

    __HEDDLE_DEVICE_FN int all(int predicate) const { return !any(!predicate); }
};

} // namespace __heddle

namespace cooperative_groups
{

namespace __v1
{

template <unsigned count, class Parent = void> class thread_block_tile;

template <unsigned count> class thread_block_tile<count, void> : public __heddle::Tile<count>
{
    static_assert(count > 0 && count <= 1024 && (count & (count - 1)) == 0,
                  "a tile's size is a power of two, up to 1024");

  public:
    __HEDDLE_DEVICE_FN thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : __heddle::Tile<count>(meta_rank, meta_size)
    {
    }
    static __HEDDLE_DEVICE_FN unsigned thread_rank() { return __heddle::rank_in_block() % count; }
    static __HEDDLE_DEVICE_FN constexpr unsigned num_threads() { return count; }
    static __HEDDLE_DEVICE_FN constexpr unsigned size() { return count; }
    __HEDDLE_DEVICE_FN unsigned meta_group_rank() const { return this->__state.meta_rank; }
    __HEDDLE_DEVICE_FN unsigned meta_group_size() const { return this->__state.meta_size; }
};

template <unsigned count, class Parent>
class thread_block_tile : public thread_block_tile<count, void>
{
  public:
    __HEDDLE_DEVICE_FN thread_block_tile()
        : thread_block_tile<count, void>(meta_group_rank(), meta_group_size())
    {
    }
    static __HEDDLE_DEVICE_FN unsigned meta_group_rank() { return Parent::thread_rank() / count; }
    static __HEDDLE_DEVICE_FN unsigned meta_group_size()
    {
        return (Parent::size() + count - 1) / count;
    }
};

} // namespace __v1

class coalesced_group : public __heddle::LaneGroup<coalesced_group>
{
    // The value of the lane `offset` members on, where this lane is 1 or -1; its own past the end.
    template <class Value> __HEDDLE_DEVICE_FN Value from_member(Value value, int offset) const
    {
        unsigned own = __heddle::lane_id(), lane = __fns(__lanes(), own, offset);
        return __heddle::shuffle_idx(__lanes(), value, lane < 32 ? lane : own, 32);
    }

  public:
    __HEDDLE_DEVICE_FN coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : LaneGroup({__heddle::GroupState::lanes, lanes, meta_rank, meta_size})
    {
    }
    __HEDDLE_DEVICE_FN unsigned __lanes() const { return __state.members; }

    __HEDDLE_DEVICE_FN unsigned __by_rank(unsigned lanes) const
    {
        if (__lanes() == __heddle::all_lanes)
            return lanes;
        unsigned ranks = 0;
        for (unsigned rest = __lanes(), bit = 1; rest; rest &= rest - 1, bit <<= 1)
            ranks |= lanes & rest & -rest ? bit : 0;
        return ranks;
    }

    __HEDDLE_DEVICE_FN unsigned thread_rank() const { return __heddle::rank_among(__lanes()); }
    __HEDDLE_DEVICE_FN unsigned num_threads() const { return __popc(__lanes()); }
    __HEDDLE_DEVICE_FN unsigned size() const { return num_threads(); }
    __HEDDLE_DEVICE_FN unsigned meta_group_rank() const { return __state.meta_rank; }
    __HEDDLE_DEVICE_FN unsigned meta_group_size() const { return __state.meta_size; }

    template <class Value> __HEDDLE_DEVICE_FN Value shfl(Value value, unsigned rank) const
    {
        unsigned lane = rank == 0 ? __ffs(__lanes()) - 1 : __fns(__lanes(), 0, rank + 1);
        return __heddle::shuffle_idx(__lanes(), value, lane, 32);
    }
    template <class Value> __HEDDLE_DEVICE_FN Value shfl_up(Value value, int distance) const
    {
        return from_member(value, -distance - 1);
    }
    template <class Value> __HEDDLE_DEVICE_FN Value shfl_down(Value value, int distance) const
    {
        return from_member(value, distance + 1);
    }
};

__HEDDLE_DEVICE_FN coalesced_group coalesced_threads()
{
    return {__activemask(), 0, 1};
}
__HEDDLE_DEVICE_FN thread_block_tile<1> this_thread()
{
    return {0, 1};
}

template <unsigned count, class Parent>
__HEDDLE_DEVICE_FN thread_block_tile<count, Parent> tiled_partition(const Parent & /*parent*/)
{
    return {};
}

// The forms for a size known only at run time: a power of two, up to 32.
__HEDDLE_DEVICE_FN coalesced_group tiled_partition(const coalesced_group &parent, unsigned count)
{
    unsigned tile = parent.thread_rank() / count, lanes = parent.__lanes();
    unsigned first = __fns(lanes, 0, tile * count + 1), end = __fns(lanes, first, count + 1);
    lanes &= __heddle::all_lanes << first & (end < 32 ? (1U << end) - 1 : __heddle::all_lanes);
    return {lanes, tile, (parent.size() + count - 1) / count};
}

__HEDDLE_DEVICE_FN thread_group tiled_partition(const thread_group &parent, unsigned count)
{
    if (parent.__state.kind == __heddle::GroupState::lanes)
        return tiled_partition(coalesced_group(parent.__state.members, 0, 1), count);
    unsigned in_warp =
        __heddle::lesser(thread_block::size() - (thread_block::thread_rank() & -32), 32U);
    unsigned lanes = __heddle::tile_lanes(count) & __heddle::all_lanes >> (32 - in_warp);
    return coalesced_group(lanes, parent.thread_rank() / count,
                           (parent.size() + count - 1) / count);
}

template <class Parent, class Label>
__HEDDLE_DEVICE_FN coalesced_group labeled_partition(const Parent &parent, Label label)
{
    unsigned lanes = __heddle::match_any(parent.__lanes(), label);
    unsigned leaders =
        __ballot_sync(parent.__lanes(), __heddle::rank_among(lanes) == 0) & parent.__lanes();
    return coalesced_group(lanes, __popc(leaders & ((lanes & -lanes) - 1)), __popc(leaders));
}

template <class Parent>
__HEDDLE_DEVICE_FN coalesced_group binary_partition(const Parent &parent, bool predicate)
{
    unsigned holds = __ballot_sync(parent.__lanes(), predicate);
    unsigned lanes = parent.__lanes() & (predicate ? holds : ~holds);
    bool split = lanes != parent.__lanes();
    return coalesced_group(lanes, split && predicate, 1 + split);
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE_FN auto invoke_one_broadcast(const Group &group, Function &&function,
                                             Arguments &&...arguments)
    -> decltype(__heddle::decayed(function(static_cast<Arguments &&>(arguments)...)))
{
    __heddle::Room<decltype(__heddle::decayed(function(static_cast<Arguments &&>(arguments)...)))>
        result = {};
    if (group.thread_rank() == 0)
        result.put(function(static_cast<Arguments &&>(arguments)...));
    return group.shfl(result, 0).get();
}

} // namespace cooperative_groups

#endif
