// One piece of work, described as the graph API describes a node. A stream turns it into a task at
// once, and a graph at each launch.
#pragma once

#include "cpu/entry.h"
#include "cpu/queue/task.h"

typedef struct Operation {
    CUgraphNodeParams params;
    int priority;
    bool is_cooperative;
} Operation;

// Checks the operation, and makes a task that no longer needs it. An operation that does nothing
// but order others gives a marker.
CUresult operation_task(const Operation *operation, Task **task);

// What it calls.
CUresult kernel_task(const Operation *operation, Task **made);
CUresult copy_or_fill_task(const Operation *operation, Task **task);
CUresult values_task(const Operation *operation, Task **task);
