// Collects the functions that the CPU device defines. The references are weak, so that one it
// leaves out is NULL.
#include "cpu/backend.h"
#include "driver/driver.h"

#define CU_CALL(name, version, ...) \
    extern __typeof__(cpu_##name) cpu_##name __attribute__((weak, visibility("hidden")));
#include <heddle/driver/functions.def>

void cpu_device_bind(DriverTable *table)
{
    static const DriverTable DEFINED = {
#define CU_CALL(name, version, ...) .name = cpu_##name,
#include <heddle/driver/functions.def>
        .launch_native = cpu_launch_native,
    };
    *table = DEFINED;
}
