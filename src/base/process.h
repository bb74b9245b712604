// Runs other programs, found on PATH, with no shell between. A program that cannot be started takes
// the arena's bailout.
#pragma once

#include "base/text.h"

#include <sys/types.h>

// A zeroed one leaves the child with the parent's standard streams.
typedef struct Redirection {
    const char *output, *errors; // files to create
    int inherited;               // a descriptor that stays open in the child, if not 0
    bool has_no_input;           // standard input is empty
} Redirection;

pid_t process_start(Arena *arena, Words command, Redirection redirection);

// The exit status as a shell gives it: 128 + N after signal N.
int process_wait(pid_t process);

static inline int process_run(Arena *arena, Words command, Redirection redirection)
{
    return process_wait(process_start(arena, command, redirection));
}

// These run the command in place of this process. The first returns if it cannot, with errno set.
void process_try_replace(Arena *arena, Words command);
_Noreturn void process_replace(Arena *arena, Words command);
