// The worker's side of abi/deferred.h.
#pragma once

#include "abi/deferred.h"

// Whether what the kernel touches in different ways lies, in this launch, in different allocations.
bool deferred_is_safe(const CpuKernel *kernel, const CpuLaunch *launch);

// The memory starts as zeros. Without `may_defer`, each addition is made at once.
void deferred_begin(CpuDeferred *deferred, bool may_defer);
void deferred_finish(CpuDeferred *deferred);
