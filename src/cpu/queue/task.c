// The life of a task, and how its items are shared out.
#include "cpu/queue/task.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_SHARE_FOR_PARTS = 32 }; // items for each seat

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
    if (!task)
        return;
    sanitizer_release(&task->references);
    if (atomic_fetch_sub_explicit(&task->references, 1, memory_order_acq_rel) > 1)
        return;
    sanitizer_acquire(&task->references);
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

// Some of a task's items, with a counter of their own.
typedef struct Part {
    uint64_t start, count;
    uint64_t seats; // that are likely to claim from it
} Part;

// Long runs of neighbours suit the caches, and short ones balance the load. Runs start short, since
// all the work of an oversized grid lies in its first blocks, and end short, so that the seats
// finish together. Each seat claims a few dozen times, however many items there are.
static uint64_t run_length(const Task *task, Part part, uint64_t taken)
{
    uint64_t left = part.count - taken;
    if (task->spins)
        return 1;
    if (host.threads == 1)
        return left;
    uint64_t share = part.count / part.seats;
    uint64_t growing = max_u64(taken / part.seats, share / 32);
    uint64_t shrinking = max_u64(left / (3 * part.seats), share / 128);
    uint64_t length = max_u64(min_u64(growing, shrinking), 1);
    if (length >= task->row_length)
        length -= (part.start + taken + length) % task->row_length;
    return min_u64(length, left);
}

static uint64_t claim_from(Task *task, unsigned index, unsigned part_count, uint64_t *first)
{
    uint64_t size = task->item_count / part_count, length;
    if (size >= task->row_length)
        size -= size % task->row_length;
    Part part = {index * size, index + 1 < part_count ? size : task->item_count - index * size,
                 host.threads / part_count};
    uint64_t taken = atomic_load_explicit(&task->taken_items[index], memory_order_relaxed);
    do {
        if (taken == part.count)
            return 0;
        length = run_length(task, part, taken);
    } while (!atomic_compare_exchange_weak_explicit(&task->taken_items[index], &taken,
                                                    taken + length, memory_order_relaxed,
                                                    memory_order_relaxed));
    *first = part.start + taken;
    return length;
}

// A core prefers the same part of every task, whose data its caches may still hold from the last.
// Items that wait for each other are one part, so that they start in order.
uint64_t task_claim(Task *task, uint64_t *first)
{
    bool is_whole = task->spins || task->item_count < (uint64_t)MIN_SHARE_FOR_PARTS * host.threads;
    unsigned part_count = is_whole ? 1 : min_u64(host.threads, TASK_MAX_PARTS);
    unsigned home =
        is_whole ? 0 : (unsigned)sched_getcpu() % host.threads * part_count / host.threads;
    uint64_t length = 0;
    for (unsigned i = 0; i < part_count && !length; i++)
        length = claim_from(task, (home + i) % part_count, part_count, first);
    return length;
}
