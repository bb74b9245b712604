// Runs tasks when their turn comes.
#pragma once

#include "base/util.h"
#include "cpu/queue/task.h"

// The right to keep one core busy. There are host.threads of them.
struct Seat {
    _Alignas(CACHE_LINE_BYTES) unsigned index;
    struct BlockRunner *runner; // made by the first kernel that runs here
    Task *task;                 // NULL while the seat is free
    LIST_ENTRY(Seat) link;      // among those that are taken
};

// False if not even one worker can be started.
bool scheduler_init(void);

// The others are started when there is work for them, and it goes on without those that cannot be.
// This starts them now, for a task that needs all seats.
bool scheduler_start_workers(void);

// The caller keeps its reference.
void task_submit(Task *task);

// Meanwhile the caller runs tasks of the same queue, if it can. Accepts NULL.
void task_wait(Task *task);

// Sets the `stopped` flag of the context's running tasks.
void tasks_stop(const struct CUctx_st *context);
