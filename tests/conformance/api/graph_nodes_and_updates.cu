// Each kind of graph node keeps its parameters, runs, and can be changed after instantiation.
#include "../check.h"

__device__ int cell;
__global__ void scale(int *p, int factor)
{
    *p *= factor;
}

cudaGraph_t new_graph()
{
    cudaGraph_t graph;
    CK(cudaGraphCreate(&graph, 0));
    return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph)
{
    cudaGraphExec_t exec;
    CK(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0)); // CUDA 11's form
    return exec;
}

void run(cudaGraphExec_t exec)
{
    CK(cudaGraphLaunch(exec, 0));
    CK(cudaStreamSynchronize(0));
}

// host -> variable -> scaled -> host -> callback
void chain()
{
    int *host, *address, factor = 3;
    CK(cudaMallocHost(&host, 3 * sizeof(int)));
    CK(cudaGetSymbolAddress((void **)&address, cell));
    host[0] = 7;
    void *arguments[] = {&address, &factor};
    cudaKernelNodeParams kernel = {(void *)scale, 1, 1, 0, arguments, nullptr}, kept;
    cudaHostNodeParams callback = {[](void *p) { ((int *)p)[2] = ((int *)p)[1] + 1; }, host};
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t in, work, out, tell;
    CK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, nullptr, 0, cell, host, 4, 0,
                                      cudaMemcpyHostToDevice));
    CK(cudaGraphAddKernelNode(&work, graph, &in, 1, &kernel));
    CK(cudaGraphAddMemcpyNode1D(&out, graph, &work, 1, host + 1, address, 4,
                                cudaMemcpyDeviceToHost));
    CK(cudaGraphAddHostNode(&tell, graph, &out, 1, &callback));
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    EQ(host[2], 22);

    CK(cudaGraphKernelNodeGetParams(work, &kept));
    REQUIRE(kept.func == (void *)scale && *(int *)kept.kernelParams[1] == 3);
    cudaMemcpy3DParms copy;
    CK(cudaGraphMemcpyNodeGetParams(out, &copy));
    REQUIRE(copy.dstPtr.ptr == host + 1 && copy.srcPtr.ptr == address && copy.extent.width == 4);
    EQ(copy.kind, cudaMemcpyDeviceToHost);

    CK(cudaGraphNodeSetEnabled(exec, work, 0));
    run(exec);
    EQ(host[2], 8);
    CK(cudaGraphNodeSetEnabled(exec, work, 1));
    CK(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, cell, host + 2, 4, 0,
                                                cudaMemcpyHostToDevice));
    run(exec);
    EQ(host[2], 25);

    factor = 10;
    CK(cudaGraphKernelNodeSetParams(work, &kernel));
    cudaGraphExecUpdateResultInfo update;
    CK(cudaGraphExecUpdate(exec, graph, &update));
    run(exec);
    EQ(host[2], 71);
    CK(cudaGraphDestroyNode(tell));
    EQ(cudaGraphExecUpdate(exec, graph, &update), cudaErrorGraphExecUpdateFailure);
    EQ(update.result, cudaGraphExecUpdateErrorTopologyChanged);
    cudaGetLastError();
    CK(cudaGraphExecDestroy(exec));
    CK(cudaGraphDestroy(graph));
}

// allocate -> fill -> scale -> copy out -> free, through the one function that adds any node
void generic_nodes()
{
    Dev<int> result(1);
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t last = nullptr;
    auto add = [&](cudaGraphNodeParams &params) {
        cudaGraphNode_t previous = last;
        CK(cudaGraphAddNode(&last, graph, &previous, nullptr, previous ? 1 : 0, &params));
    };
    cudaGraphNodeParams allocate = {cudaGraphNodeTypeMemAlloc}, fill = {cudaGraphNodeTypeMemset},
                        kernel = {cudaGraphNodeTypeKernel}, copy = {cudaGraphNodeTypeMemcpy},
                        release = {cudaGraphNodeTypeMemFree};
    allocate.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    allocate.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
    allocate.alloc.bytesize = 4;
    add(allocate);
    void *memory = allocate.alloc.dptr;
    fill.memset = {memory, 0, 6, 4, 1, 1};
    add(fill);
    int factor = 7;
    void *arguments[] = {&memory, &factor};
    kernel.kernel.func = (void *)scale;
    kernel.kernel.gridDim = kernel.kernel.blockDim = dim3(1);
    kernel.kernel.kernelParams = arguments;
    add(kernel);
    copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(memory, 4, 4, 1);
    copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(result.p, 4, 4, 1);
    copy.memcpy.copyParams.extent = make_cudaExtent(4, 1, 1);
    copy.memcpy.copyParams.kind = cudaMemcpyDeviceToDevice;
    add(copy);
    release.free.dptr = memory;
    add(release);
    run(instantiate(graph));
    EQ(result.host()[0], 42);
}

void children_and_clones()
{
    Dev<int> value(std::vector<int>{1});
    cudaStream_t stream;
    cudaGraph_t child, parent = new_graph(), clone;
    CK(cudaStreamCreate(&stream));
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    scale<<<1, 1, 0, stream>>>(value, 3);
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t *tips;
    size_t count;
    CK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &tips, nullptr, &count));
    EQ(count, 1);
    cudaKernelNodeParams captured;
    CK(cudaGraphKernelNodeGetParams(tips[0], &captured));
    REQUIRE(captured.func == (void *)scale);
    CK(cudaStreamEndCapture(stream, &child));

    cudaGraphNode_t first, second, found;
    CK(cudaGraphAddChildGraphNode(&first, parent, nullptr, 0, child));
    CK(cudaGraphAddChildGraphNode(&second, parent, &first, 1, child));
    CK(cudaGraphClone(&clone, parent));
    CK(cudaGraphNodeFindInClone(&found, second, clone));
    CK(cudaGraphNodeGetDependencies(found, nullptr, nullptr, &count));
    EQ(count, 1);
    run(instantiate(clone));
    EQ(value.host()[0], 9);
}

__global__ void choose(cudaGraphConditionalHandle handle, const int *choice)
{
    cudaGraphSetConditional(handle, *choice);
}

// A kernel picks which of a conditional node's two bodies runs.
void conditions()
{
    Dev<int> value(std::vector<int>{1}), choice(1);
    cudaGraph_t graph = new_graph();
    cudaGraphNodeParams branch = {cudaGraphNodeTypeConditional};
    branch.conditional.type = cudaGraphCondTypeIf;
    branch.conditional.size = 2;
    CK(cudaGraphConditionalHandleCreate(&branch.conditional.handle, graph));
    void *chooser_arguments[] = {&branch.conditional.handle, &choice.p};
    cudaKernelNodeParams chooser = {(void *)choose, 1, 1, 0, chooser_arguments, nullptr};
    cudaGraphNode_t first, node;
    CK(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &chooser));
    CK(cudaGraphAddNode(&node, graph, &first, nullptr, 1, &branch));
    for (int body = 0; body < 2; body++) {
        int factor = body ? 5 : 3;
        void *arguments[] = {&value.p, &factor};
        cudaKernelNodeParams kernel = {(void *)scale, 1, 1, 0, arguments, nullptr};
        CK(cudaGraphAddKernelNode(&node, branch.conditional.phGraph_out[body], nullptr, 0,
                                  &kernel));
    }
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    EQ(value.host()[0], 5);
    CK(cudaMemset(choice, 1, 1));
    run(exec);
    EQ(value.host()[0], 15);
}

int main()
{
    chain();
    generic_nodes();
    children_and_clones();
    conditions();
    return done();
}
