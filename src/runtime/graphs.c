// The graph nodes whose parameters differ from the driver's: kernels, copies and fills.
#include "runtime/copies.h"
#include "runtime/kernels.h"
#include "runtime/registry.h"

#include <string.h>

// Kernels

static Status describe_kernel(const struct cudaKernelNodeParams *params,
                              CUDA_KERNEL_NODE_PARAMS *described)
{
    REQUIRE(params);
    dim3 grid = params->gridDim, block = params->blockDim;
    *described = (CUDA_KERNEL_NODE_PARAMS){NULL,
                                           grid.x,
                                           grid.y,
                                           grid.z,
                                           block.x,
                                           block.y,
                                           block.z,
                                           params->sharedMemBytes,
                                           params->kernelParams,
                                           params->extra,
                                           NULL,
                                           NULL};
    return find_function(params->func, &described->func);
}

Status rt_cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const struct cudaKernelNodeParams *params)
{
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(describe_kernel(params, &described));
    return driver()->cuGraphAddKernelNode(node, graph, after, count, &described);
}

Status rt_cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaKernelNodeParams *params)
{
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(describe_kernel(params, &described));
    return driver()->cuGraphKernelNodeSetParams(node, &described);
}

Status rt_cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaKernelNodeParams *params)
{
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(describe_kernel(params, &described));
    return driver()->cuGraphExecKernelNodeSetParams(exec, node, &described);
}

Status rt_cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params)
{
    REQUIRE(params);
    CUDA_KERNEL_NODE_PARAMS has;
    TRY(driver()->cuGraphKernelNodeGetParams(node, &has));
    const void *kernel = registry_host_of(has.func);
    if (!kernel)
        kernel = has.kern;
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    *params = (struct cudaKernelNodeParams){(void *)kernel,
                                            {has.gridDimX, has.gridDimY, has.gridDimZ},
                                            {has.blockDimX, has.blockDimY, has.blockDimZ},
                                            has.sharedMemBytes,
                                            has.kernelParams,
                                            has.extra};
    return cudaSuccess;
}

// Copies

Status rt_cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const struct cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D described;
    TRY(describe_copy(params, &described));
    return driver()->cuGraphAddMemcpyNode(node, graph, after, count, &described, current_context());
}

Status rt_cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const struct cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D described;
    TRY(describe_copy(params, &described));
    return driver()->cuGraphMemcpyNodeSetParams(node, &described);
}

Status rt_cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D described;
    TRY(describe_copy(params, &described));
    return driver()->cuGraphExecMemcpyNodeSetParams(exec, node, &described, current_context());
}

Status rt_cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *params)
{
    REQUIRE(params);
    CUDA_MEMCPY3D described;
    TRY(driver()->cuGraphMemcpyNodeGetParams(node, &described));
    return recover_copy(&described, params);
}

// Defines the 1D, ToSymbol and FromSymbol forms of one of the three functions above, given the
// parameters that come before the copy's.
#define SIMPLER_COPIES(name, ...)                                                                 \
    Status name##1D(__HEDDLE_PARAMETERS(__VA_ARGS__), void *to, const void *from, size_t bytes,   \
                    enum cudaMemcpyKind kind)                                                     \
    {                                                                                             \
        struct cudaMemcpy3DParms params = {                                                       \
            .srcPtr.ptr = (void *)from, .dstPtr.ptr = to, .extent = {bytes, 1, 1}, .kind = kind}; \
        return name(__HEDDLE_ARGUMENTS(__VA_ARGS__), &params);                                    \
    }                                                                                             \
    Status name##ToSymbol(__HEDDLE_PARAMETERS(__VA_ARGS__), const void *symbol, const void *from, \
                          size_t bytes, size_t offset, enum cudaMemcpyKind kind)                  \
    {                                                                                             \
        void *to;                                                                                 \
        TRY(locate_in_symbol(TO_SYMBOL, symbol, bytes, offset, kind, &to));                       \
        return name##1D(__HEDDLE_ARGUMENTS(__VA_ARGS__), to, from, bytes, kind);                  \
    }                                                                                             \
    Status name##FromSymbol(__HEDDLE_PARAMETERS(__VA_ARGS__), void *to, const void *symbol,       \
                            size_t bytes, size_t offset, enum cudaMemcpyKind kind)                \
    {                                                                                             \
        void *from;                                                                               \
        TRY(locate_in_symbol(FROM_SYMBOL, symbol, bytes, offset, kind, &from));                   \
        return name##1D(__HEDDLE_ARGUMENTS(__VA_ARGS__), to, from, bytes, kind);                  \
    }

SIMPLER_COPIES(rt_cudaGraphAddMemcpyNode, (cudaGraphNode_t *, node), (cudaGraph_t, graph),
               (const cudaGraphNode_t *, after), (size_t, count))
SIMPLER_COPIES(rt_cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t, node))
SIMPLER_COPIES(rt_cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t, exec),
               (cudaGraphNode_t, node))

// Fills and conditions, which only lack their context

Status rt_cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const struct cudaMemsetParams *params)
{
    return driver()->cuGraphAddMemsetNode(
        node, graph, after, count, (const CUDA_MEMSET_NODE_PARAMS *)params, current_context());
}

Status rt_cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaMemsetParams *params)
{
    return driver()->cuGraphExecMemsetNodeSetParams(
        exec, node, (const CUDA_MEMSET_NODE_PARAMS *)params, current_context());
}

Status rt_cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                           unsigned initial, unsigned flags)
{
    return driver()->cuGraphConditionalHandleCreate((CUgraphConditionalHandle *)handle, graph,
                                                    current_context(), initial, flags);
}

// Nodes of any type

static Status describe_node(const struct cudaGraphNodeParams *params, CUgraphNodeParams *described)
{
    REQUIRE(params);
    _Static_assert(sizeof *described == sizeof *params, "most members lie alike");
    memcpy(described, params, sizeof *params);
    switch (params->type) {
    case cudaGraphNodeTypeKernel: {
        struct cudaKernelNodeParams kernel;
        memcpy(&kernel, &params->kernel, sizeof kernel);
        return describe_kernel(&kernel, &described->kernel);
    }
    case cudaGraphNodeTypeMemcpy:
        described->memcpy =
            (CUDA_MEMCPY_NODE_PARAMS){.flags = params->memcpy.flags, .copyCtx = current_context()};
        return describe_copy(&params->memcpy.copyParams, &described->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: described->memset.ctx = current_context(); return cudaSuccess;
    case cudaGraphNodeTypeConditional:
        described->conditional.ctx = current_context();
        return cudaSuccess;
    default: return cudaSuccess;
    }
}

Status rt_cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                           const cudaGraphEdgeData *edges, size_t count,
                           struct cudaGraphNodeParams *params)
{
    CUgraphNodeParams described;
    TRY(describe_node(params, &described));
    TRY(driver()->cuGraphAddNode(node, graph, after, (const CUgraphEdgeData *)edges, count,
                                 &described));
    if (params->type == cudaGraphNodeTypeMemAlloc)
        params->alloc.dptr = (void *)described.alloc.dptr;
    if (params->type == cudaGraphNodeTypeConditional)
        params->conditional.phGraph_out = described.conditional.phGraph_out;
    return cudaSuccess;
}

Status rt_cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
    CUgraphNodeParams described;
    TRY(describe_node(params, &described));
    return driver()->cuGraphNodeSetParams(node, &described);
}

Status rt_cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                     struct cudaGraphNodeParams *params)
{
    CUgraphNodeParams described;
    TRY(describe_node(params, &described));
    return driver()->cuGraphExecNodeSetParams(exec, node, &described);
}
