#include "fft/plan.h"

#include "fft/spread.h"

#include <limits.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

// Handles

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *plans; // a search tree, by handle
static cufftHandle last_handle;

// A plan begins with its handle.
static int compare_handles(const void *a, const void *b)
{
    return *(const cufftHandle *)a - *(const cufftHandle *)b;
}

cufftResult plan_create(cufftHandle *handle)
{
    Plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    plan->member_count = 1;
    Plan **entry;
    pthread_mutex_lock(&lock);
    // A handle comes round again as late as it can, so that a stale one is noticed.
    do {
        plan->handle = last_handle = last_handle % INT_MAX + 1;
        entry = tsearch(plan, &plans, compare_handles);
    } while (entry && *entry != plan);
    pthread_mutex_unlock(&lock);
    if (!entry) {
        free(plan);
        return CUFFT_ALLOC_FAILED;
    }
    *handle = plan->handle;
    return CUFFT_SUCCESS;
}

static cufftResult look_up(cufftHandle handle, bool removes, Plan **plan)
{
    pthread_mutex_lock(&lock);
    Plan **entry = handle > 0 ? tfind(&handle, &plans, compare_handles) : NULL;
    *plan = entry ? *entry : NULL;
    if (entry && removes)
        tdelete(&handle, &plans, compare_handles);
    pthread_mutex_unlock(&lock);
    return *plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult plan_find(cufftHandle handle, Plan **plan)
{
    return look_up(handle, false, plan);
}

cufftResult plan_find_made(cufftHandle handle, Plan **plan)
{
    TRY(plan_find(handle, plan));
    return (*plan)->is_made ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

// Members

cufftResult member_enter(const Member *member)
{
    return status_of(owner_push(member->owner), CUFFT_INVALID_PLAN);
}

void member_set_work(Member *member, void *work)
{
    if (member->owns_work && member_enter(member) == CUFFT_SUCCESS) {
        BESIDE_CAPTURE;
        driver.cuMemFree((CUdeviceptr)member->work);
        context_pop();
    }
    member->work = work;
    member->owns_work = false;
}

static void member_clear(Member *member)
{
    member_set_work(member, NULL);
    if (member_enter(member) == CUFFT_SUCCESS) {
        transform_unload(member->transform);
        if (member->queue.stream)
            driver.cuStreamDestroy(member->queue.stream);
        context_pop();
    }
    transform_free(member->transform);
    *member = (Member){.queue.device = member->queue.device};
}

cufftResult plan_destroy(cufftHandle handle)
{
    Plan *plan;
    TRY(look_up(handle, true, &plan));
    for (unsigned i = 0; i < plan->member_count; i++)
        member_clear(&plan->members[i]);
    free(plan);
    return CUFFT_SUCCESS;
}

// Planning

static cufftResult device_of(const Plan *plan, unsigned member, const Device **device)
{
    Queue queue = plan->members[member].queue;
    if (!plan->is_spread)
        TRY(status_of(queue_enter(&queue), CUFFT_SETUP_FAILED));
    *device = queue.device;
    return CUFFT_SUCCESS;
}

static Share share_of(const Plan *plan, const Problem *problem, unsigned member)
{
    return plan->is_spread ? spread_share(problem, plan->member_count, member)
                           : (Share){*problem, 0};
}

static cufftResult measure(const Plan *plan, const Request *request, Problem *problem,
                           size_t *work_bytes)
{
    TRY(problem_from_request(problem, request));
    if (plan->is_spread)
        TRY(spread_check(problem, plan->member_count));
    for (unsigned i = 0; i < plan->member_count; i++) {
        const Device *device;
        Share share = share_of(plan, problem, i);
        TRY(device_of(plan, i, &device));
        work_bytes[i] = 0;
        if (share.problem.lengths[BATCH] > 0)
            TRY(transform_measure(&share.problem, device, &work_bytes[i]));
        work_bytes[i] += share.gathered_bytes;
    }
    return CUFFT_SUCCESS;
}

cufftResult plan_measure(const Plan *plan, const Request *request, size_t *work_bytes)
{
    size_t sizes[MAX_CUDA_DESCRIPTOR_GPUS];
    if (!work_bytes)
        return CUFFT_INVALID_VALUE;
    TRY(measure(plan, request, &(Problem){0}, sizes));
    for (unsigned i = 0; i < plan->member_count; i++)
        work_bytes[i] = sizes[i];
    return CUFFT_SUCCESS;
}

// In the current context.
static cufftResult equip_member(const Plan *plan, Member *member, const Problem *share)
{
    BESIDE_CAPTURE;
    TRY(status_of(owner_note(&member->owner), CUFFT_SETUP_FAILED));
    if (plan->is_spread)
        TRY(status_of(driver.cuStreamCreate(&member->queue.stream, 0), CUFFT_SETUP_FAILED));
    if (member->work_bytes > 0 && !plan->leaves_work_to_program) {
        CUdeviceptr work;
        TRY(status_of(driver.cuMemAlloc(&work, member->work_bytes), CUFFT_INTERNAL_ERROR));
        member->work = (void *)work;
        member->owns_work = true;
    }
    if (share->lengths[BATCH] == 0)
        return CUFFT_SUCCESS;
    return transform_create(&member->transform, share, member->queue.device);
}

static cufftResult make_member(Plan *plan, unsigned i)
{
    Member *member = &plan->members[i];
    Share share = share_of(plan, &plan->problem, i);
    TRY(device_of(plan, i, &member->queue.device));
    if (!plan->is_spread)
        return equip_member(plan, member, &share.problem);
    TRY(status_of(device_push(member->queue.device), CUFFT_SETUP_FAILED));
    cufftResult result = equip_member(plan, member, &share.problem);
    context_pop();
    return result;
}

cufftResult plan_make(Plan *plan, const Request *request, size_t *work_bytes)
{
    size_t sizes[MAX_CUDA_DESCRIPTOR_GPUS];
    if (plan->is_made)
        return CUFFT_INVALID_PLAN;
    TRY(measure(plan, request, &plan->problem, sizes));
    cufftResult result = CUFFT_SUCCESS;
    for (unsigned i = 0; i < plan->member_count && !result; i++) {
        plan->members[i].work_bytes = sizes[i];
        result = make_member(plan, i);
    }
    for (unsigned i = 0; i < plan->member_count; i++)
        if (result)
            member_clear(&plan->members[i]);
        else if (work_bytes)
            work_bytes[i] = sizes[i];
    plan->is_made = !result;
    return result;
}

// Checks that several calls make

cufftResult plan_direction(const Plan *plan, int direction, bool *is_inverse)
{
    bool has_choice = plan->problem.kind == COMPLEX_TO_COMPLEX;
    if (has_choice && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
        return CUFFT_INVALID_VALUE;
    *is_inverse = has_choice ? direction == CUFFT_INVERSE : plan->problem.kind == COMPLEX_TO_REAL;
    return CUFFT_SUCCESS;
}

cufftResult plan_check_type(cufftHandle handle, Kind kind, bool is_double)
{
    Plan *plan;
    TRY(plan_find_made(handle, &plan));
    bool matches = plan->problem.kind == kind && plan->problem.is_double == is_double;
    return matches ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}
