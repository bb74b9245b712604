// Tells a tool of things when their turn in a stream has come.
#pragma once

#include "cpu/queue/task.h"
#include "cpu/tool.h"

// A marker, or if a tool watches memory, a task that tells it that the range is now in use, or no
// longer. NULL when memory runs out.
Task *lifetime_task(const void *start, bool begins);

// Lets the seats of one task agree on which of them tell the tool of its start and its end.
typedef struct Visit {
    pthread_mutex_t lock;
    unsigned seat_count;
    bool has_begun;
} Visit;

#define NEW_VISIT ((Visit){.lock = PTHREAD_MUTEX_INITIALIZER})

// The first seat calls `begin`, and the others wait for that. False if the task is over already.
bool visit_enter(Visit *visit, void (*begin)(Task *), Task *task);
// Whether this was the last seat.
bool visit_leave(Visit *visit);
