// Calls as CUDA 10, 11 and 12 spelt them build and work, beside today's. nvcc 13 refuses them.
// flags: -lcuda
#include "../check.h"
#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvToolsExt.h>

__global__ void add(int *p, int amount)
{
    *p += amount;
}

// These names were CUDA's once, and are free for programs to use.
struct surface {
    int area;
};
static int texture = 3;

void runtime_forms()
{
    cudaGraph_t graph;
    cudaGraphNode_t a, b, from, to;
    size_t count = 1;
    CK(cudaGraphCreate(&graph, 0));
    CK(cudaGraphAddEmptyNode(&a, graph, nullptr, 0));
    cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
    CK(cudaGraphAddNode(&b, graph, nullptr, 0, &empty));
    CK(cudaGraphAddDependencies(graph, &a, &b, 1));
    CK(cudaGraphGetEdges(graph, &from, &to, &count));
    REQUIRE(count == 1 && from == a && to == b);
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResult result;
    CK(cudaGraphInstantiate(&exec, graph));
    CK(cudaGraphExecUpdate(exec, graph, &from, &result));
    EQ(result, cudaGraphExecUpdateSuccess);
    CK(cudaGraphRemoveDependencies(graph, &a, &b, 1));
    CK(cudaGraphNodeGetDependentNodes(a, nullptr, &count));
    EQ(count, 0);
    CK(cudaThreadSynchronize());
}

void driver_forms()
{
    Dev<int> sum(1);
    int amount = 4;
    void *arguments[] = {&sum.p, &amount};
    CUDA_KERNEL_NODE_PARAMS_v1 kernel = {nullptr, 1, 1, 1, 1, 1, 1, 0, arguments, nullptr};
    CK(cudaGetFuncBySymbol(&kernel.func, (const void *)add));
    CUgraph graph;
    CUgraphNode node;
    CUgraphExec exec;
    CK(cuGraphCreate(&graph, 0));
    // What a program that was built for CUDA 11 finds under this name.
    CUresult (*add_node)(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
                         const CUDA_KERNEL_NODE_PARAMS_v1 *);
    CK(cuGetProcAddress("cuGraphAddKernelNode", (void **)&add_node, 11080, 0));
    CK(add_node(&node, graph, nullptr, 0, &kernel));
    CK(cuGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    CK(cuGraphLaunch(exec, nullptr));
    CK(cuGraphInstantiate(&exec, graph, 0));
    CK(cuGraphLaunch(exec, nullptr));
    EQ(sum.host()[0], 8);

    CUcontext context, current;
    CUdevice device = -1;
    CK(cuCtxCreate(&context, 0, 0));
    CK(cuCtxPopCurrent(&current));
    REQUIRE(current == context);
    CK(cuCtxGetDevice_v2(&device, context));
    EQ(device, 0);
    CK(cuCtxDestroy(context));
}

void *found(const char *name, int version, int flags = 0)
{
    void *function;
    CK(cuGetProcAddress(name, &function, version, flags, nullptr));
    return function;
}

void lookups()
{
    REQUIRE(found("cuCtxCreate", 11000) == (void *)cuCtxCreate_v2);
    REQUIRE(found("cuCtxCreate", 12000) == (void *)cuCtxCreate_v3);
    REQUIRE(found("cuCtxCreate", 13000) == (void *)cuCtxCreate_v4);
    REQUIRE((PFN_cuMemAlloc)found("cuMemAlloc", 12000) == cuMemAlloc_v2);
    REQUIRE(found("cuStreamQuery", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) !=
            (void *)cuStreamQuery);
    REQUIRE(!found("cuMemAlloc_v2", 12000));
}

int main()
{
    nvtxRangePush("older");
    runtime_forms();
    driver_forms();
    lookups();
    EQ(nvtxRangePop(), NVTX_NO_PUSH_POP_TRACKING);
    EQ(surface{texture}.area, 3);
    return done();
}
