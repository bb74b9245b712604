// The life of a task, and how its items are shared out.
#include "cpu/task.h"

#include <stdlib.h>
#include <string.h>

Task *task_new(TaskKind kind, TaskFunction *function, size_t size)
{
    Task *task = malloc(size);
    if (task)
        *task = (Task){.kind = kind,
                       .function = function,
                       .item_count = 1,
                       .row_length = 1,
                       .references = 1,
                       .edges = task->first_edges,
                       .edge_capacity = COUNT_OF(task->first_edges)};
    return task;
}

Task *task_retain(Task *task)
{
    if (task)
        atomic_fetch_add_explicit(&task->references, 1, memory_order_relaxed);
    return task;
}

void task_release(Task *task)
{
    if (!task || atomic_fetch_sub_explicit(&task->references, 1, memory_order_acq_rel) > 1)
        return;
    for (unsigned i = 0; i < task->edge_count; i++) // of a task that was never submitted
        task_release(task->edges[i].earlier);
    if (task->edges != task->first_edges)
        free(task->edges);
    free(task);
}

void task_assign(Task **reference, Task *task)
{
    task_retain(task);
    task_release(*reference);
    *reference = task;
}

bool task_follow(Task *task, Task *earlier)
{
    if (task_is_finished(earlier))
        return true;
    if (task->edge_count == task->edge_capacity) {
        TaskEdge *edges = malloc(sizeof *edges * 4 * task->edge_capacity);
        if (!edges)
            return false;
        memcpy(edges, task->edges, sizeof *edges * task->edge_count);
        if (task->edges != task->first_edges)
            free(task->edges);
        task->edges = edges;
        task->edge_capacity *= 4;
    }
    task->edges[task->edge_count++] = (TaskEdge){.earlier = task_retain(earlier), .later = task};
    return true;
}

// Long runs of neighbours suit the caches, and short ones balance the load. Runs start short, since
// all the work of an oversized grid lies in its first blocks, and end short, so that the seats
// finish together. Each seat claims a few dozen times, however many items there are.
static uint64_t run_length(const Task *task, uint64_t first)
{
    uint64_t left = task->item_count - first, seats = host.threads;
    if (task->spins)
        return 1;
    if (seats == 1)
        return left;
    uint64_t share = task->item_count / seats;
    uint64_t growing = max_u64(first / seats, share / 32);
    uint64_t shrinking = max_u64(left / (3 * seats), share / 128);
    uint64_t length = max_u64(min_u64(growing, shrinking), 1);
    if (length >= task->row_length)
        length -= (first + length) % task->row_length;
    return min_u64(length, left);
}

uint64_t task_claim(Task *task, uint64_t *first)
{
    uint64_t length;
    *first = atomic_load_explicit(&task->next_item, memory_order_relaxed);
    do {
        if (*first == task->item_count)
            return 0;
        length = run_length(task, *first);
    } while (!atomic_compare_exchange_weak_explicit(&task->next_item, first, *first + length,
                                                    memory_order_relaxed, memory_order_relaxed));
    return length;
}
