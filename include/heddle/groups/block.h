// The group that stands for any other, and the two that a launch gives: the block and the grid.
#ifndef HEDDLE_GROUPS_BLOCK_H
#define HEDDLE_GROUPS_BLOCK_H

#include "barrier.h"

namespace __heddle
{

// The lanes of this thread's tile, of a size that is a power of two up to 32.
__HEDDLE_DEVICE_FN unsigned tile_lanes(unsigned size)
{
    return all_lanes >> (32 - size) << (rank_in_block() % 32 & -size);
}

__HEDDLE_DEVICE_FN unsigned rank_among(unsigned lanes)
{
    return __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt());
}

// A group of any kind, as data.
struct GroupState {
    enum Kind { lanes, warps, block, grid } kind;
    unsigned members;              // lanes: their mask; warps: the number of threads
    unsigned meta_rank, meta_size; // its place among the groups that its parent was split into
};

} // namespace __heddle

namespace cooperative_groups
{

class thread_group
{
  public:
    __heddle::GroupState __state;

    __HEDDLE_DEVICE_FN explicit thread_group(__heddle::GroupState state) : __state(state) {}
    __HEDDLE_DEVICE_FN void sync() const;
    __HEDDLE_DEVICE_FN unsigned long long thread_rank() const;
    __HEDDLE_DEVICE_FN unsigned long long num_threads() const;
    __HEDDLE_DEVICE_FN unsigned long long size() const { return num_threads(); }
};

// Tiles of several warps find their own shared memory, so this is accepted and not used.
template <unsigned max_block_size = 1024> struct block_tile_memory {
};

// libcu++ declares the block and its tiles ahead, in this namespace.
namespace __v1
{

class thread_block : public thread_group
{
  public:
    struct arrival_token {
    };

    __HEDDLE_DEVICE_FN thread_block() : thread_group({__heddle::GroupState::block, 0, 0, 1}) {}
    static __HEDDLE_DEVICE_FN void sync() { __barrier_sync(0); }
    __HEDDLE_DEVICE_FN arrival_token barrier_arrive() const { return {}; }
    __HEDDLE_DEVICE_FN void barrier_wait(arrival_token && /*token*/) const { sync(); }
    static __HEDDLE_DEVICE_FN unsigned thread_rank() { return __heddle::rank_in_block(); }
    static __HEDDLE_DEVICE_FN unsigned num_threads() { return __heddle::threads_in_block(); }
    static __HEDDLE_DEVICE_FN unsigned size() { return num_threads(); }
    static __HEDDLE_DEVICE_FN dim3 group_index() { return blockIdx; }
    static __HEDDLE_DEVICE_FN dim3 thread_index() { return threadIdx; }
    static __HEDDLE_DEVICE_FN dim3 dim_threads() { return blockDim; }
    static __HEDDLE_DEVICE_FN dim3 group_dim() { return blockDim; }
};

} // namespace __v1
using namespace __v1;

class grid_group : public thread_group
{
  public:
    using arrival_token = unsigned;

    __HEDDLE_DEVICE_FN grid_group() : thread_group({__heddle::GroupState::grid, 0, 0, 1}) {}

    // No documented interface tells a kernel how it was launched.
    __HEDDLE_DEVICE_FN bool is_valid() const { return true; }

    __HEDDLE_DEVICE_FN arrival_token barrier_arrive() const
    {
        thread_block::sync();
        return thread_block::thread_rank() == 0 ? __heddle::GridBarrier::arrive() : 0;
    }

    __HEDDLE_DEVICE_FN void barrier_wait(arrival_token &&token) const
    {
        if (thread_block::thread_rank() == 0)
            __heddle::GridBarrier::wait(token);
        thread_block::sync();
    }

    __HEDDLE_DEVICE_FN void sync() const { barrier_wait(barrier_arrive()); }

    static __HEDDLE_DEVICE_FN unsigned long long block_rank() { return __heddle::rank_of_block(); }
    static __HEDDLE_DEVICE_FN unsigned long long num_blocks() { return __heddle::blocks_in_grid(); }
    static __HEDDLE_DEVICE_FN unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __HEDDLE_DEVICE_FN unsigned long long num_threads()
    {
        return num_blocks() * thread_block::size();
    }
    static __HEDDLE_DEVICE_FN unsigned long long size() { return num_threads(); }
    static __HEDDLE_DEVICE_FN dim3 block_index() { return blockIdx; }
    static __HEDDLE_DEVICE_FN dim3 dim_blocks() { return gridDim; }
    static __HEDDLE_DEVICE_FN dim3 group_dim() { return gridDim; }
    static __HEDDLE_DEVICE_FN dim3 dim_threads()
    {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static __HEDDLE_DEVICE_FN dim3 thread_index()
    {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }
};

__HEDDLE_DEVICE_FN void thread_group::sync() const
{
    switch (__state.kind) {
    case __heddle::GroupState::lanes: return __syncwarp(__state.members);
    case __heddle::GroupState::warps: return __heddle::sync_warps(__state.members);
    case __heddle::GroupState::block: return thread_block::sync();
    default: return grid_group().sync();
    }
}

__HEDDLE_DEVICE_FN unsigned long long thread_group::thread_rank() const
{
    switch (__state.kind) {
    case __heddle::GroupState::lanes: return __heddle::rank_among(__state.members);
    case __heddle::GroupState::warps: return thread_block::thread_rank() & (__state.members - 1);
    case __heddle::GroupState::block: return thread_block::thread_rank();
    default: return grid_group::thread_rank();
    }
}

__HEDDLE_DEVICE_FN unsigned long long thread_group::num_threads() const
{
    switch (__state.kind) {
    case __heddle::GroupState::lanes: return __popc(__state.members);
    case __heddle::GroupState::warps: return __state.members;
    case __heddle::GroupState::block: return thread_block::size();
    default: return grid_group::size();
    }
}

__HEDDLE_DEVICE_FN thread_block this_thread_block()
{
    return {};
}
template <unsigned size>
__HEDDLE_DEVICE_FN thread_block this_thread_block(block_tile_memory<size> & /*scratch*/)
{
    return {};
}
__HEDDLE_DEVICE_FN grid_group this_grid()
{
    return {};
}

template <class Group> __HEDDLE_DEVICE_FN void sync(const Group &group)
{
    group.sync();
}
template <class Group> __HEDDLE_DEVICE_FN void synchronize(const Group &group)
{
    group.sync();
}
template <class Group>
__HEDDLE_DEVICE_FN auto thread_rank(const Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class Group>
__HEDDLE_DEVICE_FN auto group_size(const Group &group) -> decltype(group.size())
{
    return group.size();
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE_FN void invoke_one(const Group &group, Function &&function,
                                   Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

} // namespace cooperative_groups

#endif
