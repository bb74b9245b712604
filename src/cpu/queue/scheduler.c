// The worker pool. Its rule is that no more threads are busy than there are cores.
//
// A host thread that waits for a task takes a seat and runs it, so a loop of launching and waiting
// never sleeps or wakes anything. To that end one core is left to the host: its worker sleeps until
// the host goes to sleep itself, or until work has been on offer for a whole tick.
//
// One lock guards everything here. A thread takes it when it joins a task and when it leaves.
#include "cpu/queue/scheduler.h"

#include "cpu/kernel/block.h"
#include "cpu/machine/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// In nanoseconds.
enum {
    SPIN_TIME = 200 * 1000, // a few times what it costs to sleep and be woken
    POLITE_SPIN_TIME = 20 * 1000,
    TICK = 1000 * 1000,
    STALL_TIME = 20 * 1000 * 1000,
    SIDE_THREAD_IDLE_TIME = 1000 * 1000 * 1000,
};

// A host thread asleep until a task finishes.
typedef struct Sleeper {
    pthread_cond_t woken;
    struct Sleeper *next;
} Sleeper;

// A worker asleep until it is wanted.
typedef struct Dozer {
    pthread_t thread;
    pthread_cond_t woken;
    bool is_roused;
    LIST_ENTRY(Dozer) link;
} Dozer;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps spinners off the lock's line
static struct {
    _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock;
    struct TaskList offered; // compute tasks that can use another seat, in the order to run them
    unsigned demand;         // for seats, by those tasks
    unsigned seated_count, spinning_seat_count;
    uint64_t submitted_count, finished_count;
    LIST_HEAD(, Seat) taken_seats;

    // A worker is idle while it is awake and has no seat.
    unsigned awake_workers, idle_workers, sleeping_workers, wake_ups;
    unsigned awake_hosts, spinning_hosts, sleeping_hosts; // of those in task_wait
    bool wants_watcher, has_watcher, has_rescuer;
    Seat *seats;
    LIST_HEAD(, Dozer) dozers; // the latest first

    struct TaskList blocking; // tasks that wait for a side thread
    unsigned blocking_count, idle_side_threads;
    pthread_cond_t side_thread_wanted;

    _Alignas(CACHE_LINE_BYTES) atomic_uint offer_count; // what spinning threads watch
} pool = {
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .offered = TAILQ_HEAD_INITIALIZER(pool.offered),
    .blocking = TAILQ_HEAD_INITIALIZER(pool.blocking),
    .side_thread_wanted = PTHREAD_COND_INITIALIZER,
};

static void *worker_main(void *unused);
static void *side_thread_main(void *unused);
static void rescue_if_stalled(void);

// Returns whether the time ran out.
static bool wait_at_most(pthread_cond_t *condition, uint64_t nanoseconds)
{
    uint64_t end = host_nanoseconds() + nanoseconds;
    struct timespec deadline = {end / 1000000000, end % 1000000000};
    return pthread_cond_clockwait(condition, &pool.lock, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT;
}

// Spins without the lock until there is a new offer or `awaited` finishes. False if the deadline
// came first.
static bool spin_until(uint64_t deadline, const Task *awaited)
{
    unsigned seen = atomic_load_explicit(&pool.offer_count, memory_order_relaxed);
    pthread_mutex_unlock(&pool.lock);
    bool has_news = false;
    for (unsigned i = 1; !has_news; i++) {
        thread_pause();
        has_news = atomic_load_explicit(&pool.offer_count, memory_order_relaxed) != seen ||
                   (awaited && task_is_finished(awaited));
        if (i % 64)
            continue;
        uint64_t now = host_nanoseconds();
        if (now >= deadline)
            break;
        // On a crowded machine, the thread that would bring work may be waiting for this core.
        if (!awaited && deadline - now < SPIN_TIME - POLITE_SPIN_TIME)
            sched_yield();
    }
    pthread_mutex_lock(&pool.lock);
    return has_news;
}

// Offers and wake-ups

static unsigned seats_wanted(const Task *task)
{
    return min_u64(task->item_count, host.threads) - task->seat_count;
}

static void offer(Task *task)
{
    Task *before = TAILQ_LAST(&pool.offered, TaskList);
    while (before && before->priority > task->priority)
        before = TAILQ_PREV(before, TaskList, link);
    if (before)
        TAILQ_INSERT_AFTER(&pool.offered, before, task, link);
    else
        TAILQ_INSERT_HEAD(&pool.offered, task, link);
    task->is_offered = true;
    pool.demand += seats_wanted(task);
}

static void withdraw(Task *task)
{
    TAILQ_REMOVE(&pool.offered, task, link);
    task->is_offered = false;
    pool.demand -= seats_wanted(task);
}

static unsigned free_seat_count(void)
{
    return host.threads - pool.seated_count;
}

// How many cores the host's threads leave to the workers.
static unsigned cores_for_workers(void)
{
    unsigned hosts = pool.awake_hosts ? pool.awake_hosts : !pool.sleeping_hosts;
    return host.cores - min_u64(hosts, host.cores);
}

// In a virtual machine an idle core looks busy to Linux, which then wakes a thread on the waker's
// core, where one of the two waits for a millisecond or more.
static void wake(Dozer *dozer)
{
    LIST_REMOVE(dozer, link);
    dozer->is_roused = true;
    if (pool.awake_workers + 1 < host.cores)
        thread_keep_off_this_core(dozer->thread);
    pthread_cond_signal(&dozer->woken);
}

static unsigned started_workers(void)
{
    return pool.awake_workers + pool.sleeping_workers - pool.wake_ups;
}

static bool start_worker(void)
{
    if (started_workers() == host.threads || !thread_start(worker_main, "heddle-worker"))
        return false;
    pool.sleeping_workers++;
    return true;
}

// Wakes a sleeping worker that is not yet being woken, or starts one.
static bool rouse_worker(void)
{
    if (pool.sleeping_workers > pool.wake_ups) {
        if (!LIST_EMPTY(&pool.dozers))
            wake(LIST_FIRST(&pool.dozers));
        return true;
    }
    return start_worker();
}

// Finds threads for what is on offer. It wakes only a few, and each that joins a task wakes more.
static void advertise(void)
{
    if (!pool.demand)
        return;
    if (!free_seat_count()) {
        rescue_if_stalled();
        return;
    }
    atomic_fetch_add_explicit(&pool.offer_count, 1, memory_order_relaxed);
    unsigned wanted = min_u64(pool.demand, free_seat_count());
    unsigned limit = host.threads > host.cores ? host.threads : max_u64(cores_for_workers(), 1);
    for (unsigned woken = 0; woken < 3 && pool.idle_workers < wanted; woken++) {
        if (pool.awake_workers >= limit) {
            if (!pool.wants_watcher && !pool.has_watcher)
                rouse_worker();
            pool.wants_watcher = true;
            return;
        }
        if (!rouse_worker())
            return;
        pool.wake_ups++;
        pool.awake_workers++;
        pool.idle_workers++;
    }
}

// Starting and finishing tasks

static bool give_to_side_thread(Task *task)
{
    if (pool.idle_side_threads > pool.blocking_count)
        pthread_cond_signal(&pool.side_thread_wanted);
    else if (thread_start(side_thread_main, "heddle-callback"))
        pool.idle_side_threads++;
    else
        return false;
    TAILQ_INSERT_TAIL(&pool.blocking, task, link);
    pool.blocking_count++;
    return true;
}

// Starts a task that follows nothing unfinished. A marker is added to `finished` instead.
static void start(Task *task, struct TaskList *finished)
{
    if (task->kind == TASK_MARKER) {
        task->finish_time = host_nanoseconds();
        TAILQ_INSERT_TAIL(finished, task, link);
    } else if (task->kind == TASK_COMPUTE || !give_to_side_thread(task)) {
        offer(task);
    }
}

static void finish_all(struct TaskList *finished)
{
    for (Task *task; (task = TAILQ_FIRST(finished));) {
        TAILQ_REMOVE(finished, task, link);
        pool.finished_count++;
        sanitizer_release(&task->is_finished);
        atomic_store_explicit(&task->is_finished, true, memory_order_release);
        for (TaskEdge *edge = task->followers; edge; edge = edge->next)
            if (--edge->later->unfinished_count == 0)
                start(edge->later, finished);
        for (Sleeper *sleeper = task->sleepers; sleeper; sleeper = sleeper->next) {
            pool.sleeping_hosts--;
            pool.awake_hosts++;
            pthread_cond_signal(&sleeper->woken);
        }
        task_release(task);
    }
}

static void finish(Task *task)
{
    struct TaskList finished = TAILQ_HEAD_INITIALIZER(finished);
    TAILQ_INSERT_TAIL(&finished, task, link);
    finish_all(&finished);
}

void task_submit(Task *task)
{
    task_retain(task);
    pthread_mutex_lock(&pool.lock);
    task->serial = pool.submitted_count++;
    for (TaskEdge *edge = task->edges; edge < task->edges + task->edge_count; edge++) {
        if (!task_is_finished(edge->earlier)) {
            edge->next = edge->earlier->followers;
            edge->earlier->followers = edge;
            task->unfinished_count++;
        }
        task_release(edge->earlier);
    }
    task->edge_count = 0;
    if (task->unfinished_count == 0) {
        struct TaskList finished = TAILQ_HEAD_INITIALIZER(finished);
        start(task, &finished);
        finish_all(&finished);
        advertise();
    }
    pthread_mutex_unlock(&pool.lock);
}

// Seats

// Takes part in an offered task, without the lock, until its items have all been claimed. The
// caller must join another task or advertise.
static void join(Task *task, Seat *seat)
{
    task->seat_count++;
    pool.demand--;
    if (!seats_wanted(task))
        withdraw(task);
    seat->task = task;
    LIST_INSERT_HEAD(&pool.taken_seats, seat, link);
    advertise();

    pthread_mutex_unlock(&pool.lock);
    task->function(task, seat);
    pthread_mutex_lock(&pool.lock);

    LIST_REMOVE(seat, link);
    seat->task = NULL;
    if (task->is_offered)
        withdraw(task);
    if (--task->seat_count == 0)
        finish(task);
}

static void join_on_free_seat(Task *task)
{
    static _Thread_local unsigned usual; // the seat whose memory is in this thread's caches
    while (pool.seats[usual].task)
        usual = (usual + 1) % host.threads;
    bool spins = task->spins;
    pool.seated_count++;
    pool.spinning_seat_count += spins;
    join(task, &pool.seats[usual]);
    pool.spinning_seat_count -= spins;
    pool.seated_count--;
}

void tasks_stop(const struct CUctx_st *context)
{
    pthread_mutex_lock(&pool.lock);
    Seat *seat;
    LIST_FOREACH (seat, &pool.taken_seats, link)
        if (seat->task->context == context && seat->task->stopped)
            *seat->task->stopped = true;
    pthread_mutex_unlock(&pool.lock);
}

// Workers

static bool has_work_for_worker(void)
{
    return pool.demand && free_seat_count();
}

static void doze(bool for_a_tick)
{
    Dozer dozer = {pthread_self(), PTHREAD_COND_INITIALIZER, .is_roused = false};
    LIST_INSERT_HEAD(&pool.dozers, &dozer, link);
    if (for_a_tick)
        wait_at_most(&dozer.woken, TICK);
    else
        pthread_cond_wait(&dozer.woken, &pool.lock);
    if (dozer.is_roused)
        thread_allow_any_core(dozer.thread);
    else
        LIST_REMOVE(&dozer, link);
    pthread_cond_destroy(&dozer.woken);
}

// The caller counts as sleeping, and on return as awake and idle.
static void sleep_until_wanted(void)
{
    while (!pool.wake_ups) {
        if (!pool.wants_watcher || pool.has_watcher) {
            doze(false);
            continue;
        }
        pool.wants_watcher = false;
        pool.has_watcher = true;
        doze(true);
        pool.has_watcher = false;
        if (!pool.wake_ups && has_work_for_worker()) {
            pool.wake_ups++;
            pool.awake_workers++;
            pool.idle_workers++;
        }
    }
    pool.wake_ups--;
    pool.sleeping_workers--;
}

// While another seat is busy and the host is not waiting, more work is likely to be queued.
static bool worker_may_spin(void)
{
    bool expects_more = pool.seated_count && !pool.awake_hosts;
    return pool.awake_workers <= (expects_more ? host.cores : cores_for_workers());
}

static void *worker_main(void *unused)
{
    char signal_stack[64 << 10];
    thread_use_signal_stack(signal_stack, sizeof signal_stack);
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        sleep_until_wanted();
        for (bool is_patient = true; is_patient || has_work_for_worker();) {
            if (has_work_for_worker()) {
                pool.idle_workers--;
                join_on_free_seat(TAILQ_FIRST(&pool.offered));
                pool.idle_workers++;
                is_patient = true;
            } else {
                is_patient = worker_may_spin() && spin_until(host_nanoseconds() + SPIN_TIME, NULL);
            }
        }
        pool.awake_workers--;
        pool.idle_workers--;
        pool.sleeping_workers++;
    }
    return unused;
}

bool scheduler_init(void)
{
    threads_init();
    if (!(pool.seats = aligned_alloc(CACHE_LINE_BYTES, host.threads * sizeof(Seat))))
        return false;
    for (unsigned i = 0; i < host.threads; i++)
        pool.seats[i] = (Seat){.index = i};
    pthread_mutex_lock(&pool.lock);
    bool is_started = rouse_worker();
    pthread_mutex_unlock(&pool.lock);
    return is_started;
}

bool scheduler_start_workers(void)
{
    pthread_mutex_lock(&pool.lock);
    while (start_worker())
        continue;
    bool are_started = started_workers() == host.threads;
    pthread_mutex_unlock(&pool.lock);
    return are_started;
}

// Waiting host threads

// Only what `awaited` surely waits for: anything else might run for long, or wait for the host.
static Task *find_help_for(const Task *awaited)
{
    Task *task;
    TAILQ_FOREACH (task, &pool.offered, link)
        if (task->serial <= awaited->serial && task->context == awaited->context &&
            (!awaited->queue || task->queue == awaited->queue) && task->kind == TASK_COMPUTE)
            break;
    return task;
}

static void sleep_until_finished(Task *task)
{
    Sleeper sleeper = {PTHREAD_COND_INITIALIZER, task->sleepers};
    task->sleepers = &sleeper;
    pool.awake_hosts--;
    pool.sleeping_hosts++;
    advertise();
    while (!task_is_finished(task))
        pthread_cond_wait(&sleeper.woken, &pool.lock);
    pthread_cond_destroy(&sleeper.woken);
}

void task_wait(Task *task)
{
    if (task_is_finished(task))
        return;
    bool can_help = thread_can_run_kernels(), has_helped = false;
    uint64_t deadline = 0;
    pthread_mutex_lock(&pool.lock);
    pool.awake_hosts++;
    while (!task_is_finished(task)) {
        Task *help = can_help && free_seat_count() ? find_help_for(task) : NULL;
        if (help) {
            join_on_free_seat(help);
            has_helped = true;
            deadline = 0;
            continue;
        }
        if (has_helped)
            advertise();
        if (!deadline)
            deadline = host_nanoseconds() + SPIN_TIME;
        // What is on offer but not for us needs our core, unless a worker is about to take it.
        bool is_patient = !has_work_for_worker() || pool.idle_workers;
        is_patient &= pool.seated_count + pool.idle_workers + pool.spinning_hosts < host.cores;
        has_helped = false;
        if (is_patient) {
            pool.spinning_hosts++;
            is_patient = spin_until(deadline, task) && host_nanoseconds() < deadline;
            pool.spinning_hosts--;
        }
        if (!is_patient && !task_is_finished(task))
            sleep_until_finished(task);
    }
    pool.awake_hosts--;
    advertise();
    pthread_mutex_unlock(&pool.lock);
}

// Side threads

static void *side_thread_main(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (bool is_patient = true; is_patient || pool.blocking_count;) {
        Task *task = TAILQ_FIRST(&pool.blocking);
        if (!task) {
            is_patient = !wait_at_most(&pool.side_thread_wanted, SIDE_THREAD_IDLE_TIME);
            continue;
        }
        TAILQ_REMOVE(&pool.blocking, task, link);
        pool.blocking_count--;
        pool.idle_side_threads--;
        pthread_mutex_unlock(&pool.lock);
        task->function(task, NULL);
        pthread_mutex_lock(&pool.lock);
        pool.idle_side_threads++;
        finish(task);
        advertise();
    }
    pool.idle_side_threads--;
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

// A GPU runs small kernels and copies side by side, and some kernels wait for one another. If such
// kernels hold every seat, this is a task that they may be waiting for.
static Task *find_starved(void)
{
    Task *task = NULL;
    if (pool.spinning_seat_count == host.threads)
        TAILQ_FOREACH (task, &pool.offered, link)
            if (task->seat_count == 0 || task->needs_all_seats)
                break;
    return task;
}

// Lends an extra seat to a starved task, once nothing has finished for a while.
static void rescue(Task *rescuer, Seat *no_seat)
{
    (void)rescuer, (void)no_seat;
    Seat seat = {0};
    pthread_mutex_lock(&pool.lock);
    for (uint64_t seen = UINT64_MAX; find_starved() && seen != pool.finished_count;) {
        seen = pool.finished_count;
        pthread_mutex_unlock(&pool.lock);
        nanosleep(&(struct timespec){.tv_nsec = STALL_TIME}, NULL);
        pthread_mutex_lock(&pool.lock);
    }
    pool.has_rescuer = false;
    Task *task = find_starved();
    if (task)
        join(task, &seat);
    pthread_mutex_unlock(&pool.lock);
    if (seat.runner)
        block_runner_destroy(seat.runner);
}

static void rescue_if_stalled(void)
{
    if (pool.has_rescuer || !find_starved())
        return;
    Task *rescuer = task_new(TASK_BLOCKING, rescue, sizeof(Task));
    pool.has_rescuer = rescuer && give_to_side_thread(rescuer);
    if (!pool.has_rescuer)
        task_release(rescuer);
}
