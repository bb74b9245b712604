// The calls on a plan for one device, other than those that describe its transform.
#include "fft/plan.h"

cufftResult cufftCreate(cufftHandle *plan)
{
    return plan ? plan_create(plan) : CUFFT_INVALID_VALUE;
}

cufftResult cufftDestroy(cufftHandle plan)
{
    return plan == CUFFT_PLAN_NULL ? CUFFT_SUCCESS : plan_destroy(plan);
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    Plan *plan;
    TRY(plan_find(handle, &plan));
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

// The work area

cufftResult cufftGetSize(cufftHandle handle, size_t *workSize)
{
    Plan *plan;
    TRY(plan_find_made(handle, &plan));
    if (!workSize)
        return CUFFT_INVALID_VALUE;
    for (unsigned i = 0; i < plan->member_count; i++)
        workSize[i] = plan->members[i].work_bytes;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int autoAllocate)
{
    Plan *plan;
    TRY(plan_find(handle, &plan));
    plan->leaves_work_to_program = !autoAllocate;
    return CUFFT_SUCCESS;
}

static bool is_aligned(const Plan *plan, const void *pointer)
{
    return (uintptr_t)pointer % complex_bytes(plan->problem.is_double) == 0;
}

cufftResult cufftXtSetWorkArea(cufftHandle handle, void **workArea)
{
    Plan *plan;
    TRY(plan_find(handle, &plan));
    for (unsigned i = 0; i < plan->member_count; i++)
        if (!workArea || !is_aligned(plan, workArea[i]))
            return CUFFT_INVALID_VALUE;
    for (unsigned i = 0; i < plan->member_count; i++)
        member_set_work(&plan->members[i], workArea[i]);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *workArea)
{
    Plan *plan;
    TRY(plan_find(handle, &plan));
    return plan->is_spread ? CUFFT_INVALID_PLAN : cufftXtSetWorkArea(handle, &workArea);
}

// A plan that may not keep the work area it needs borrows one for each run.
cufftResult cufftXtSetWorkAreaPolicy(cufftHandle handle, cufftXtWorkAreaPolicy policy,
                                     size_t *workSize)
{
    Plan *plan;
    TRY(plan_find_made(handle, &plan));
    if (policy > CUFFT_WORKAREA_PERFORMANCE || (policy == CUFFT_WORKAREA_USER && !workSize))
        return CUFFT_INVALID_VALUE;
    if (plan->is_spread)
        return refuse_feature("a policy for the work areas of several devices");
    Member *member = &plan->members[0];
    size_t limit = policy == CUFFT_WORKAREA_USER ? *workSize : 0;
    if (policy != CUFFT_WORKAREA_PERFORMANCE && member->work_bytes > limit) {
        member_set_work(member, NULL);
        member->work_bytes = 0;
    }
    if (policy == CUFFT_WORKAREA_MINIMAL && workSize)
        *workSize = 0;
    return CUFFT_SUCCESS;
}

// Running

cufftResult cufftXtExec(cufftHandle handle, void *input, void *output, int direction)
{
    Plan *plan;
    bool is_inverse;
    TRY(plan_find_made(handle, &plan));
    if (plan->is_spread)
        return CUFFT_INVALID_PLAN;
    if (!input || !output || !is_aligned(plan, input) || !is_aligned(plan, output))
        return CUFFT_INVALID_VALUE;
    TRY(plan_direction(plan, direction, &is_inverse));
    const Member *member = &plan->members[0];
    if (member->work_bytes > 0 && !member->work)
        return CUFFT_NO_WORKSPACE;
    TRY(member_enter(member));
    cufftResult result =
        transform_run(member->transform, (Queue){member->queue.device, plan->stream}, input, output,
                      member->work_bytes ? member->work : NULL, is_inverse);
    context_pop();
    return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses): types
#define COMPLEX_EXEC(Type, Element, is_double)                                                   \
    cufftResult cufftExec##Type(cufftHandle plan, Element *idata, Element *odata, int direction) \
    {                                                                                            \
        TRY(plan_check_type(plan, COMPLEX_TO_COMPLEX, is_double));                               \
        return cufftXtExec(plan, idata, odata, direction);                                       \
    }                                                                                            \
    cufftResult cufftXtExecDescriptor##Type(cufftHandle plan, cudaLibXtDesc *input,              \
                                            cudaLibXtDesc *output, int direction)                \
    {                                                                                            \
        TRY(plan_check_type(plan, COMPLEX_TO_COMPLEX, is_double));                               \
        return cufftXtExecDescriptor(plan, input, output, direction);                            \
    }

#define REAL_EXEC(Type, Input, Output, kind, is_double)                             \
    cufftResult cufftExec##Type(cufftHandle plan, Input *idata, Output *odata)      \
    {                                                                               \
        TRY(plan_check_type(plan, kind, is_double));                                \
        return cufftXtExec(plan, idata, odata, 0);                                  \
    }                                                                               \
    cufftResult cufftXtExecDescriptor##Type(cufftHandle plan, cudaLibXtDesc *input, \
                                            cudaLibXtDesc *output)                  \
    {                                                                               \
        TRY(plan_check_type(plan, kind, is_double));                                \
        return cufftXtExecDescriptor(plan, input, output, 0);                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

COMPLEX_EXEC(C2C, cufftComplex, false)
COMPLEX_EXEC(Z2Z, cufftDoubleComplex, true)
REAL_EXEC(R2C, cufftReal, cufftComplex, REAL_TO_COMPLEX, false)
REAL_EXEC(D2Z, cufftDoubleReal, cufftDoubleComplex, REAL_TO_COMPLEX, true)
REAL_EXEC(C2R, cufftComplex, cufftReal, COMPLEX_TO_REAL, false)
REAL_EXEC(Z2D, cufftDoubleComplex, cufftDoubleReal, COMPLEX_TO_REAL, true)

// Versions and properties

cufftResult cufftGetVersion(int *version)
{
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    if (!value)
        return CUFFT_INVALID_VALUE;
    return version_part(type, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH, value)
               ? CUFFT_SUCCESS
               : CUFFT_INVALID_TYPE;
}

static cufftResult find_property(cufftHandle handle, cufftProperty property, long long **place)
{
    Plan *plan;
    TRY(plan_find(handle, &plan));
    if (property < 1 || property > COUNT_OF(plan->properties))
        return CUFFT_INVALID_VALUE;
    *place = &plan->properties[property - 1];
    return CUFFT_SUCCESS;
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value)
{
    long long *place;
    TRY(find_property(plan, property, &place));
    *place = value;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long *value)
{
    long long *place;
    TRY(find_property(plan, property, &place));
    if (!value)
        return CUFFT_INVALID_VALUE;
    *value = *place;
    return CUFFT_SUCCESS;
}

cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property)
{
    return cufftSetPlanPropertyInt64(plan, property, 0);
}

// Callbacks. The address of a device function means nothing outside its own module, and an LTO
// callback comes in a form that only NVIDIA's compiler reads.

static cufftResult refuse_callback(cufftHandle handle, const char *call)
{
    TRY(plan_find(handle, &(Plan *){0}));
    refuse_feature(call);
    return CUFFT_NOT_IMPLEMENTED; // as NVIDIA's shared library answers
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

cufftResult cufftXtSetCallback(cufftHandle plan, void **routines, cufftXtCallbackType type,
                               void **callerInfo)
{
    return refuse_callback(plan, __func__);
}

cufftResult cufftXtSetJITCallback(cufftHandle plan, const char *name, const void *fatbin,
                                  size_t fatbinSize, cufftXtCallbackType type, void **callerInfo)
{
    return refuse_callback(plan, __func__);
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type,
                                         size_t sharedSize)
{
    return refuse_callback(plan, __func__);
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type)
{
    return refuse_callback(plan, __func__);
}

// NOLINTEND(misc-unused-parameters)
