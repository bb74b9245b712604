// What device code may leave undefined, whether it is linked as bitcode or as PTX.
#pragma once

#include <string.h>

// What every driver supplies.
static const char *const DRIVER_FUNCTIONS[] = {
    "vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect", "cudaGraphSetConditional"};

// Follows the name of any other in a message.
static inline const char *undefined_problem(const char *name)
{
    if (strcmp(name, "cudaLaunchDevice") == 0 || strcmp(name, "cudaGetParameterBuffer") == 0)
        return "is used, but Heddle does not support launching a kernel from device code";
    return "is used by device code but not defined (if it is in another file, compile both with "
           "-rdc=true)";
}
