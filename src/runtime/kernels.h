// Preparing a kernel for the driver, for launches and for graph nodes alike.
#pragma once

#include "runtime/runtime.h"

// `kernel` is a __global__ function's host address, or a cudaKernel_t.
Status find_function(const void *kernel, CUfunction *function);
