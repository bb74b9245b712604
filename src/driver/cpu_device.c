// Collects the functions that the CPU device defines, and tells it where each call begins and ends.
// The references are weak, so that a function which it leaves out is NULL.
#include "cpu/context.h"
#include "driver/driver.h"

#define BRACKETED(name, ...)                                            \
    static CUresult call_##name(__HEDDLE_PARAMETERS(__VA_ARGS__))       \
    {                                                                   \
        context_begin_call();                                           \
        CUresult outcome = cpu_##name(__HEDDLE_ARGUMENTS(__VA_ARGS__)); \
        context_end_call();                                             \
        return outcome;                                                 \
    }

#define CU_CALL(name, version, ...)                                                       \
    extern __typeof__(cpu_##name) cpu_##name __attribute__((weak, visibility("hidden"))); \
    BRACKETED(name, __VA_ARGS__)
#include <heddle/driver/functions.def>

BRACKETED(launch_native, (const NativeTask *, task), (CUstream, stream))

void cpu_device_bind(DriverTable *table)
{
#define CU_CALL(name, version, ...) table->name = cpu_##name ? call_##name : NULL;
#include <heddle/driver/functions.def>
    table->launch_native = call_launch_native;
    // The runtime asks this before each of its calls, and it uses nothing that a context owns.
    table->cuCtxGetId = cpu_cuCtxGetId;
}
