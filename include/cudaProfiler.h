// cuProfilerStart and its kin, which are rows of the driver's table.
#pragma once

#include "cuda.h"
