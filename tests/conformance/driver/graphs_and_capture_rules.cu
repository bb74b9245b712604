// Graphs that are edited, nested and updated, what they own, and what spoils a capture.
// flags: -lcuda
#include "driver.h"

struct Affine {
    CUdeviceptr cell;
    int mul, add;
    void *arguments[3] = {&cell, &mul, &add};
    CUDA_KERNEL_NODE_PARAMS params = {function_of(affine), 1, 1, 1, 1, 1, 1, 0, arguments};
    Affine(CUdeviceptr cell, int digit) : cell(cell), mul(10), add(digit) {}
};

// Appends each digit to the cell, in turn.
static CUgraph chain(CUdeviceptr cell, std::vector<int> digits, CUgraphNode *nodes)
{
    CUgraph graph;
    CK(cuGraphCreate(&graph, 0));
    for (size_t i = 0; i < digits.size(); i++) {
        Affine node(cell, digits[i]);
        CK(cuGraphAddKernelNode(nodes + i, graph, i ? nodes + i - 1 : nullptr, i > 0,
                                &node.params));
    }
    return graph;
}

static CUgraphExec instantiate(CUgraph graph, unsigned flags = 0)
{
    CUgraphExec exec;
    CK(cuGraphInstantiateWithFlags(&exec, graph, flags));
    return exec;
}

static int run(CUgraphExec exec, CUdeviceptr cell)
{
    CK(cuMemsetD32(cell, 0, 1));
    CK(cuGraphLaunch(exec, nullptr));
    return read_cell(cell);
}

static void editing(CUdeviceptr cell)
{
    CUgraphNode nodes[3], others[3], child, listed[5], found;
    CUgraph graph = chain(cell, {1, 2, 3}, nodes), copy;
    size_t count = 5;
    CK(cuGraphGetNodes(graph, listed, &count));
    REQUIRE(count == 3 && listed[2] == nodes[2] && !listed[4]);
    FAILS(cuGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 1), INVALID_VALUE);
    FAILS(cuGraphRemoveDependencies(graph, nodes, nodes + 2, nullptr, 1), INVALID_VALUE);
    CUDA_HOST_NODE_PARAMS host;
    FAILS(cuGraphHostNodeGetParams(nodes[0], &host), INVALID_VALUE);
    CUDA_KERNEL_NODE_PARAMS kernel;
    CK(cuGraphKernelNodeGetParams(nodes[1], &kernel));
    EQ(*(int *)kernel.kernelParams[2], 2);
    kernel.blockDimX = 2000;
    FAILS(cuGraphKernelNodeSetParams(nodes[1], &kernel), INVALID_VALUE);

    CK(cuGraphClone(&copy, graph));
    CK(cuGraphAddDependencies(graph, nodes + 2, nodes, nullptr, 1));
    CUgraphExec exec;
    FAILS(cuGraphInstantiateWithFlags(&exec, graph, 0), INVALID_VALUE); // a cycle
    CK(cuGraphDestroyNode(nodes[1]));
    EQ(run(instantiate(graph), cell), 31);

    CK(cuGraphNodeFindInClone(&found, nodes[2], copy));
    CK(cuGraphAddChildGraphNode(&child, copy, &found, 1, chain(cell, {4, 5}, others)));
    exec = instantiate(copy);
    EQ(run(exec, cell), 12345);
    CK(cuGraphNodeSetEnabled(exec, found, 0));
    FAILS(cuGraphNodeSetEnabled(exec, child, 0), INVALID_VALUE);
    CK(cuGraphExecChildGraphNodeSetParams(exec, child, chain(cell, {6, 7}, others)));
    EQ(run(exec, cell), 1267);
}

static void updating(CUdeviceptr cell)
{
    CUgraphNode nodes[3], others[3];
    CUgraphExec exec = instantiate(chain(cell, {1, 2}, nodes));
    CUgraphExecUpdateResultInfo info;
    FAILS(cuGraphExecUpdate(exec, chain(cell, {1, 2, 3}, others), &info),
          GRAPH_EXEC_UPDATE_FAILURE);
    EQ(info.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);

    CUstream stream = new_stream(CU_STREAM_DEFAULT);
    CUgraph changed = chain(cell, {3, 4}, others);
    Affine last(cell, 5);
    run(exec, cell);
    {
        Gate gate(stream); // a launch keeps the parameters that it was made with
        CK(cuGraphLaunch(exec, stream));
        CK(cuGraphExecUpdate(exec, changed, &info));
        CK(cuGraphExecKernelNodeSetParams(exec, nodes[1], &last.params));
        CK(cuGraphLaunch(exec, stream));
        gate.open();
        CK(cuGraphExecDestroy(exec));
    }
    EQ(read_cell(cell), 121235);
}

static void owning(CUdeviceptr cell)
{
    static std::atomic<int> destroyed;
    CUgraphNode nodes[1];
    CUgraph graph = chain(cell, {1}, nodes);
    CUuserObject object;
    CK(cuUserObjectCreate(
        &object, nullptr, [](void *) { destroyed++; }, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    CK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    CUgraphExec exec = instantiate(graph);
    CK(cuGraphDestroy(graph));
    EQ(run(exec, cell), 1);
    EQ(destroyed.load(), 0);
    CK(cuGraphExecDestroy(exec));
    for (int i = 0; i < 5000 && !destroyed; i++)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EQ(destroyed.load(), 1);

    CUstream stream = new_stream();
    CUdeviceptr scratch, result;
    CK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CK(cuMemAllocAsync(&scratch, 4, stream));
    CK(cuMemAllocAsync(&result, 4, stream));
    CK(cuMemsetD32Async(scratch, 6, 1, stream));
    CK(launch_affine(stream, scratch, 7, 0));
    CK(cuMemcpyDtoDAsync(result, scratch, 4, stream));
    CK(cuMemFreeAsync(scratch, stream));
    CK(cuStreamEndCapture(stream, &graph));
    exec = instantiate(graph);
    CK(cuGraphLaunch(exec, stream));
    EQ(read_cell(result), 42);
    FAILS(cuGraphLaunch(exec, stream), INVALID_VALUE); // the result has not been freed
    CK(cuMemFreeAsync(result, stream));
    WORKS(cuGraphLaunch(exec, stream));
    CK(cuGraphExecDestroy(exec));
    CK(cuGraphDestroy(graph));
    EQ(read_cell(result), 42);
    CK(cuMemFree(result));
}

static void conditions(CUcontext context, CUdeviceptr cell)
{
    for (unsigned value = 0; value < 4; value++) {
        CUgraph graph;
        CUgraphNode node;
        CK(cuGraphCreate(&graph, 0));
        CUgraphNodeParams params = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
        params.conditional = {0, CU_GRAPH_COND_TYPE_SWITCH, 3, nullptr, context};
        CK(cuGraphConditionalHandleCreate(&params.conditional.handle, graph, context, value,
                                          CU_GRAPH_COND_ASSIGN_DEFAULT));
        CK(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
        for (int body = 0; body < 3; body++) {
            Affine digit(cell, body + 5);
            CK(cuGraphAddKernelNode(&node, params.conditional.phGraph_out[body], nullptr, 0,
                                    &digit.params));
        }
        EQ(run(instantiate(graph), cell), value < 3 ? value + 5 : 0);
    }
}

static __global__ void double_while_small(int *value, cudaGraphConditionalHandle again)
{
    *value = 2 * *value + 1;
    cudaGraphSetConditional(again, *value < 100);
}

static void loop(CUcontext context, CUdeviceptr cell)
{
    CUgraph graph, body;
    CUgraphNode node;
    CUstream stream = new_stream();
    CK(cuGraphCreate(&graph, 0));
    CUgraphNodeParams params = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
    params.conditional = {0, CU_GRAPH_COND_TYPE_WHILE, 1, nullptr, context};
    CK(cuGraphConditionalHandleCreate(&params.conditional.handle, graph, context, 1,
                                      CU_GRAPH_COND_ASSIGN_DEFAULT));
    CK(cuGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    CK(cuStreamBeginCaptureToGraph(stream, params.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                   CU_STREAM_CAPTURE_MODE_GLOBAL));
    double_while_small<<<1, 1, 0, stream>>>((int *)cell, params.conditional.handle);
    CK(cuStreamEndCapture(stream, &body));
    CUgraphExec exec = instantiate(graph);
    EQ(run(exec, cell), 127);
    EQ(run(exec, cell), 127);
}

static void capture_rules(CUdeviceptr cell)
{
    CUstream stream = new_stream(CU_STREAM_DEFAULT), side = new_stream();
    CUevent event = new_event(), outside = new_event();
    CUgraph graph;
    CUdeviceptr address;
    auto begin = [&](CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL) {
        CK(cuStreamBeginCapture(stream, mode));
        CK(launch_affine(stream, cell, 1, 1));
        CK(cuEventRecord(event, stream));
    };
    auto end = [&] { return cuStreamEndCapture(stream, &graph); };
#define SPOILS(call, error) (begin(), FAILS(call, error), FAILS(end(), STREAM_CAPTURE_INVALIDATED))
    FAILS(cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL), STREAM_CAPTURE_UNSUPPORTED);
    FAILS(end(), ILLEGAL_STATE);
    SPOILS(cuStreamSynchronize(stream), STREAM_CAPTURE_UNSUPPORTED);
    SPOILS(cuStreamQuery(stream), STREAM_CAPTURE_UNSUPPORTED);
    SPOILS(cuCtxSynchronize(), STREAM_CAPTURE_UNSUPPORTED);
    SPOILS(cuMemAlloc(&address, 4), STREAM_CAPTURE_UNSUPPORTED);
    SPOILS(launch_affine(nullptr, cell, 1, 1), STREAM_CAPTURE_IMPLICIT);
    SPOILS(cuMemsetD8(cell, 0, 4), STREAM_CAPTURE_IMPLICIT);
    SPOILS(cuEventQuery(event), CAPTURED_EVENT);
    CK(cuEventRecord(outside, side));
    CK(cuEventSynchronize(outside));
    SPOILS(cuStreamWaitEvent(stream, outside, 0), STREAM_CAPTURE_ISOLATION);
    FAILS(cuEventQuery(event), INVALID_VALUE); // its capture is over
    FAILS(cuStreamWaitEvent(side, event, 0), INVALID_VALUE);

    begin(CU_STREAM_CAPTURE_MODE_RELAXED);
    FAILS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL), ILLEGAL_STATE);
    WORKS(cuMemAlloc(&address, 4));
    CK(cuStreamWaitEvent(side, event, 0));
    CK(launch_affine(side, cell, 1, 1));
    FAILS(end(), STREAM_CAPTURE_UNJOINED);
    CUstreamCaptureStatus status;
    CK(cuStreamIsCapturing(side, &status));
    EQ(status, CU_STREAM_CAPTURE_STATUS_NONE);

    SPOILS(cuLaunchKernel(function_of(affine), 0, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr),
           INVALID_VALUE);

    begin();
    CK(cuEventRecordWithFlags(outside, stream, CU_EVENT_RECORD_EXTERNAL));
    CK(end());
    CUgraphExec exec = instantiate(graph);
    EQ(run(exec, cell), 1);
    Gate gate(stream);
    CK(cuGraphLaunch(exec, stream));
    FAILS(cuEventQuery(outside), NOT_READY);
}

int main()
{
    CUcontext context = start();
    CUdeviceptr cell = new_cell();
    editing(cell);
    updating(cell);
    owning(cell);
    conditions(context, cell);
    loop(context, cell);
    capture_rules(cell);
    return done();
}
