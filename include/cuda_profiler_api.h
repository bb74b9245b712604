// cudaProfilerStart and cudaProfilerStop, which are rows of the runtime's table.
#pragma once

#include "cuda_runtime_api.h"
