// Where releases before NVTX 3 kept this header.
#pragma once

#include "nvtx3/nvToolsExtCudaRt.h"
