// The rows of variants.def: older and newer signatures, each written on the table's own form.
#include "driver/driver.h"

#include <string.h>

EXPORT CUresult __cuGetProcAddress(const char *symbol, void **function, int version,
                                   cuuint64_t flags)
{
    CUresult result = cuGetProcAddress(symbol, function, version, flags, NULL);
    return result || *function ? result : CUDA_ERROR_NOT_FOUND;
}

// Contexts

EXPORT CUresult __cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    return cuCtxCreate(context, NULL, flags, device);
}

EXPORT CUresult __cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device)
{
    return cuCtxCreate(context, NULL, flags, device);
}

EXPORT CUresult __cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinity, int count,
                                 unsigned flags, CUdevice device)
{
    CUctxCreateParams params = {.execAffinityParams = affinity, .numExecAffinityParams = count};
    return cuCtxCreate(context, count ? &params : NULL, flags, device);
}

// NULL names the current context.
static CUresult enter(CUcontext context)
{
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

static CUresult leave(CUcontext context, CUresult result)
{
    if (context)
        cuCtxPopCurrent(&context);
    return result;
}

EXPORT CUresult __cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    CUresult result = enter(context);
    return result ? result : leave(context, cuCtxGetDevice(device));
}

EXPORT CUresult __cuCtxSynchronize_v2(CUcontext context)
{
    CUresult result = enter(context);
    return result ? result : leave(context, cuCtxSynchronize());
}

// Memory

static CUmemLocation location_of(CUdevice device)
{
    if (device == CU_DEVICE_CPU)
        return (CUmemLocation){CU_MEM_LOCATION_TYPE_HOST, 0};
    return (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, device};
}

EXPORT CUresult __cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                              CUdevice device)
{
    return cuMemAdvise(address, bytes, advice, location_of(device));
}

EXPORT CUresult __cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUdevice device,
                                     CUstream stream)
{
    return cuMemPrefetchAsync(address, bytes, location_of(device), 0, stream);
}

EXPORT CUresult __cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes,
                                     size_t count, CUmemcpyAttributes *attributes,
                                     size_t *attributeStarts, size_t attributeCount, size_t *failed,
                                     CUstream stream)
{
    if (failed)
        *failed = SIZE_MAX; // which blames no copy in particular
    return cuMemcpyBatchAsync(to, from, sizes, count, attributes, attributeStarts, attributeCount,
                              stream);
}

EXPORT CUresult __cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failed,
                                       unsigned long long flags, CUstream stream)
{
    if (failed)
        *failed = SIZE_MAX;
    return cuMemcpy3DBatchAsync(count, copies, flags, stream);
}

// Streams and events

// A green context's stream answers with the context that stands for it.
EXPORT CUresult __cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
    if (green)
        *green = NULL;
    return cuStreamGetCtx(stream, context);
}

EXPORT CUresult __cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    return cuEventElapsedTime(milliseconds, start, end);
}

EXPORT CUresult __cuStreamBeginCapture(CUstream stream)
{
    return cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

EXPORT CUresult __cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                         cuuint64_t *id)
{
    return cuStreamGetCaptureInfo(stream, status, id, NULL, NULL, NULL, NULL);
}

EXPORT CUresult __cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
                                            cuuint64_t *id, CUgraph *graph,
                                            const CUgraphNode **after, size_t *count)
{
    return cuStreamGetCaptureInfo(stream, status, id, graph, after, NULL, count);
}

EXPORT CUresult __cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *after,
                                                    size_t count, unsigned flags)
{
    return cuStreamUpdateCaptureDependencies(stream, after, NULL, count, flags);
}

// Graphs whose edges carry no data

EXPORT CUresult __cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    return cuGraphGetEdges(graph, from, to, NULL, count);
}

EXPORT CUresult __cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cuGraphNodeGetDependencies(node, nodes, NULL, count);
}

EXPORT CUresult __cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cuGraphNodeGetDependentNodes(node, nodes, NULL, count);
}

EXPORT CUresult __cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
                                         const CUgraphNode *to, size_t count)
{
    return cuGraphAddDependencies(graph, from, to, NULL, count);
}

EXPORT CUresult __cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                            const CUgraphNode *to, size_t count)
{
    return cuGraphRemoveDependencies(graph, from, to, NULL, count);
}

EXPORT CUresult __cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                 size_t count, CUgraphNodeParams *params)
{
    return cuGraphAddNode(node, graph, after, NULL, count, params);
}

// Kernel nodes, whose first structure is the beginning of today's

static const CUDA_KERNEL_NODE_PARAMS *widen(const CUDA_KERNEL_NODE_PARAMS_v1 *params,
                                            CUDA_KERNEL_NODE_PARAMS *zeroed)
{
    return params ? memcpy(zeroed, params, sizeof *params) : NULL;
}

EXPORT CUresult __cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                       size_t count, const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return cuGraphAddKernelNode(node, graph, after, count,
                                widen(params, &(CUDA_KERNEL_NODE_PARAMS){0}));
}

EXPORT CUresult __cuGraphKernelNodeSetParams(CUgraphNode node,
                                             const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return cuGraphKernelNodeSetParams(node, widen(params, &(CUDA_KERNEL_NODE_PARAMS){0}));
}

EXPORT CUresult __cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                 const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return cuGraphExecKernelNodeSetParams(exec, node, widen(params, &(CUDA_KERNEL_NODE_PARAMS){0}));
}

EXPORT CUresult __cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS wide;
    CUresult result = params ? cuGraphKernelNodeGetParams(node, &wide) : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_SUCCESS)
        memcpy(params, &wide, sizeof *params);
    return result;
}

// Executable graphs

EXPORT CUresult __cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphNode *errorNode,
                                    CUgraphExecUpdateResult *result)
{
    CUgraphExecUpdateResultInfo info = {.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    CUresult error = cuGraphExecUpdate(exec, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

EXPORT CUresult __cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *errorNode,
                                        char *log, size_t logSize)
{
    if (errorNode)
        *errorNode = NULL;
    if (log && logSize)
        *log = '\0';
    return cuGraphInstantiateWithFlags(exec, graph, 0);
}

EXPORT CUresult __cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, CUgraphNode *errorNode,
                                     char *log, size_t logSize)
{
    return __cuGraphInstantiate_v2(exec, graph, errorNode, log, logSize);
}

#define CU_VARIANT(name, version, ...)
#define CU_QUEUED_VARIANT(name, version, first, end, ...) \
    QUEUED_TWIN(name##version##_ptsz, __##name##version, __VA_ARGS__)
#include <heddle/driver/variants.def>
