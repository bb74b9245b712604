// Notes signals, and raises them again later.
#include "base/signals.h"

#include "base/util.h"

#include <signal.h>

static const int DEFERRED[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

static sighandler_t earlier[COUNT_OF(DEFERRED)], earlier_for_children;
static volatile sig_atomic_t fatal_signal;

static void note_signal(int number)
{
    if (number != SIGPIPE)
        fatal_signal = number;
}

void signals_defer(void)
{
    // Unlike an ignored signal, a caught one is not passed on to the programs that we start.
    for (size_t i = 0; i < COUNT_OF(DEFERRED); i++)
        if ((earlier[i] = signal(DEFERRED[i], note_signal)) == SIG_IGN)
            signal(DEFERRED[i], SIG_IGN);
    // If our parent ignored this one, no child would leave an exit status.
    earlier_for_children = signal(SIGCHLD, SIG_DFL);
}

void signals_resume(void)
{
    for (size_t i = 0; i < COUNT_OF(DEFERRED); i++)
        signal(DEFERRED[i], earlier[i]);
    signal(SIGCHLD, earlier_for_children);
    if (fatal_signal)
        raise(fatal_signal);
}
