// A captured fork-join and a hand-built graph run only when launched, in dependency order, with
// copied arguments.
#include "../check.h"

__global__ void affine(int *p, int mul, int add)
{
    *p = *p * mul + add;
}
__global__ void join(int *p)
{
    p[2] += p[0] * p[1];
}

void captured(cudaStream_t stream)
{
    cudaStream_t side;
    cudaEvent_t fork, joined;
    CK(cudaStreamCreate(&side));
    CK(cudaEventCreate(&fork));
    CK(cudaEventCreate(&joined));
    Dev<int> v(3);
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CK(cudaEventRecord(fork, stream));
    CK(cudaStreamWaitEvent(side, fork));
    affine<<<1, 1, 0, stream>>>(v, 2, 1);
    affine<<<1, 1, 0, side>>>(v.p + 1, 1, 10);
    cudaStreamCaptureStatus status;
    CK(cudaStreamIsCapturing(side, &status));
    EQ(status, cudaStreamCaptureStatusActive);
    CK(cudaEventRecord(joined, side));
    CK(cudaStreamWaitEvent(stream, joined));
    join<<<1, 1, 0, stream>>>(v);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    CK(cudaStreamEndCapture(stream, &graph));
    size_t nodes, roots;
    CK(cudaGraphGetNodes(graph, nullptr, &nodes));
    EQ(nodes, 3);
    CK(cudaGraphGetRootNodes(graph, nullptr, &roots));
    EQ(roots, 2);
    CK(cudaGraphInstantiate(&exec, graph, 0));
    CK(cudaGraphDestroy(graph));
    SAME(v.host(), std::vector<int>(3));
    for (int i = 0; i < 3; i++)
        CK(cudaGraphLaunch(exec, stream));
    SAME(v.host(), (std::vector<int>{7, 30, 10 + 60 + 210}));
}

void built(cudaStream_t stream)
{
    Dev<int> v(1);
    int mul = 3, add = 4;
    void *args[] = {&v.p, &mul, &add};
    cudaKernelNodeParams kernel = {};
    kernel.func = (void *)affine, kernel.gridDim = kernel.blockDim = dim3(1),
    kernel.kernelParams = args;
    cudaMemsetParams set = {};
    set.dst = v.p, set.value = 1000, set.elementSize = 4, set.width = set.height = 1;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t first, second;
    CK(cudaGraphCreate(&graph, 0));
    CK(cudaGraphAddKernelNode(&second, graph, nullptr, 0, &kernel)); // added first, runs second
    CK(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &set));
    CK(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
    add = 9;
    CK(cudaGraphInstantiate(&exec, graph, 0));
    CK(cudaGraphLaunch(exec, stream));
    EQ(v.host()[0], 3004);
    CK(cudaGraphExecKernelNodeSetParams(exec, second, &kernel));
    CK(cudaGraphLaunch(exec, stream));
    EQ(v.host()[0], 3009);
}

int main()
{
    cudaStream_t stream;
    CK(cudaStreamCreate(&stream));
    captured(stream);
    built(stream);
    return done();
}
