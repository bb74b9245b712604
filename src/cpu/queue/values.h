// Waits for a word of memory, and writes of one. Events that processes share are made of these.
#pragma once

#include "cpu/queue/operation.h"

static inline CUstreamBatchMemOpParams value_step(CUstreamBatchMemOpType type, CUdeviceptr address,
                                                  uint64_t value, unsigned flags)
{
    return (CUstreamBatchMemOpParams){
        .waitValue = {.operation = type, .address = address, .value64 = value, .flags = flags}};
}

bool value_has_arrived(const CUstreamBatchMemOpParams *step);

// Gives up when the context fails.
void value_wait(const CUstreamBatchMemOpParams *step, CUcontext context);

// A task that waits gets a thread of its own, or a worker's seat if none can be started. There it
// could wait for ever for work that needs the seat, so this fails its context instead.
bool may_wait(const Task *task, const Seat *seat);

CUresult unchecked_values_task(const CUstreamBatchMemOpParams *steps, unsigned count, Task **task);
