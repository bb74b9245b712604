// Block barriers, memory fences, time and traps. __syncthreads itself is built into Clang.
#ifndef HEDDLE_DEVICE_CONTROL_H
#define HEDDLE_DEVICE_CONTROL_H

#include "common.h"

__HEDDLE_DEVICE_FN int __syncthreads_count(int predicate)
{
    return __nvvm_bar0_popc(predicate);
}
__HEDDLE_DEVICE_FN int __syncthreads_and(int predicate)
{
    return __nvvm_bar0_and(predicate);
}
__HEDDLE_DEVICE_FN int __syncthreads_or(int predicate)
{
    return __nvvm_bar0_or(predicate);
}

// Named barriers, which the threads of a warp may reach on different paths.
__HEDDLE_DEVICE_FN void __barrier_sync(unsigned id)
{
    __nvvm_barrier_sync(id);
}
__HEDDLE_DEVICE_FN void __barrier_sync_count(unsigned id, unsigned threads)
{
    __nvvm_barrier_sync_cnt(id, threads);
}

__HEDDLE_DEVICE_FN void __threadfence_block()
{
    __nvvm_membar_cta();
}
__HEDDLE_DEVICE_FN void __threadfence()
{
    __nvvm_membar_gl();
}
__HEDDLE_DEVICE_FN void __threadfence_system()
{
    __nvvm_membar_sys();
}

__HEDDLE_DEVICE_FN long long clock64()
{
    return __nvvm_read_ptx_sreg_clock64();
}
__HEDDLE_DEVICE_FN void __nanosleep(unsigned nanoseconds)
{
    __nvvm_nanosleep(nanoseconds);
}

__HEDDLE_DEVICE_FN void __trap()
{
    asm volatile("trap;" ::: "memory");
}
__HEDDLE_DEVICE_FN void __brkpt()
{
    asm volatile("brkpt;" ::: "memory");
}

// The instruction takes its counter as an immediate.
#define __prof_trigger(counter) asm volatile("pmevent %0;" ::"n"(counter))

#endif
