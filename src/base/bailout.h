// Leaves a deep computation at its first error. Only for code that holds no lock and keeps all of
// its memory in an arena:
//
//     if (setjmp(bailout->jump))
//         return false; // bailout->message says why
#pragma once

#include "base/util.h"

#include <setjmp.h>
#include <stdbool.h>

typedef struct Bailout {
    jmp_buf jump;
    bool out_of_memory;
    char message[512];
} Bailout;

// With no bailout to jump to, which only a program may choose, prints the message and exits.
_Noreturn void bail_out(Bailout *bailout, const char *format, ...) PRINTF_LIKE(2);
