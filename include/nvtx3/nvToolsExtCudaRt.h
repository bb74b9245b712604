// NVTX, with the runtime types whose handles it can name.
#pragma once

#include "../driver_types.h"
#include "nvToolsExtCuda.h"
