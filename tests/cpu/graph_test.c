// Calls on graphs that fail must change nothing, and a launch must keep the order of its effects.
#include "scenario.h"

#define INVALID(call) CHECK((call) == CUDA_ERROR_INVALID_VALUE)

static CUgraph new_graph(void)
{
    CUgraph graph;
    OK(cuGraphCreate(&graph, 0));
    return graph;
}

static CUgraphNode add(CUgraph graph, CUgraphNode after, CUgraphNodeParams *params)
{
    CUgraphNode node;
    OK(cuGraphAddNode(&node, graph, &after, NULL, after != NULL, params));
    return node;
}

#define PARAMS(TYPE, ...) (&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##TYPE, __VA_ARGS__})
#define MOVED(child) PARAMS(GRAPH, .graph = {child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE})
#define SETTING(word, value) \
    PARAMS(MEMSET, .memset = {(CUdeviceptr)(word), 0, value, 4, 1, 1, NULL})

static CUgraphExec instantiate(CUgraph graph)
{
    CUgraphExec exec;
    OK(cuGraphInstantiateWithFlags(&exec, graph, 0));
    return exec;
}

static size_t edge_count(CUgraph graph)
{
    size_t count;
    OK(cuGraphGetEdges(graph, NULL, NULL, NULL, &count));
    return count;
}

static void change_edges(void)
{
    open_device();
    CUgraph graph = new_graph();
    CUgraphNode a = add(graph, NULL, PARAMS(EMPTY, )), b = add(graph, NULL, PARAMS(EMPTY, ));
    CUgraphNode twice_a[] = {a, a}, twice_b[] = {b, b}, forth[] = {a, b}, back[] = {b, a};
    INVALID(cuGraphAddDependencies(graph, twice_a, twice_b, NULL, 2));
    CHECK(edge_count(graph) == 0);
    OK(cuGraphAddDependencies(graph, &a, &b, NULL, 1));
    INVALID(cuGraphRemoveDependencies(graph, forth, back, NULL, 2));
    CHECK(edge_count(graph) == 1);
}

static void move_children(void)
{
    open_device();
    CUgraph outer = new_graph(), inner = new_graph();
    CUgraphNode node = add(outer, NULL, PARAMS(EMPTY, )), twice[] = {node, node};
    INVALID(cuGraphAddNode(&node, outer, twice, NULL, 2, MOVED(inner)));
    add(outer, NULL, MOVED(inner));
    INVALID(cuGraphAddNode(&node, inner, NULL, NULL, 0, MOVED(outer)));
    OK(cuGraphDestroy(outer));
}

// The chain is long enough to overflow the stack if it were given up by recursion.
static void free_what_is_not_allocated(void)
{
    open_device();
    uint32_t *word = new_words(1);
    CUgraph allocating = new_graph(), freeing = new_graph();
    CUgraphNodeParams *allocation =
        PARAMS(MEM_ALLOC,
               .alloc = {.poolProps.location.type = CU_MEM_LOCATION_TYPE_DEVICE, .bytesize = 4});
    add(allocating, NULL, allocation);
    CUgraphNode last = add(freeing, NULL, SETTING(word, 7));
    for (int i = 0; i < 300 * 1000; i++)
        last = add(freeing, last, PARAMS(EMPTY, ));
    add(freeing, last, PARAMS(MEM_FREE, .free = {allocation->alloc.dptr}));
    CUgraphExec exec = instantiate(freeing);
    INVALID(cuGraphLaunch(exec, NULL));
    OK(cuCtxSynchronize());
    CHECK(*word == 0);
    OK(cuGraphLaunch(instantiate(allocating), NULL));
    OK(cuGraphLaunch(exec, NULL));
    OK(cuCtxSynchronize());
    CHECK(*word == 7);
}

// The event's earlier record is not reached until the graph has ended.
static void wait_for_own_record(void)
{
    open_device();
    uint32_t *flag = new_words(1);
    CUstream held, stream;
    CUevent event;
    OK(cuStreamCreate(&held, 0));
    OK(cuStreamCreate(&stream, 0));
    OK(cuEventCreate(&event, 0));
    OK(cuStreamWaitValue32(held, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ));
    OK(cuEventRecord(event, held));
    CUgraph graph = new_graph();
    CUgraphNode node = add(graph, NULL, PARAMS(EVENT_RECORD, .eventRecord = {event}));
    node = add(graph, node, PARAMS(WAIT_EVENT, .eventWait = {event}));
    add(graph, node, SETTING(flag, 1));
    OK(cuGraphLaunch(instantiate(graph), stream));
    OK(cuCtxSynchronize());
    CHECK(*flag == 1);
}

static void capture_launch_with_disabled_node(void)
{
    open_device();
    uint32_t *words = new_words(2);
    CUstream stream;
    CUgraph graph = new_graph(), captured;
    CUgraphNode disabled = add(graph, NULL, SETTING(words, 1));
    add(graph, disabled, SETTING(words + 1, 2));
    CUgraphExec exec = instantiate(graph);
    OK(cuGraphNodeSetEnabled(exec, disabled, false));
    OK(cuStreamCreate(&stream, 0));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuGraphLaunch(exec, stream));
    OK(cuStreamEndCapture(stream, &captured));
    OK(cuGraphLaunch(instantiate(captured), stream));
    OK(cuCtxSynchronize());
    CHECK(words[0] == 0 && words[1] == 2);
}

static void run(void **scenario)
{
    scenario_run((void (*)(void))(*scenario), NULL);
}

#define CASE(scenario) {.name = #scenario, .test_func = run, .initial_state = (void *)(scenario)}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(change_edges),
        CASE(move_children),
        CASE(free_what_is_not_allocated),
        CASE(wait_for_own_record),
        CASE(capture_launch_with_disabled_node),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
