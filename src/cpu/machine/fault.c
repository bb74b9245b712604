// The signal handler. A signal that no kernel caused goes to the handler that was there before.
#include "cpu/machine/fault.h"

#include "base/util.h"

#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

typedef struct Guard {
    sigjmp_buf jump;
    Fault fault;
} Guard;

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_actions[COUNT_OF(signals)];

// Not _Thread_local, whose first use in a thread may allocate, which a handler must not.
static pthread_key_t guard_key;

void fault_raise(Fault fault)
{
    Guard *guard = pthread_getspecific(guard_key);
    guard->fault = fault;
    siglongjmp(guard->jump, 1);
}

static void pass_on(int number, siginfo_t *info, void *machine)
{
    size_t index = 0;
    while (signals[index] != number)
        index++;
    struct sigaction earlier = earlier_actions[index];
    bool was_sent = info->si_code <= 0; // otherwise the instruction runs again, and faults again
    if (earlier.sa_handler == SIG_IGN && was_sent)
        return;
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        if (was_sent)
            raise(number);
        return;
    }
    if (earlier.sa_flags & SA_RESETHAND)
        earlier_actions[index].sa_handler = SIG_DFL;
    pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, NULL);
    if (earlier.sa_flags & SA_SIGINFO)
        earlier.sa_sigaction(number, info, machine);
    else
        earlier.sa_handler(number);
}

static void on_signal(int number, siginfo_t *info, void *machine)
{
    // A handler installed after ours may pass a fault on by raising it again.
    bool is_from_this_thread = info->si_code > 0 || info->si_code == SI_TKILL;
    if (!is_from_this_thread || !pthread_getspecific(guard_key)) {
        pass_on(number, info, machine);
        return;
    }
    if (number == SIGILL || number == SIGFPE)
        fault_raise((Fault){.kind = CPU_FAULT_INSTRUCTION});
    bool is_misaligned = number == SIGBUS && info->si_code == BUS_ADRALN;
    fault_raise((Fault){.kind = is_misaligned ? CPU_FAULT_MISALIGNED : CPU_FAULT_ADDRESS,
                        .has_address = info->si_code > 0 && info->si_code != SI_KERNEL,
                        .address = info->si_addr});
}

static void install(void)
{
    pthread_key_create(&guard_key, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &earlier_actions[i]);
}

// Saving the mask in every guard would cost a system call, so we mend it after a fault.
static void unblock_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&set, signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void run_guarded(Guard *guard, void (*function)(void *), void *argument)
{
    if (sigsetjmp(guard->jump, false))
        unblock_signals();
    else
        function(argument);
}

Fault fault_guard(void (*function)(void *), void *argument)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    Guard guard;
    guard.fault = (Fault){.kind = CPU_FAULT_NONE};
    if (pthread_setspecific(guard_key, &guard))
        return (Fault){.kind = CPU_FAULT_OUT_OF_MEMORY};
    fenv_t saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    run_guarded(&guard, function, argument);
    fesetenv(&saved);
    pthread_setspecific(guard_key, NULL);
    return guard.fault;
}
