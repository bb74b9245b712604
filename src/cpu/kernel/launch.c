// Checks a launch, and turns it into a task.
#include "cpu/kernel/deferred.h"
#include "cpu/kernel/kernel.h"
#include "cpu/memory/memory.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"

#include <limits.h>
#include <string.h>

CUresult launch_function(const CUDA_KERNEL_NODE_PARAMS *params, CUfunction *function)
{
    *function = params->func ? params->func : (CUfunction)params->kern;
    return function_resolve(function, params->func ? NULL : params->ctx);
}

static CUresult unpack_extra(char *buffer, size_t size, void **extra)
{
    const void *packed = NULL;
    const size_t *packed_size = NULL;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            packed_size = extra[1];
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    if (size == 0)
        return CUDA_SUCCESS;
    REQUIRE(packed && packed_size, INVALID_VALUE);
    REQUIRE(*packed_size <= size, LAUNCH_OUT_OF_RESOURCES);
    memset(mempcpy(buffer, packed, *packed_size), 0, size - *packed_size);
    return CUDA_SUCCESS;
}

CUresult launch_pack(char *buffer, const PtxFunction *kernel, void **arguments, void **extra)
{
    REQUIRE(!arguments || !extra, INVALID_VALUE);
    if (extra)
        return unpack_extra(buffer, kernel->kernel.parameter_size, extra);
    VEC_EACH (parameter, &kernel->signature.parameters) {
        REQUIRE(arguments && *arguments, INVALID_VALUE);
        memcpy(buffer + (*parameter)->offset, *arguments++, (*parameter)->size);
    }
    return CUDA_SUCCESS;
}

static uint64_t volume(const uint32_t shape[3])
{
    return (uint64_t)shape[0] * shape[1] * shape[2];
}

static CUresult check_shape(const CpuLaunch *launch, CUfunction function, bool is_cooperative)
{
    static const uint32_t max_grid[3] = {INT_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT};
    static const uint32_t max_block[3] = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH};
    const uint32_t *required = function->ptx->kernel.required_threads;
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(launch->grid[axis] >= 1 && launch->grid[axis] <= max_grid[axis], INVALID_VALUE);
        REQUIRE(launch->block[axis] >= 1 && launch->block[axis] <= max_block[axis], INVALID_VALUE);
        REQUIRE(!required[0] || launch->block[axis] == max_u64(required[axis], 1), INVALID_VALUE);
    }
    uint64_t threads = volume(launch->block);
    REQUIRE(threads <= max_block_threads(function->ptx), INVALID_VALUE);
    REQUIRE(launch->dynamic_shared_bytes <= function_settings(function)->max_dynamic_shared_bytes,
            INVALID_VALUE);
    if (is_cooperative) {
        unsigned resident = function_occupancy(function, threads, launch->dynamic_shared_bytes);
        REQUIRE(volume(launch->grid) <= resident * host.threads, COOPERATIVE_LAUNCH_TOO_LARGE);
    }
    return CUDA_SUCCESS;
}

CUresult kernel_task(const Operation *operation, Task **made)
{
    const CUDA_KERNEL_NODE_PARAMS *params = &operation->params.kernel;
    CUfunction function;
    TRY(launch_function(params, &function));
    const PtxKernel *layout = &function->ptx->kernel;
    Task *task = task_new(TASK_COMPUTE, kernel_run, sizeof(KernelTask) + layout->parameter_size);
    REQUIRE(*made = task, OUT_OF_MEMORY);

    KernelTask *kernel = (KernelTask *)task;
    kernel->name = function->ptx->name;
    kernel->visit = NEW_VISIT;
    kernel->launch = (CpuLaunch){
        .grid = {params->gridDimX, params->gridDimY, params->gridDimZ},
        .block = {params->blockDimX, params->blockDimY, params->blockDimZ},
        .shared_bytes = max_u64(layout->dynamic_shared_offset, layout->static_shared_size) +
                        params->sharedMemBytes,
        .dynamic_shared_bytes = params->sharedMemBytes,
        .stack_bytes = function->module->object.context->limits[CU_LIMIT_STACK_SIZE],
        .worker_count = host.threads,
        .parameter_bytes = layout->parameter_size,
        .grid_id = unique_id(),
        .params = kernel->parameters,
        .symbols = function->module->variables.addresses,
        .services = &kernel_services,
        .probes = cpu_tool.probes,
        .longest_array = &memory_longest_array,
    };
    TRY(check_shape(&kernel->launch, function, operation->is_cooperative));
    TRY(launch_pack(kernel->parameters, function->ptx, params->kernelParams, params->extra));
    TRY(function_code(function, kernel->launch.block, &kernel->code));
    REQUIRE(!operation->is_cooperative || scheduler_start_workers(), OUT_OF_MEMORY);

    kernel->launch.may_defer = deferred_is_safe(kernel->code, &kernel->launch);
    task->item_count = volume(kernel->launch.grid);
    task->row_length = params->gridDimX;
    task->priority = operation->priority;
    task->stopped = &kernel->launch.stopped;
    task->spins = kernel->code->spins;
    task->needs_all_seats = operation->is_cooperative;
    return CUDA_SUCCESS;
}

// Those that we pass over are hints, or only allow a kernel to start sooner.
CUresult launch_apply_attribute(Operation *operation, CUlaunchAttributeID attribute,
                                const CUlaunchAttributeValue *value)
{
    switch (attribute) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE: operation->is_cooperative = value->cooperative; break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY: operation->priority = clamp_priority(value->priority); break;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
            return refuse_feature("clusters of blocks");
        break;
    case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
        if (value->deviceUpdatableKernelNode.deviceUpdatable)
            return refuse_feature("updating a graph from a kernel");
        break;
    default:
        REQUIRE(attribute <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING, INVALID_VALUE);
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                              void **extra)
{
    REQUIRE(config && (config->attrs || !config->numAttrs), INVALID_VALUE);
    CUstream stream = config->hStream;
    TRY(stream_resolve(&stream));
    TRY(function_resolve(&function, stream->object.context));
    REQUIRE(function->module->object.context == stream->object.context, INVALID_HANDLE);
    Operation operation = {
        .params = {.type = CU_GRAPH_NODE_TYPE_KERNEL,
                   .kernel = {function, config->gridDimX, config->gridDimY, config->gridDimZ,
                              config->blockDimX, config->blockDimY, config->blockDimZ,
                              config->sharedMemBytes, arguments, extra, NULL, NULL}},
        .priority = stream->priority};
    const CUlaunchAttribute *attributes = config->attrs;
    for (unsigned i = 0; i < config->numAttrs; i++)
        TRY(launch_apply_attribute(&operation, attributes[i].id, &attributes[i].value));
    TRY(stream_enqueue(stream, &operation));
    // These events may fire while the kernel runs, and must when it ends.
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (attributes[i].id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
            attributes[i].id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
            TRY(cpu_cuEventRecord(attributes[i].value.programmaticEvent.event, stream));
    return CUDA_SUCCESS;
}

CUresult cpu_cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z,
                            unsigned shared_bytes, CUstream stream, void **arguments, void **extra)
{
    CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x, block_y,
                             block_z, shared_bytes, stream, NULL,    0};
    return cpu_cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cpu_cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                       unsigned grid_z, unsigned block_x, unsigned block_y,
                                       unsigned block_z, unsigned shared_bytes, CUstream stream,
                                       void **arguments)
{
    CUlaunchAttribute attribute = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x,    block_y,
                             block_z, shared_bytes, stream, &attribute, 1};
    return cpu_cuLaunchKernelEx(&config, function, arguments, NULL);
}

// The oldest calls, which keep a launch's shape and arguments in the function

enum { KEPT_PARAMETER_BYTES = 4096 };

typedef struct KeptLaunch {
    unsigned block[3], shared_bytes;
    size_t size;
    char parameters[KEPT_PARAMETER_BYTES];
} KeptLaunch;

static CUresult kept_launch(CUfunction function, KeptLaunch **kept)
{
    TRY(function_resolve(&function, NULL));
    if (!function->kept_launch)
        REQUIRE(function->kept_launch = calloc(1, sizeof(KeptLaunch)), OUT_OF_MEMORY);
    return ANSWER(kept, function->kept_launch);
}

CUresult cpu_cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
    KeptLaunch *kept;
    TRY(kept_launch(function, &kept));
    REQUIRE(x > 0 && y > 0 && z > 0 && z <= MAX_BLOCK_DEPTH, INVALID_VALUE);
    REQUIRE((uint64_t)x * y <= (unsigned)(MAX_BLOCK_THREADS / z), INVALID_VALUE);
    memcpy(kept->block, (unsigned[]){x, y, z}, sizeof kept->block);
    return CUDA_SUCCESS;
}

CUresult cpu_cuFuncSetSharedSize(CUfunction function, unsigned bytes)
{
    KeptLaunch *kept;
    TRY(kept_launch(function, &kept));
    kept->shared_bytes = bytes;
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSetSize(CUfunction function, unsigned bytes)
{
    KeptLaunch *kept;
    TRY(kept_launch(function, &kept));
    REQUIRE(bytes <= KEPT_PARAMETER_BYTES, INVALID_VALUE);
    kept->size = bytes;
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes)
{
    KeptLaunch *kept;
    TRY(kept_launch(function, &kept));
    REQUIRE(value && offset >= 0 && (uint64_t)offset + bytes <= KEPT_PARAMETER_BYTES,
            INVALID_VALUE);
    memcpy(kept->parameters + offset, value, bytes);
    return CUDA_SUCCESS;
}

CUresult cpu_cuParamSeti(CUfunction function, int offset, unsigned value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cpu_cuParamSetf(CUfunction function, int offset, float value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

// A kernel may use any of its module's references without this.
CUresult cpu_cuParamSetTexRef(CUfunction function, int unit, CUtexref reference)
{
    REQUIRE(unit == CU_PARAM_TR_DEFAULT && reference, INVALID_VALUE);
    return function_resolve(&function, NULL);
}

CUresult cpu_cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
    KeptLaunch *kept;
    TRY(kept_launch(function, &kept));
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, kept->parameters, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &kept->size, CU_LAUNCH_PARAM_END};
    return cpu_cuLaunchKernel(function, width, height, 1, kept->block[0], kept->block[1],
                              kept->block[2], kept->shared_bytes, stream, NULL, extra);
}

CUresult cpu_cuLaunchGrid(CUfunction function, int width, int height)
{
    return cpu_cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cpu_cuLaunch(CUfunction function)
{
    return cpu_cuLaunchGrid(function, 1, 1);
}
