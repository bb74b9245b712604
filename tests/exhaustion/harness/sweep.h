// Runs a scenario again and again, each time in a new process, refusing each of its requests in
// turn: once, and then from there on. A scenario prepares, calls shortage_begin(), does its work
// through CALL, checks the answers and cleans up. Nothing may be left over then.
#pragma once

#include "requests.h"

#include "base/util.h"

#include <stddef.h>

typedef struct Scenario {
    const char *name;
    void (*run)(void);
    const char *setting; // NAME=VALUE for the environment, or NULL
    bool is_slow;        // and so only run if it is named, or with --slow
} Scenario;

#define SCENARIO(function, ...) {.name = #function, .run = function, __VA_ARGS__}

// The whole of a program: [--slow] [--sites FILE] [NAME]...
int sweep_main(int argc, char **argv, const Scenario *scenarios, size_t count);

// A folder that lasts as long as this run of the scenario.
extern const char *scratch;

#define CHECK(condition) ((condition) ? (void)0 : sweep_fail(__FILE__, __LINE__, #condition, 0))
_Noreturn void sweep_fail(const char *file, int line, const char *text, int status);

// The call succeeds, or returns `no_memory` after a refusal. Then it is made again while the
// shortage lasts, and at last with memory back, when it must succeed.
#define CALL_OR(no_memory, call)                                     \
    for (int attempt = 1, status; (status = (call)) != 0; attempt++) \
        if (status != (no_memory) || !sweep_may_retry(attempt))      \
    sweep_fail(__FILE__, __LINE__, #call, status)
bool sweep_may_retry(int attempt);

// For the driver and the runtime, which have the same code.
#define CALL(call) CALL_OR(2, call)

// A scenario sets this if the error may be sticky. It is called before each retry, and returns
// false if the error is not. Otherwise it has shown that a fresh start works, and the run is over.
extern bool (*recover_if_stuck)(void);
