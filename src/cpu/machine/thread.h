// The threads that the device starts, and the host's threads while they stand in for them.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

// Notes which cores the process may use, since the thread that starts a worker may be pinned.
void threads_init(void);

// Among the cores that the process may use.
void thread_allow_any_core(pthread_t thread);
void thread_keep_off_this_core(pthread_t thread);

// Starts a detached thread that has a guarded stack and takes no asynchronous signal.
bool thread_start(void *(*function)(void *), const char *name);

// Lets the fault handler run when the thread's own stack has overflowed.
void thread_use_signal_stack(void *stack, size_t size);

// Whether the calling thread has enough stack left to run a kernel.
bool thread_can_run_kernels(void);

// For kernels that count on CPU_CAN_FLUSH. It lasts until the floating-point environment is reset.
static inline void thread_flush_subnormals(void)
{
#if defined(__x86_64__)
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
}

static inline void thread_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}
