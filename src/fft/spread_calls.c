// The calls on a plan for several devices.
#include "fft/spread.h"

#include <stdlib.h>

// Order

static CUresult follow(CUstream later, CUstream earlier)
{
    CUcontext context;
    CUevent event;
    TRY(driver.cuStreamGetCtx(earlier, &context));
    TRY(driver.cuCtxPushCurrent(context));
    CUresult result = driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS) {
        if (!(result = driver.cuEventRecord(event, earlier)))
            result = driver.cuStreamWaitEvent(later, event, 0);
        driver.cuEventDestroy(event);
    }
    context_pop();
    return result;
}

// Makes the streams of the members and of the plan wait for each other. A member's stream also
// keeps step with its device's default stream.
static cufftResult meet(const Plan *plan)
{
    const Member *lead = plan->members, *end = lead + plan->member_count;
    CUstream caller = plan->stream ? plan->stream : lead->queue.stream;
    CUresult result = CUDA_SUCCESS;
    // Outwards first, so that all have joined a capture before one waits for another.
    for (const Member *member = lead; member < end && !result; member++)
        result = follow(member->queue.stream, caller);
    for (const Member *member = lead; member < end && !result; member++)
        result = follow(caller, member->queue.stream);
    for (const Member *member = lead; member < end && !result; member++)
        result = follow(member->queue.stream, caller);
    return status_of(result, CUFFT_EXEC_FAILED);
}

// The calls

static cufftResult find_spread(cufftHandle handle, Plan **plan)
{
    TRY(plan_find_made(handle, plan));
    for (unsigned i = 0; i < (*plan)->member_count; i++) {
        TRY(member_enter(&(*plan)->members[i]));
        context_pop();
    }
    return (*plan)->is_spread ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftXtSetGPUs(cufftHandle handle, int nGPUs, int *whichGPUs)
{
    Plan *plan;
    const Device *devices[MAX_CUDA_DESCRIPTOR_GPUS];
    TRY(plan_find(handle, &plan));
    if (plan->is_made)
        return CUFFT_INVALID_PLAN;
    if (nGPUs < 2 || nGPUs > MAX_CUDA_DESCRIPTOR_GPUS || !whichGPUs)
        return CUFFT_INVALID_VALUE;
    for (int i = 0; i < nGPUs; i++)
        TRY(status_of(device_get(whichGPUs[i], &devices[i]), CUFFT_INVALID_DEVICE));
    for (int i = 0; i < nGPUs; i++)
        plan->members[i] = (Member){.queue.device = devices[i]};
    plan->member_count = nGPUs;
    plan->is_spread = true;
    return CUFFT_SUCCESS;
}

// The format in which a transform leaves its result.
static cufftXtSubFormat format_after(const Plan *plan, cufftXtSubFormat input,
                                     cufftXtSubFormat output)
{
    if (is_batch(&plan->problem))
        return output;
    return input != CUFFT_XT_FORMAT_INPLACE_SHUFFLED ? CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                                                     : CUFFT_XT_FORMAT_INPLACE;
}

typedef struct Descriptor {
    cudaLibXtDesc outer;
    cudaXtDesc inner;
} Descriptor;

// There is room for either order.
static cufftResult allocate_part(const Plan *plan, cufftXtSubFormat format, unsigned device,
                                 cudaXtDesc *memory)
{
    size_t size =
        max_u64(rectangle_bytes(part_of(plan, format, device)),
                rectangle_bytes(part_of(plan, format_after(plan, format, format), device)));
    CUdeviceptr address = 0;
    TRY(member_enter(&plan->members[device]));
    CUresult result = size ? driver.cuMemAlloc(&address, size) : CUDA_SUCCESS;
    context_pop();
    memory->GPUs[device] = plan->members[device].queue.device->ordinal;
    memory->data[device] = (void *)address;
    memory->size[device] = size;
    return status_of(result, CUFFT_INTERNAL_ERROR);
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc **descriptor, cufftXtSubFormat format)
{
    Plan *plan;
    TRY(find_spread(handle, &plan));
    TRY(descriptor ? check_format(plan, format) : CUFFT_INVALID_VALUE);
    Descriptor *made = malloc(sizeof *made);
    if (!made)
        return CUFFT_ALLOC_FAILED;
    int version = CUDA_XT_DESCRIPTOR_VERSION + CUDART_VERSION;
    *made = (Descriptor){{version, &made->inner, LIB_FORMAT_CUFFT, format, NULL},
                         {version, .nGPUs = plan->member_count}};
    cufftResult result = CUFFT_SUCCESS;
    for (unsigned i = 0; i < plan->member_count && !result; i++)
        result = allocate_part(plan, format, i, &made->inner);
    if (result)
        cufftXtFree(&made->outer);
    else
        *descriptor = &made->outer;
    return result;
}

cufftResult cufftXtFree(cudaLibXtDesc *descriptor)
{
    if (!descriptor)
        return CUFFT_SUCCESS;
    const cudaXtDesc *memory = descriptor->descriptor;
    for (int i = 0; i < memory->nGPUs; i++) {
        const Device *device;
        if (memory->data[i] && !device_get(memory->GPUs[i], &device) && !device_push(device)) {
            driver.cuMemFree((CUdeviceptr)memory->data[i]);
            context_pop();
        }
    }
    free(descriptor);
    return CUFFT_SUCCESS;
}

cufftResult cufftXtMemcpy(cufftHandle handle, void *dstPointer, void *srcPointer,
                          cufftXtCopyType type)
{
    Plan *plan;
    TRY(find_spread(handle, &plan));
    if (!dstPointer || !srcPointer || type >= CUFFT_COPY_UNDEFINED || dstPointer == srcPointer)
        return CUFFT_INVALID_VALUE;
    const cudaLibXtDesc *destination = dstPointer, *source = srcPointer;
    cufftXtSubFormat to_format =
        (type == CUFFT_COPY_DEVICE_TO_HOST ? source : destination)->subFormat;
    cufftXtSubFormat from_format =
        (type == CUFFT_COPY_HOST_TO_DEVICE ? destination : source)->subFormat;
    Array to = whole_array(plan, to_format, dstPointer),
          from = whole_array(plan, from_format, srcPointer);
    if (rectangle_bytes(to.parts[0]) != rectangle_bytes(from.parts[0]))
        return CUFFT_INVALID_VALUE;
    if (type != CUFFT_COPY_DEVICE_TO_HOST)
        TRY(described_array(plan, destination, to_format, &to));
    if (type != CUFFT_COPY_HOST_TO_DEVICE)
        TRY(described_array(plan, source, from_format, &from));
    TRY(meet(plan));
    TRY(copy_array(plan, &to, &from));
    TRY(meet(plan));
    if (type == CUFFT_COPY_DEVICE_TO_DEVICE)
        return CUFFT_SUCCESS;
    return status_of(driver.cuStreamSynchronize(plan->members[0].queue.stream), CUFFT_EXEC_FAILED);
}

static cufftResult run_member(const Member *member, void *input, void *output, void *work,
                              bool is_inverse)
{
    if (!member->transform)
        return CUFFT_SUCCESS;
    TRY(member_enter(member));
    cufftResult result =
        transform_run(member->transform, member->queue, input, output, work, is_inverse);
    context_pop();
    return result;
}

static cufftResult run_gathered(const Plan *plan, const Array *input, const Array *output,
                                bool is_inverse)
{
    const Member *lead = &plan->members[0];
    char *gathered = lead->work;
    Array whole = whole_array(plan, CUFFT_XT_FORMAT_INPLACE, gathered);
    size_t skipped = spread_share(&plan->problem, plan->member_count, 0).gathered_bytes;
    TRY(copy_array(plan, &whole, input));
    TRY(run_member(lead, gathered, gathered, gathered + skipped, is_inverse));
    return copy_array(plan, output, &whole);
}

// A batch's descriptors must be laid out as the transform reads and writes them.
static bool suits_batch(const Plan *plan, const cudaLibXtDesc *input, const cudaLibXtDesc *output)
{
    if (plan->problem.kind == COMPLEX_TO_COMPLEX)
        return true;
    if (input == output)
        return input->subFormat >= CUFFT_XT_FORMAT_INPLACE;
    return input->subFormat == CUFFT_XT_FORMAT_INPUT && output->subFormat == CUFFT_XT_FORMAT_OUTPUT;
}

cufftResult cufftXtExecDescriptor(cufftHandle handle, cudaLibXtDesc *input, cudaLibXtDesc *output,
                                  int direction)
{
    Plan *plan;
    bool is_inverse;
    Array from, to;
    TRY(find_spread(handle, &plan));
    if (!input || !output || (is_batch(&plan->problem) && !suits_batch(plan, input, output)))
        return CUFFT_INVALID_VALUE;
    cufftXtSubFormat format = format_after(plan, input->subFormat, output->subFormat);
    TRY(plan_direction(plan, direction, &is_inverse));
    TRY(described_array(plan, input, input->subFormat, &from));
    TRY(described_array(plan, output, format, &to));
    for (unsigned i = 0; i < plan->member_count; i++)
        if (plan->members[i].work_bytes > 0 && !plan->members[i].work)
            return CUFFT_NO_WORKSPACE;

    TRY(meet(plan));
    if (is_batch(&plan->problem))
        for (unsigned i = 0; i < plan->member_count; i++)
            TRY(run_member(&plan->members[i], from.parts[i].memory, to.parts[i].memory,
                           plan->members[i].work, is_inverse));
    else
        TRY(run_gathered(plan, &from, &to, is_inverse));
    output->subFormat = format;
    return meet(plan);
}

// Each device has one string.
cufftResult cufftXtQueryPlan(cufftHandle handle, void *queryStruct, cufftXtQueryType queryType)
{
    Plan *plan;
    TRY(find_spread(handle, &plan));
    if (!queryStruct || queryType != CUFFT_QUERY_1D_FACTORS)
        return CUFFT_INVALID_VALUE;
    if (plan->problem.rank > 1 || is_batch(&plan->problem))
        return CUFFT_INVALID_PLAN;
    Matrix matrix = matrix_of(&plan->problem, CUFFT_XT_FORMAT_INPLACE);
    long long size = plan->problem.lengths[0], strings = plan->member_count;
    long long factor1 = matrix.columns, factor2 = matrix.rows;
    long long string = size / strings, substring = factor1 / strings;
    *(cufftXt1dFactors *)queryStruct = (cufftXt1dFactors){size,
                                                          strings,
                                                          string,
                                                          substring,
                                                          factor1,
                                                          factor2,
                                                          strings - 1,
                                                          substring - 1,
                                                          factor1 - 1,
                                                          factor2 - 1,
                                                          trailing_zeros(string),
                                                          trailing_zeros(substring),
                                                          trailing_zeros(factor1),
                                                          trailing_zeros(factor2)};
    return CUFFT_SUCCESS;
}
