#include "base/bailout.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
