// What heddle-cc includes before every CUDA source: all that nvcc declares without being asked.
// The paths are relative to this file, so that a project's own cuda.h cannot take the place of
// ours.
#pragma once
#pragma clang system_header

// Device overloads must be declared before the C++ library declares its constexpr ones.
#include "math_standard.h"

#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../cuda_runtime.h"

#include "../device_launch_parameters.h"

#include "../device_functions.h"

#include "../math_functions.h"

#include "tree.h"

// Shows the plugin each declaration that follows. It ends this pragma itself.
#if __has_attribute(heddle_dialect)
#pragma clang attribute heddle.push(__attribute__((heddle_dialect)), \
                                    apply_to = any(function, variable))
// The parser must have acted on the pragma before it sees the end of an empty file.
namespace __heddle
{
}
#endif
