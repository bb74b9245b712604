// A thread's asynchronous copies from global to shared memory, committed and awaited in batches.
// On targets before compute_80 a copy is complete when its call returns.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__

namespace __heddle
{

template <int size>
__HEDDLE_DEVICE_FN void copy_async(void *shared, const void *global, unsigned copied)
{
#if __HEDDLE_ARCH >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(
                     unsigned(__cvta_generic_to_shared(shared))),
                 "l"(__cvta_generic_to_global(global)), "n"(size), "r"(copied)
                 : "memory");
#else
    if (copied == size)
        __builtin_memcpy(__builtin_assume_aligned(shared, size),
                         __builtin_assume_aligned(global, size), size);
    else
        for (unsigned i = 0; i < size; i++)
            static_cast<char *>(shared)[i] = i < copied ? static_cast<const char *>(global)[i] : 0;
#endif
}

// The instruction takes its count as an immediate. Past `limit`, this waits for more than it must.
template <int limit> __HEDDLE_DEVICE_FN void await_copies(size_t pending)
{
    if (pending >= limit)
        asm volatile("cp.async.wait_group %0;" ::"n"(limit) : "memory");
    else if constexpr (limit > 0)
        await_copies<limit - 1>(pending);
}

} // namespace __heddle

// Copies 4, 8 or 16 bytes, aligned to their size, of which the last `zeros` are set to zero
// instead.
__HEDDLE_DEVICE_FN void __pipeline_memcpy_async(void *shared, const void *global, size_t size,
                                                size_t zeros = 0)
{
    switch (size) {
    case 4: return __heddle::copy_async<4>(shared, global, size - zeros);
    case 8: return __heddle::copy_async<8>(shared, global, size - zeros);
    case 16: return __heddle::copy_async<16>(shared, global, size - zeros);
    default: __trap();
    }
}

__HEDDLE_DEVICE_FN void __pipeline_commit()
{
    if constexpr (__HEDDLE_ARCH >= 800)
        asm volatile("cp.async.commit_group;" ::: "memory");
}

// Waits for all but the latest `pending` batches.
__HEDDLE_DEVICE_FN void __pipeline_wait_prior(size_t pending)
{
    if constexpr (__HEDDLE_ARCH >= 800)
        __heddle::await_copies<8>(pending);
}

// Keeps the barrier's phase open until this thread's copies so far are complete.
__HEDDLE_DEVICE_FN void __pipeline_arrive_on(__mbarrier_t *barrier)
{
    if constexpr (__HEDDLE_ARCH >= 800)
        asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(
                         unsigned(__cvta_generic_to_shared(barrier)))
                     : "memory");
}

#endif
#endif
