// Makes, updates and destroys executable graphs.
#include "cpu/context.h"
#include "cpu/graph/graph.h"
#include "cpu/queue/scheduler.h"

static ObjectType exec_type = {.size = sizeof(struct CUgraphExec_st)};

bool is_exec(CUgraphExec exec)
{
    return object_is(exec, &exec_type);
}

// Making and destroying

static CUresult put_in_order(CUgraphExec exec, CUgraph graph)
{
    size_t count;
    if (!graph->order) {
        REQUIRE(graph->order = calloc(graph->count + 1, sizeof *graph->order), OUT_OF_MEMORY);
        TRY(graph_sort(graph, graph->nodes, graph->count, graph->order, &count));
    }
    for (size_t i = 0; i < graph->count; i++) {
        const CUgraph *children;
        for (size_t child = 0; child < node_children(&graph->nodes[i]->operation, &children);
             child++) {
            exec->has_children = true;
            TRY(put_in_order(exec, children[child]));
        }
    }
    return CUDA_SUCCESS;
}

static CUresult copy_in_order(CUgraph *copy, CUgraphExec exec, CUgraph graph)
{
    TRY(graph_clone(copy, graph));
    CUresult status = put_in_order(exec, *copy);
    if (status)
        object_delete(*copy);
    return status;
}

typedef struct RetireTask {
    Task task;
    CUgraph graph;
} RetireTask;

static void run_retire(Task *task, Seat *no_seat)
{
    (void)no_seat;
    object_delete(((RetireTask *)task)->graph);
}

// Deletes the exec's graph, once no launch needs what it holds.
static void retire_graph(CUgraphExec exec)
{
    if (!task_is_finished(exec->last) && (exec->has_children || exec->graph->holdings)) {
        SCOPED_TASK *task = task_new(TASK_BLOCKING, run_retire, sizeof(RetireTask));
        if (task && task_follow(task, exec->last)) {
            ((RetireTask *)task)->graph = exec->graph;
            task_submit(task);
            return;
        }
        task_wait(exec->last);
    }
    object_delete(exec->graph);
}

CUresult cpu_cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph graph, unsigned long long flags)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(made && flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY, INVALID_VALUE);
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        return refuse_feature("launching graphs from kernels");
    CUgraphExec exec = object_new(&exec_type, NULL);
    REQUIRE(exec, OUT_OF_MEMORY);
    exec->flags = flags & ~CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
    CUresult status = copy_in_order(&exec->graph, exec, graph);
    if (!status)
        return ANSWER(made, exec);
    object_delete(exec);
    return status;
}

CUresult cpu_cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                          CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    REQUIRE(params, INVALID_VALUE);
    CUresult status = cpu_cuGraphInstantiateWithFlags(exec, graph, params->flags);
    params->hErrNode_out = NULL;
    params->result_out = status ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return status;
}

CUresult cpu_cuGraphExecDestroy(CUgraphExec exec)
{
    REQUIRE(is_exec(exec), INVALID_VALUE);
    retire_graph(exec);
    task_release(exec->last);
    object_delete(exec);
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags)
{
    REQUIRE(is_exec(exec), INVALID_VALUE);
    return ANSWER(flags, exec->flags);
}

// Updating

// Pairs the nodes in the order of their making. False, with `info` filled in, where they differ.
static bool have_same_shape(CUgraph old, CUgraph new, CUgraphExecUpdateResultInfo *info)
{
    *info = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
    if (old->count != new->count)
        return false;
    for (size_t i = 0; i < new->count; i++) {
        CUgraphNode before = old->nodes[i], node = new->nodes[i];
        *info =
            (CUgraphExecUpdateResultInfo){CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node, NULL};
        if (before->after.count != node->after.count)
            return false;
        for (size_t edge = 0; edge < node->after.count; edge++) {
            info->errorFromNode = node->after.nodes[edge];
            if (before->after.nodes[edge]->index != node->after.nodes[edge]->index)
                return false;
        }
        *info =
            (CUgraphExecUpdateResultInfo){CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node, NULL};
        const CUgraph *old_children, *children;
        size_t count = node_children(&node->operation, &children);
        if (before->operation.params.type != node->operation.params.type ||
            node_children(&before->operation, &old_children) != count)
            return false;
        for (size_t child = 0; child < count; child++)
            if (!have_same_shape(old_children[child], children[child], info))
                return false;
    }
    *info = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_SUCCESS};
    return true;
}

// After an update the caller still names nodes by the graph that was instantiated.
static void inherit_identities(CUgraph new, CUgraph old)
{
    for (size_t i = 0; i < new->count; i++) {
        new->nodes[i]->original_id = old->nodes[i]->original_id;
        new->nodes[i]->is_disabled = old->nodes[i]->is_disabled;
        const CUgraph *old_children, *children;
        node_children(&old->nodes[i]->operation, &old_children);
        for (size_t child = 0; child < node_children(&new->nodes[i]->operation, &children); child++)
            inherit_identities(children[child], old_children[child]);
    }
}

CUresult cpu_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info)
{
    CUgraph copy;
    REQUIRE(is_exec(exec) && is_graph(graph) && info, INVALID_VALUE);
    REQUIRE(have_same_shape(exec->graph, graph, info), GRAPH_EXEC_UPDATE_FAILURE);
    info->result = CU_GRAPH_EXEC_UPDATE_ERROR;
    TRY(copy_in_order(&copy, exec, graph));
    inherit_identities(copy, exec->graph);
    retire_graph(exec);
    exec->graph = copy;
    info->result = CU_GRAPH_EXEC_UPDATE_SUCCESS;
    return CUDA_SUCCESS;
}

static CUgraphNode find_copy(CUgraph graph, CUgraphNode original)
{
    CUgraphNode found = NULL;
    cpu_cuGraphNodeFindInClone(&found, original, graph);
    for (size_t i = 0; !found && i < graph->count; i++) {
        const CUgraph *children;
        size_t count = node_children(&graph->nodes[i]->operation, &children);
        for (size_t child = 0; !found && child < count; child++)
            found = find_copy(children[child], original);
    }
    return found;
}

// Finds the exec's copy of a node, and waits until that may be changed.
static CUresult find_to_change(CUgraphExec exec, CUgraphNode *node)
{
    REQUIRE(is_exec(exec) && (*node = find_copy(exec->graph, *node)), INVALID_VALUE);
    if ((*node)->graph != exec->graph || (*node)->operation.params.type == CU_GRAPH_NODE_TYPE_GRAPH)
        task_wait(exec->last);
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params)
{
    TRY(find_to_change(exec, &node));
    REQUIRE(params && params->type == node->operation.params.type, INVALID_VALUE);
    if (params->type != CU_GRAPH_NODE_TYPE_GRAPH)
        return node_replace(node, params);

    CUgraphExecUpdateResultInfo info;
    CUgraph *child = &node->operation.params.graph.graph, copy;
    REQUIRE(is_graph(params->graph.graph) && have_same_shape(*child, params->graph.graph, &info),
            INVALID_VALUE);
    TRY(copy_in_order(&copy, exec, params->graph.graph));
    inherit_identities(copy, *child);
    object_delete(*child);
    return ANSWER(child, copy);
}

static bool can_be_disabled(CUgraphNode node)
{
    return node->operation.params.type <= CU_GRAPH_NODE_TYPE_MEMSET;
}

CUresult cpu_cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned enabled)
{
    TRY(find_to_change(exec, &node));
    REQUIRE(can_be_disabled(node), INVALID_VALUE);
    node->is_disabled = !enabled;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned *enabled)
{
    REQUIRE(is_exec(exec) && (node = find_copy(exec->graph, node)), INVALID_VALUE);
    REQUIRE(can_be_disabled(node), INVALID_VALUE);
    return ANSWER(enabled, !node->is_disabled);
}
