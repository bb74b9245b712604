// What device code may leave undefined, whether it is linked as bitcode or as PTX.
#pragma once

// What every driver supplies.
static const char *const DRIVER_FUNCTIONS[] = {
    "vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect", "cudaGraphSetConditional"};

// Follows the name of any other.
#define NOT_DEFINED                                                                        \
    "is used by device code but not defined (if it is in another file, compile both with " \
    "-rdc=true)"
