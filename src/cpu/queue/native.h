// Native tasks. In a graph one is a host node, whose function is native_run_whole.
#pragma once

#include "abi/native.h"
#include "cpu/queue/operation.h"

// Runs every part of a NativeTask on the calling thread.
void native_run_whole(void *description);

// NULL if the node is something else.
static inline NativeTask *as_native(const CUgraphNodeParams *params)
{
    bool is_native = params->type == CU_GRAPH_NODE_TYPE_HOST && params->host.fn == native_run_whole;
    return is_native ? params->host.userData : NULL;
}

CUresult native_task(const Operation *operation, Task **made);

// The copy holds its arguments, and free() releases it. NULL when memory runs out.
NativeTask *native_copy(const NativeTask *description);
