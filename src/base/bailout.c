// Words a failure, and jumps or exits.
#include "base/bailout.h"

#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bail_out(Bailout *bailout, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!bailout)
        verrx(EXIT_FAILURE, format, args);
    vsnprintf(bailout->message, sizeof bailout->message, format, args);
    va_end(args);
    longjmp(bailout->jump, 1);
}

void bail_out_for(Bailout *bailout, int error, const char *format, ...)
{
    char action[PATH_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(action, sizeof action, format, args);
    va_end(args);
    if (bailout)
        bailout->out_of_memory = is_shortage(error);
    bail_out(bailout, "%s: %s", action, strerror(error));
}
