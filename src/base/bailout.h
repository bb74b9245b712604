// Leaves a deep computation at its first error. Only for code that holds no lock and keeps all of
// its memory in an arena:
//
//     if (setjmp(bailout->jump))
//         return false; // bailout->message says why
#pragma once

#include "base/shortage.h"

#include <setjmp.h>
#include <stdbool.h>

typedef struct Bailout {
    jmp_buf jump;
    bool out_of_memory; // or of something else; see is_shortage
    char message[512];
} Bailout;

// With no bailout to jump to, which only a program may choose, prints the message and exits.
_Noreturn void bail_out(Bailout *bailout, const char *format, ...) PRINTF_LIKE(2);

// For a call that failed with the number `error`, whose text ends the message.
_Noreturn void bail_out_for(Bailout *bailout, int error, const char *format, ...) PRINTF_LIKE(3);
