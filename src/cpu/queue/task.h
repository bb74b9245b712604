// Tasks: everything that the device does, as one graph of dependencies. Streams, events and CUDA
// graphs only decide which task follows which.
#pragma once

#include "cpu/machine/host.h"
#include "cpu/sanitizer.h"

#include <stdatomic.h>
#include <sys/queue.h>

typedef struct Task Task;
typedef struct Seat Seat;

enum { TASK_MAX_PARTS = 8 };

typedef enum TaskKind {
    TASK_MARKER,   // does nothing, and finishes as soon as what it follows has
    TASK_COMPUTE,  // runs on as many seats as it has items for
    TASK_BLOCKING, // may wait for anything, so it gets a thread of its own and no seat
} TaskKind;

// A compute task's function runs once on each seat that joins it, and claims items until none is
// left. If it returns early, no further seat joins.
typedef void TaskFunction(Task *task, Seat *seat);

typedef struct TaskEdge {
    Task *earlier, *later;
    struct TaskEdge *next; // that leaves `earlier`
} TaskEdge;

struct Task {
    // Set by whoever makes the task, before it is submitted.
    TaskKind kind;
    TaskFunction *function;
    struct CUctx_st *context;
    const void *queue;  // the stream, or NULL for all of the context's; only ever compared
    uint64_t stream_id; // for a tool
    int priority;       // the lowest number goes first
    uint64_t item_count;
    uint64_t row_length;  // items are claimed in whole rows where that many are claimed
    atomic_bool *stopped; // tells running code to give up; see tasks_stop
    bool spins;           // items may wait for other items, or for other tasks
    bool needs_all_seats; // ... even for items that come later

    // The scheduler's own.
    bool is_offered;
    atomic_bool is_finished;
    atomic_uint references;
    unsigned unfinished_count, seat_count, edge_count, edge_capacity;
    uint64_t serial;
    _Atomic uint64_t taken_items[TASK_MAX_PARTS];
    uint64_t finish_time; // of a marker, in nanoseconds
    TaskEdge *edges, first_edges[2], *followers;
    struct Sleeper *sleepers;
    TAILQ_ENTRY(Task) link; // free for the maker's use until the task is submitted
};

TAILQ_HEAD(TaskList, Task);

// The first member of `size` bytes, of which the others are not initialised. It has one item and
// one reference. NULL when memory runs out.
Task *task_new(TaskKind kind, TaskFunction *function, size_t size);

static inline Task *task_new_marker(void)
{
    return task_new(TASK_MARKER, NULL, sizeof(Task));
}

// These accept NULL.
Task *task_retain(Task *task);
void task_release(Task *task);
void task_assign(Task **reference, Task *task);

static inline void task_clear(Task **reference)
{
    task_assign(reference, NULL);
}

// Declares a reference that is released when it goes out of scope.
#define SCOPED_TASK __attribute__((cleanup(task_clear))) Task

static inline bool task_is_finished(const Task *task)
{
    if (!task)
        return true;
    if (!atomic_load_explicit(&task->is_finished, memory_order_acquire))
        return false;
    sanitizer_acquire(&task->is_finished);
    return true;
}

// Makes a task that is not yet submitted wait for `earlier`, which may be NULL. False when memory
// runs out.
bool task_follow(Task *task, Task *earlier);

// Some neighbouring items, in index order if the task spins. Returns how many, or 0 at the end.
uint64_t task_claim(Task *task, uint64_t *first);
