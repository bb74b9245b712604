// NVTX, with the driver API whose handles it can name.
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"
