// What a node does: keeping its operation, and the entry points for each type of node.
#include "cpu/graph/graph.h"
#include "cpu/kernel/kernel.h"
#include "cpu/queue/native.h"
#include "cpu/queue/stream.h"

#include <string.h>

size_t node_children(const Operation *operation, const CUgraph **children)
{
    const CUgraphNodeParams *params = &operation->params;
    bool is_conditional = params->type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
    *children = is_conditional ? params->conditional.phGraph_out : &params->graph.graph;
    return is_conditional ? params->conditional.size : params->type == CU_GRAPH_NODE_TYPE_GRAPH;
}

// One block holds the pointers to the arguments, and then the arguments.
static CUresult adopt_kernel(CUDA_KERNEL_NODE_PARAMS *params)
{
    TRY(launch_function(params, &params->func));
    const PtxFunction *kernel = params->func->ptx;
    const PtxVariables *parameters = &kernel->signature.parameters;
    size_t table_size = align_up((parameters->count + 1) * sizeof(void *), 16);
    void **table = calloc(1, table_size + kernel->kernel.parameter_size);
    REQUIRE(table, OUT_OF_MEMORY);
    char *buffer = (char *)table + table_size;
    launch_pack(buffer, kernel, params->kernelParams, params->extra); // they have been checked
    for (uint32_t i = 0; i < parameters->count; i++)
        table[i] = buffer + parameters->items[i]->offset;
    params->kernelParams = table;
    params->extra = NULL;
    return CUDA_SUCCESS;
}

static CUresult adopt_values(CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    CUstreamBatchMemOpParams *steps = calloc(params->count + 1, sizeof *steps);
    REQUIRE(steps, OUT_OF_MEMORY);
    params->paramArray = memcpy(steps, params->paramArray, params->count * sizeof *steps);
    return CUDA_SUCCESS;
}

static bool is_inside(CUgraph inner, CUgraph outer)
{
    for (size_t i = 0; i < outer->count; i++) {
        const CUgraph *children;
        size_t count = node_children(&outer->nodes[i]->operation, &children);
        for (size_t child = 0; child < count; child++)
            if (children[child] == inner || is_inside(inner, children[child]))
                return true;
    }
    return false;
}

static CUresult adopt_child(CUDA_CHILD_GRAPH_NODE_PARAMS *params, CUgraph parent)
{
    REQUIRE(is_graph(params->graph) && params->graph != parent, INVALID_VALUE);
    if (params->ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE)
        REQUIRE(!params->graph->is_owned && !is_inside(parent, params->graph), INVALID_VALUE);
    else
        TRY(graph_clone(&params->graph, params->graph));
    params->graph->is_owned = true;
    params->ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE;
    return CUDA_SUCCESS;
}

static CUresult adopt_conditional(Operation *operation, bool is_copy)
{
    static const unsigned most_bodies[] = {[CU_GRAPH_COND_TYPE_IF] = 2,
                                           [CU_GRAPH_COND_TYPE_WHILE] = 1,
                                           [CU_GRAPH_COND_TYPE_SWITCH] = UINT32_MAX};
    CUDA_CONDITIONAL_NODE_PARAMS *params = &operation->params.conditional;
    REQUIRE(params->handle && params->type < COUNT_OF(most_bodies), INVALID_VALUE);
    REQUIRE(params->size >= 1 && params->size <= most_bodies[params->type], INVALID_VALUE);
    const CUgraph *originals = params->phGraph_out;
    REQUIRE(params->phGraph_out = calloc(params->size, sizeof(CUgraph)), OUT_OF_MEMORY);
    for (unsigned i = 0; i < params->size; i++) {
        CUgraph *body = &params->phGraph_out[i];
        CUresult status = is_copy ? graph_clone(body, originals[i]) : cpu_cuGraphCreate(body, 0);
        if (status) {
            operation_release(operation);
            return status;
        }
        (*body)->is_owned = true;
    }
    return CUDA_SUCCESS;
}

CUresult operation_adopt(Operation *operation, CUgraph graph, bool is_copy)
{
    CUgraphNodeParams *params = &operation->params;
    SCOPED_TASK *trial = NULL;
    if (!is_copy)
        TRY(operation_task(operation, &trial));
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return adopt_kernel(&params->kernel);
    case CU_GRAPH_NODE_TYPE_HOST:
        if (as_native(params))
            REQUIRE(params->host.userData = native_copy(as_native(params)), OUT_OF_MEMORY);
        break;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return adopt_values(&params->memOp);
    case CU_GRAPH_NODE_TYPE_GRAPH: return adopt_child(&params->graph, graph);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return adopt_conditional(operation, is_copy);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        return is_copy ? CUDA_SUCCESS : graph_memory_new(graph, &params->alloc);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        return is_copy ? CUDA_SUCCESS : graph_memory_hold(graph, params->free.dptr);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        REQUIRE(is_event(params->eventWait.event), INVALID_VALUE);
        break;
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT: return refuse_feature("external semaphores");
    default: REQUIRE(params->type <= CU_GRAPH_NODE_TYPE_CONDITIONAL, INVALID_VALUE);
    }
    return CUDA_SUCCESS;
}

void operation_release(Operation *operation)
{
    const CUgraph *children;
    for (size_t i = 0; i < node_children(operation, &children); i++)
        object_delete(children[i]);
    CUgraphNodeParams *params = &operation->params;
    if (params->type == CU_GRAPH_NODE_TYPE_KERNEL)
        free(params->kernel.kernelParams);
    else if (params->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
        free(params->memOp.paramArray);
    else if (params->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        free(params->conditional.phGraph_out);
    else
        free(as_native(params));
}

static CUresult check_type(CUgraphNode node, CUgraphNodeType type)
{
    REQUIRE(is_node(node) && node->operation.params.type == type, INVALID_VALUE);
    return CUDA_SUCCESS;
}

CUresult node_replace(CUgraphNode node, const CUgraphNodeParams *params)
{
    REQUIRE(params, INVALID_VALUE);
    TRY(check_type(node, params->type));
    REQUIRE(params->type != CU_GRAPH_NODE_TYPE_MEM_ALLOC &&
                params->type != CU_GRAPH_NODE_TYPE_MEM_FREE &&
                params->type != CU_GRAPH_NODE_TYPE_CONDITIONAL,
            NOT_SUPPORTED);
    Operation operation = node->operation;
    operation.params = *params;
    TRY(operation_adopt(&operation, node->graph, false));
    operation_release(&node->operation);
    node->operation = operation;
    return CUDA_SUCCESS;
}

// Any type of node

CUresult cpu_cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                            const CUgraphEdgeData *data, size_t count, CUgraphNodeParams *params)
{
    REQUIRE(node && params && are_nodes_of(graph, after, count), INVALID_VALUE);
    Edges edges = {.nodes = (CUgraphNode *)after, .data = (CUgraphEdgeData *)data, .count = count};
    TRY(graph_add(node, graph, &edges, &(Operation){.params = *params}));
    const CUgraphNodeParams *kept = &(*node)->operation.params;
    if (params->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        params->alloc.dptr = kept->alloc.dptr;
    else if (params->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        params->conditional.phGraph_out = kept->conditional.phGraph_out;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params)
{
    return node_replace(node, params);
}

CUresult cpu_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    REQUIRE(is_node(node), INVALID_VALUE);
    return ANSWER(type, node->operation.params.type);
}

// The calls for one type. Each takes a `value`, which `initializer` puts into CUgraphNodeParams.

#define PARAMS(TYPE, ...) (&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##TYPE, __VA_ARGS__})

#define ADD(name, TYPE, parameters, ...)                                                          \
    CUresult cpu_##name(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, \
                        UNPARENTHESIZE parameters)                                                \
    {                                                                                             \
        REQUIRE(value, INVALID_VALUE);                                                            \
        return cpu_cuGraphAddNode(node, graph, after, NULL, count, PARAMS(TYPE, __VA_ARGS__));    \
    }

#define SET(name, TYPE, parameters, ...)                             \
    CUresult cpu_##name(CUgraphNode node, UNPARENTHESIZE parameters) \
    {                                                                \
        REQUIRE(value, INVALID_VALUE);                               \
        return node_replace(node, PARAMS(TYPE, __VA_ARGS__));        \
    }

#define SET_IN_EXEC(name, TYPE, parameters, ...)                                       \
    CUresult cpu_##name(CUgraphExec exec, CUgraphNode node, UNPARENTHESIZE parameters) \
    {                                                                                  \
        REQUIRE(value, INVALID_VALUE);                                                 \
        return cpu_cuGraphExecNodeSetParams(exec, node, PARAMS(TYPE, __VA_ARGS__));    \
    }

#define GET(name, TYPE, parameters, ...)                             \
    CUresult cpu_##name(CUgraphNode node, UNPARENTHESIZE parameters) \
    {                                                                \
        TRY(check_type(node, CU_GRAPH_NODE_TYPE_##TYPE));            \
        const CUgraphNodeParams *kept = &node->operation.params;     \
        return ANSWER(value, __VA_ARGS__);                           \
    }

// For the types whose four calls all take the same structure.
#define PLAIN_NODE(Name, TYPE, Params, field)                                                   \
    ADD(cuGraphAdd##Name##Node, TYPE, (const Params *value), .field = *value)                   \
    SET(cuGraph##Name##NodeSetParams, TYPE, (const Params *value), .field = *value)             \
    SET_IN_EXEC(cuGraphExec##Name##NodeSetParams, TYPE, (const Params *value), .field = *value) \
    GET(cuGraph##Name##NodeGetParams, TYPE, (Params(*value)), kept->field)

#define EVENT_NODE(Name, TYPE)                                                                \
    ADD(cuGraphAdd##Name##Node, TYPE, (CUevent value), .eventWait = {value})                  \
    SET(cuGraph##Name##NodeSetEvent, TYPE, (CUevent value), .eventWait = {value})             \
    SET_IN_EXEC(cuGraphExec##Name##NodeSetEvent, TYPE, (CUevent value), .eventWait = {value}) \
    GET(cuGraph##Name##NodeGetEvent, TYPE, (CUevent * value), kept->eventWait.event)

#define FILL_FIELDS(from) \
    (from).dst, (from).pitch, (from).value, (from).elementSize, (from).width, (from).height

// clang-format off
PLAIN_NODE(Kernel, KERNEL, CUDA_KERNEL_NODE_PARAMS, kernel)
PLAIN_NODE(Host, HOST, CUDA_HOST_NODE_PARAMS, host)
PLAIN_NODE(BatchMemOp, BATCH_MEM_OP, CUDA_BATCH_MEM_OP_NODE_PARAMS, memOp)
EVENT_NODE(EventRecord, EVENT_RECORD)
EVENT_NODE(EventWait, WAIT_EVENT)

ADD(cuGraphAddMemcpyNode, MEMCPY, (const CUDA_MEMCPY3D *value, CUcontext context),
    .memcpy = {.copyCtx = context, .copyParams = *value})
SET(cuGraphMemcpyNodeSetParams, MEMCPY, (const CUDA_MEMCPY3D *value), .memcpy.copyParams = *value)
SET_IN_EXEC(cuGraphExecMemcpyNodeSetParams, MEMCPY, (const CUDA_MEMCPY3D *value, CUcontext context),
    .memcpy = {.copyCtx = context, .copyParams = *value})
GET(cuGraphMemcpyNodeGetParams, MEMCPY, (CUDA_MEMCPY3D *value), kept->memcpy.copyParams)

ADD(cuGraphAddMemsetNode, MEMSET, (const CUDA_MEMSET_NODE_PARAMS *value, CUcontext context),
    .memset = {FILL_FIELDS(*value), context})
SET(cuGraphMemsetNodeSetParams, MEMSET, (const CUDA_MEMSET_NODE_PARAMS *value),
    .memset = {FILL_FIELDS(*value), NULL})
SET_IN_EXEC(cuGraphExecMemsetNodeSetParams, MEMSET,
    (const CUDA_MEMSET_NODE_PARAMS *value, CUcontext context),
    .memset = {FILL_FIELDS(*value), context})
GET(cuGraphMemsetNodeGetParams, MEMSET, (CUDA_MEMSET_NODE_PARAMS *value),
    (CUDA_MEMSET_NODE_PARAMS){FILL_FIELDS(kept->memset)})

ADD(cuGraphAddChildGraphNode, GRAPH, (CUgraph value), .graph.graph = value)
SET_IN_EXEC(cuGraphExecChildGraphNodeSetParams, GRAPH, (CUgraph value), .graph.graph = value)
GET(cuGraphChildGraphNodeGetGraph, GRAPH, (CUgraph *value), kept->graph.graph)

ADD(cuGraphAddMemFreeNode, MEM_FREE, (CUdeviceptr value), .free.dptr = value)
GET(cuGraphMemFreeNodeGetParams, MEM_FREE, (CUdeviceptr *value), kept->free.dptr)
GET(cuGraphMemAllocNodeGetParams, MEM_ALLOC, (CUDA_MEM_ALLOC_NODE_PARAMS *value), kept->alloc)

CUresult cpu_cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                    size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *params)
// clang-format on
{
    REQUIRE(params, INVALID_VALUE);
    TRY(cpu_cuGraphAddNode(node, graph, after, NULL, count, PARAMS(MEM_ALLOC, .alloc = *params)));
    params->dptr = (*node)->operation.params.alloc.dptr;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                 size_t count)
{
    return cpu_cuGraphAddNode(node, graph, after, NULL, count, PARAMS(EMPTY, ));
}

// Attributes of kernel nodes

CUresult cpu_cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                           CUkernelNodeAttrValue *value)
{
    TRY(check_type(node, CU_GRAPH_NODE_TYPE_KERNEL));
    REQUIRE(value && attribute <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING,
            INVALID_VALUE);
    *value = (CUkernelNodeAttrValue){0};
    if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        value->accessPolicyWindow = node->access_window;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        value->cooperative = node->operation.is_cooperative;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY)
        value->priority = node->operation.priority;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                           const CUkernelNodeAttrValue *value)
{
    TRY(check_type(node, CU_GRAPH_NODE_TYPE_KERNEL));
    REQUIRE(value, INVALID_VALUE);
    if (attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        node->access_window = value->accessPolicyWindow;
    return launch_apply_attribute(&node->operation, attribute, value);
}

CUresult cpu_cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from)
{
    TRY(check_type(to, CU_GRAPH_NODE_TYPE_KERNEL));
    TRY(check_type(from, CU_GRAPH_NODE_TYPE_KERNEL));
    to->access_window = from->access_window;
    to->operation.priority = from->operation.priority;
    to->operation.is_cooperative = from->operation.is_cooperative;
    return CUDA_SUCCESS;
}
