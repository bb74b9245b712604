// The scenarios of graphs. Their kernels add, so a launch that failed and yet ran some nodes shows.
#include "driver.h"

#include <unistd.h>

static CUgraphNode add_node(CUgraph graph, CUgraphNode after, CUgraphNodeParams *params)
{
    CUgraphNode node;
    CALL(cuGraphAddNode(&node, graph, &after, NULL, after != NULL, params));
    return node;
}

#define ADD_NODE(graph, after, TYPE, ...) \
    add_node(graph, after, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##TYPE, __VA_ARGS__})

static CUDA_KERNEL_NODE_PARAMS adding(Bench bench, void **arguments)
{
    CUDA_KERNEL_NODE_PARAMS params = {NULL, 1, 1, 1, 1, 1, 1, .kernelParams = arguments};
    CALL(cuModuleGetFunction(&params.func, bench.module, "add"));
    return params;
}

static CUgraphNode add_adder(Bench bench, CUgraph graph, CUgraphNode after, uint32_t number)
{
    return ADD_NODE(graph, after, KERNEL,
                    .kernel = adding(bench, (void *[]){&bench.word, &number}));
}

static CUgraph new_graph(void)
{
    CUgraph graph;
    CALL(cuGraphCreate(&graph, 0));
    return graph;
}

static CUgraphExec instantiate(CUgraph graph)
{
    CUgraphExec exec;
    CALL(cuGraphInstantiateWithFlags(&exec, graph, 0));
    return exec;
}

static uint32_t run(Bench bench, CUgraphExec exec)
{
    *bench.word = 0;
    CALL(cuGraphLaunch(exec, bench.stream));
    CALL(cuStreamSynchronize(bench.stream));
    return *bench.word;
}

static void double_word(void *word)
{
    *(uint32_t *)word *= 2;
}

// Leaves 2 * (1 + 2 + 4) + 100 in the word, and copies that to the next.
static CUgraph build(Bench bench, CUevent event, CUgraphNode *last_adder)
{
    CUgraph graph = new_graph(), child = new_graph();
    add_adder(bench, child, NULL, 4);
    CUgraphNode sources[] = {
        add_adder(bench, graph, NULL, 1), add_adder(bench, graph, NULL, 2),
        ADD_NODE(graph, NULL, GRAPH, .graph = {child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE})};
    CUgraphNode node = ADD_NODE(graph, NULL, HOST, .host = {double_word, bench.word});
    CUgraphNode targets[] = {node, node, node};
    CALL(cuGraphAddDependencies(graph, sources, targets, NULL, COUNT_OF(targets)));
    node = ADD_NODE(graph, node, EVENT_RECORD, .eventRecord = {event});
    node = ADD_NODE(graph, node, WAIT_EVENT, .eventWait = {event});
    node = *last_adder = add_adder(bench, graph, node, 100);
    CUdeviceptr word = (CUdeviceptr)bench.word;
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = word,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = word + 4,
                          .WidthInBytes = 4,
                          .Height = 1,
                          .Depth = 1};
    ADD_NODE(graph, node, MEMCPY, .memcpy.copyParams = copy);
    CUstreamBatchMemOpParams write = {.writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
                                                     .address = word + 8,
                                                     .value = 9}};
    ADD_NODE(graph, NULL, BATCH_MEM_OP, .memOp = {bench.context, 1, &write, 0});
    return graph;
}

void built_graph(void)
{
    Bench bench = bench_open_warm();
    CUevent event;
    CUgraph copy;
    CUgraphNode adder;
    CUuserObject object;
    uint32_t destroyed = 1, number = 200;
    CALL(cuEventCreate(&event, 0));
    CUgraph graph = build(bench, event, &adder);
    CALL(
        cuUserObjectCreate(&object, &destroyed, double_word, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    CALL(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    CUgraphExec exec = instantiate(graph);
    CHECK(run(bench, exec) == 114 && bench.word[1] == 114 && bench.word[2] == 9);

    CUDA_KERNEL_NODE_PARAMS params = adding(bench, (void *[]){&bench.word, &number});
    CALL(cuGraphClone(&copy, graph));
    CALL(cuGraphExecKernelNodeSetParams(exec, adder, &params));
    CHECK(run(bench, exec) == 214);
    CALL(cuGraphExecUpdate(exec, copy, &(CUgraphExecUpdateResultInfo){0}));
    CHECK(run(bench, exec) == 114);

    CHECK(chdir(scratch) == 0);
    CALL(cuGraphDebugDotPrint(graph, "graph.dot", 0));
    CALL(cuGraphExecDestroy(exec));
    CALL(cuGraphDestroy(copy));
    CALL(cuGraphDestroy(graph));
    CHECK(destroyed == 2);
    bench_close(bench);
}

// Capture. As on a GPU, a call that fails spoils it, and the program must start again.

static void note(CUresult *first_error, CUresult status)
{
    CHECK(!status || status == CUDA_ERROR_OUT_OF_MEMORY ||
          (*first_error && status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED));
    if (!*first_error)
        *first_error = status;
}

static CUresult capture(Bench bench, CUstream side, CUevent event, CUgraph *graph)
{
    CUresult error = cuStreamBeginCapture(bench.stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    if (error)
        return error;
    note(&error, launch(bench, "add", 1, bench.stream, 1));
    if (!error)
        note(&error, cuEventRecord(event, bench.stream));
    if (!error)
        note(&error, cuStreamWaitEvent(side, event, 0));
    if (!error)
        note(&error, cuLaunchHostFunc(side, double_word, bench.word));
    if (!error)
        note(&error, cuEventRecord(event, side));
    if (!error)
        note(&error, cuStreamWaitEvent(bench.stream, event, 0));
    if (!error)
        note(&error, cuStreamUpdateCaptureDependencies(bench.stream, NULL, NULL, 0, 0));
    note(&error, launch(bench, "add", 1, bench.stream, 10));
    CUresult end = cuStreamEndCapture(bench.stream, graph);
    note(&error, end);
    CHECK(!error == !end); // a graph that lacks a node or an edge is never handed out
    return error;
}

void captured_graph(void)
{
    Bench bench = bench_open_warm();
    CUstream side;
    CUevent event;
    CUgraph graph;
    CALL(cuStreamCreate(&side, 0));
    CALL(cuEventCreate(&event, 0));
    CALL(capture(bench, side, event, &graph));
    CUgraphExec exec = instantiate(graph);
    CALL(cuGraphDestroy(graph));
    CHECK(run(bench, exec) == 12);
    CALL(cuGraphExecDestroy(exec));
    bench_close(bench);
}

static CUdeviceptr add_allocation(CUgraph graph, CUgraphNode *node)
{
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
                                .alloc = {.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                        .location = THIS_DEVICE},
                                          .bytesize = 5000}};
    *node = add_node(graph, *node, &params);
    return params.alloc.dptr;
}

// One allocation is freed by the graph, and one by a stream, when the graph is gone.
void graph_memory(void)
{
    Bench bench = bench_open_warm();
    CUgraph graph = new_graph();
    CUgraphNode node = NULL;
    CUdeviceptr kept = add_allocation(graph, &node), passing = add_allocation(graph, &node);
    node = ADD_NODE(graph, node, MEMSET, .memset = {kept, 0, 77, 4, 1, 1, bench.context});
    ADD_NODE(graph, node, MEM_FREE, .free = {passing});
    CUgraphExec exec = instantiate(graph);
    CALL(cuGraphDestroy(graph));
    CALL(delay(bench.stream));
    CALL(cuGraphLaunch(exec, bench.stream));
    CALL(cuGraphExecDestroy(exec));
    CALL(cuMemcpyDtoHAsync(bench.word, kept, sizeof *bench.word, bench.stream));
    CHECK(cuMemFreeAsync(kept, bench.stream) == CUDA_SUCCESS);
    CALL(cuStreamSynchronize(bench.stream));
    CHECK(*bench.word == 77);
    bench_close(bench);
}

// The body is launched when the condition is known, and a failure then can only be sticky.
void conditional_graph(void)
{
    Bench bench = bench_open_warm();
    CUgraph graph = new_graph();
    CUgraphNodeParams params = {
        .type = CU_GRAPH_NODE_TYPE_CONDITIONAL,
        .conditional = {.type = CU_GRAPH_COND_TYPE_IF, .size = 2, .ctx = bench.context}};
    CALL(cuGraphConditionalHandleCreate(&params.conditional.handle, graph, bench.context, 1,
                                        CU_GRAPH_COND_ASSIGN_DEFAULT));
    add_adder(bench, graph, add_node(graph, NULL, &params), 10);
    add_adder(bench, params.conditional.phGraph_out[0], NULL, 1);
    add_adder(bench, params.conditional.phGraph_out[1], NULL, 2);
    CUgraphExec exec = instantiate(graph);
    recover_if_stuck = replace_failed_context;
    CHECK(run(bench, exec) == 11);
    CALL(cuGraphExecDestroy(exec));
    CALL(cuGraphDestroy(graph));
    bench_close(bench);
}
