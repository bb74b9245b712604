// Stream-ordered allocation.
#pragma once

#include "cpu/memory.h"

// Frees once the stream, which is resolved, gets there; or at once, if it is NULL.
CUresult pool_free(const Allocation *allocation, CUstream stream);

// Gives back the freed memory that pools hold beyond their thresholds.
void pools_trim(void);

// Gives back all of it, waiting for the streams that have yet to reach a free.
void pools_give_back(void);
