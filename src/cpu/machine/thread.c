// Starts threads, and measures stacks.
#include "cpu/machine/thread.h"

#include "base/util.h"

#include <signal.h>

enum {
    // A kernel's local memory and call stack lie elsewhere: this holds only its spilled registers.
    KERNEL_STACK = 4 << 20,
    THREAD_STACK = 2 * KERNEL_STACK,
    STACK_GUARD = 1 << 20,
};

static cpu_set_t process_cores;

void threads_init(void)
{
    sched_getaffinity(0, sizeof process_cores, &process_cores);
}

void thread_allow_any_core(pthread_t thread)
{
    pthread_setaffinity_np(thread, sizeof process_cores, &process_cores);
}

void thread_keep_off_this_core(pthread_t thread)
{
    cpu_set_t others = process_cores;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread, sizeof others, &others);
}

bool thread_start(void *(*function)(void *), const char *name)
{
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, saved;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(synchronous); i++)
        sigdelset(&blocked, synchronous[i]);

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    pthread_attr_setguardsize(&attributes, STACK_GUARD);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    bool is_started = !pthread_create(&thread, &attributes, function, NULL);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    if (is_started) {
        thread_allow_any_core(thread);
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return is_started;
}

void thread_use_signal_stack(void *stack, size_t size)
{
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = size}, NULL);
}

bool thread_can_run_kernels(void)
{
    static _Thread_local struct {
        bool is_known;
        void *lowest;
        size_t size;
    } stack;
    if (!stack.is_known) {
        pthread_attr_t attributes;
        sigset_t blocked;
        // A thread that blocks SIGSEGV would die of a kernel's fault.
        pthread_sigmask(SIG_BLOCK, NULL, &blocked);
        if (!sigismember(&blocked, SIGSEGV) && !pthread_getattr_np(pthread_self(), &attributes)) {
            pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
            pthread_attr_destroy(&attributes);
        }
        stack.is_known = true;
    }
    // A coroutine runs outside its thread's stack, on one of unknown size.
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return left >= KERNEL_STACK && left < stack.size;
}
