// Copies that the threads of a group share, asynchronous from global to shared memory.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

namespace __heddle
{

template <int unit, class Group>
__HEDDLE_DEVICE_FN void copy_units(const Group &group, char *to, const char *from, size_t bytes)
{
    bool asynchronous = __HEDDLE_ARCH >= 800 && unit >= 4 && __isShared(to) && __isGlobal(from);
    for (size_t at = group.thread_rank() * unit; at < bytes; at += group.size() * unit) {
        if (asynchronous)
            __pipeline_memcpy_async(to + at, from + at, unit);
        else
            __builtin_memcpy(__builtin_assume_aligned(to + at, unit),
                             __builtin_assume_aligned(from + at, unit), unit);
    }
}

} // namespace __heddle

namespace cooperative_groups
{

// Here and below a size may be a cuda::aligned_size_t, which converts to size_t.
template <class Group, class Element, class Size>
__HEDDLE_DEVICE_FN void memcpy_async(const Group &group, Element *to, const Element *from,
                                     const Size &bytes)
{
    size_t size = bytes, misalignment = size_t(to) | size_t(from) | size;
    if (misalignment % 16 == 0)
        __heddle::copy_units<16>(group, (char *)to, (const char *)from, size);
    else if (misalignment % 4 == 0)
        __heddle::copy_units<4>(group, (char *)to, (const char *)from, size);
    else
        __heddle::copy_units<1>(group, (char *)to, (const char *)from, size);
    __pipeline_commit();
}

template <class Group, class Element, class ToCount, class FromCount>
__HEDDLE_DEVICE_FN void memcpy_async(const Group &group, Element *to, const ToCount &to_count,
                                     const Element *from, const FromCount &from_count)
{
    cooperative_groups::memcpy_async(
        group, to, from, __heddle::lesser<size_t>(to_count, from_count) * sizeof(Element));
}

// Waits for all but the group's latest `pending` copies.
template <unsigned pending, class Group> __HEDDLE_DEVICE_FN void wait_prior(const Group &group)
{
    __pipeline_wait_prior(pending);
    group.sync();
}

template <class Group> __HEDDLE_DEVICE_FN void wait(const Group &group)
{
    wait_prior<0>(group);
}

} // namespace cooperative_groups

#endif
#endif
