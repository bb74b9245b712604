// Binds a table of the driver API to a loaded library.
#include "client/table.h"

#include "base/util.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct Row {
    const char *symbol;
    const char *twin; // for per-thread default streams, or NULL
} Row;

// In the order of DriverTable's members.
static const Row ROWS[] = {
#define CU_CALL(name, version, ...) {#name #version, NULL},
#define CU_QUEUED(name, version, ...) {#name #version, #name #version "_ptsz"},
#define CU_BLOCKING(name, version, ...) {#name #version, #name #version "_ptds"},
#include <heddle/driver/functions.def>
    {"__heddle_launch_native", NULL},
};

// Stands in for any signature, as the caller removes the arguments on every supported ABI.
static CUresult missing_function(void)
{
    return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
}

void driver_table_bind(DriverTable *table, void *library, DefaultStream stream)
{
    void *functions[COUNT_OF(ROWS)];
    _Static_assert(sizeof functions == sizeof *table, "a member for each row");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        bool wants_twin = stream == STREAM_PER_THREAD && ROWS[i].twin;
        void *function = dlsym(library, wants_twin ? ROWS[i].twin : ROWS[i].symbol);
        functions[i] = function ? function : (void *)missing_function;
    }
    memcpy(table, functions, sizeof *table);
}

bool driver_is_ours(void *library)
{
    return dlsym(library, "__heddle_uses_cpu");
}

bool driver_uses_cpu(void *library)
{
    bool (*uses_cpu)(void) = dlsym(library, "__heddle_uses_cpu");
    return uses_cpu && uses_cpu();
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("heddle: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}
