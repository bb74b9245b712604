// Runs a piece of a test in a new process, since a process reads its settings only once.
#pragma once

#include "base/file.h"

#include <cuda.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/types.h>

#include <cmocka.h>

// In the new process, where cmocka's assertions would go on to run the other tests.
#define CHECK(condition) ((condition) ? (void)0 : scenario_fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == CUDA_SUCCESS)
_Noreturn void scenario_fail(const char *file, int line, const char *condition);

// Makes a context, and loads the kernels of scenario.c.
void open_device(void);
CUresult load_kernels(CUmodule *module);

// Each kernel takes an address and a number, and runs in blocks of one thread.
CUresult launch(const char *kernel, unsigned blocks, CUstream stream, void *address,
                uint32_t number);

// Zeroed words that the host and kernels both use.
uint32_t *new_words(size_t count);

// In the test's own process.
extern Arena test_arena;
extern const char *scratch; // a folder, which is the cache unless a test says otherwise
int make_scratch(void **state);
int remove_scratch(void **state);

// `setting` is NAME=VALUE for the environment, or NULL.
pid_t scenario_start(void (*scenario)(void), const char *setting);

// Asserts that the process ends with that status, and returns what was written to standard error.
const char *scenario_finish(pid_t process, int status);

static inline const char *scenario_run(void (*scenario)(void), const char *setting)
{
    return scenario_finish(scenario_start(scenario, setting), 0);
}
