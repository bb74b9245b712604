// What the CPU device implements: cpu_NAME for each row of the driver's table, with that row's
// parameters. A function that it leaves undefined is refused by name.
#pragma once

#include "abi/native.h"

#include <cuda.h>

#define CU_CALL(name, version, ...) CUresult cpu_##name(__HEDDLE_PARAMETERS(__VA_ARGS__));
#include <heddle/driver/functions.def>

CUresult cpu_launch_native(const NativeTask *task, CUstream stream);
