// Stream-ordered allocation.
#pragma once

#include "cpu/memory/memory.h"

// Frees once the stream, which is resolved, gets there; or at once, if it is NULL. It never fails
// for lack of memory, since a caller could do nothing about that. It waits for the context instead.
CUresult pool_free(const Allocation *allocation, CUstream stream);

// Calls `release` in the same way.
CUresult release_in_order(CUstream stream, CUhostFn release, void *data);

// Gives back the freed memory that pools hold beyond their thresholds.
void pools_trim(void);

// After a request for so many bytes has failed: gives back all of it, waiting for the streams that
// have yet to reach a free. False if that could be of no use.
bool pools_make_room(size_t bytes);
