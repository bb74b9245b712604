// The shape of a graph: its nodes and edges.
#include "cpu/graph/graph.h"

#include <inttypes.h>
#include <stdio.h>

static void dispose_node(void *object)
{
    CUgraphNode node = object;
    operation_release(&node->operation);
    edges_release(&node->after);
}

static void dispose_graph(void *object)
{
    CUgraph graph = object;
    for (size_t i = 0; i < graph->count; i++)
        object_delete(graph->nodes[i]);
    holdings_release(graph);
    free(graph->nodes);
    free(graph->order);
}

static ObjectType node_type = {.size = sizeof(struct CUgraphNode_st), .dispose = dispose_node};
static ObjectType graph_type = {.size = sizeof(struct CUgraph_st), .dispose = dispose_graph};

bool is_graph(CUgraph graph)
{
    return object_is(graph, &graph_type);
}

bool is_node(CUgraphNode node)
{
    return object_is(node, &node_type);
}

bool are_nodes_of(CUgraph graph, const CUgraphNode *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!nodes || !is_node(nodes[i]) || nodes[i]->graph != graph)
            return false;
    return is_graph(graph);
}

// The operation is adopted last, since giving it up again would destroy a child that was moved in.
static CUresult fill_node(CUgraphNode node, const Edges *after, Operation operation, bool is_copy)
{
    TRY(edges_add(&node->after, after->nodes, after->data, after->count));
    REQUIRE(node->after.count == after->count, INVALID_VALUE); // or a node was named twice
    TRY(operation_adopt(&operation, node->graph, is_copy));
    return ANSWER(&node->operation, operation);
}

static CUresult append_node(CUgraphNode *made, CUgraph graph, const Edges *after,
                            const Operation *operation, bool is_copy)
{
    if (graph->count == graph->capacity) {
        CUgraphNode *nodes = reallocarray(graph->nodes, 2 * graph->count + 8, sizeof *nodes);
        REQUIRE(nodes, OUT_OF_MEMORY);
        graph->nodes = nodes;
        graph->capacity = 2 * graph->count + 8;
    }
    CUgraphNode node = object_new(&node_type, NULL);
    REQUIRE(node, OUT_OF_MEMORY);
    node->graph = graph;
    node->index = graph->count;
    node->id = unique_id();
    node->operation.params.type = CU_GRAPH_NODE_TYPE_EMPTY;
    CUresult status = fill_node(node, after, *operation, is_copy);
    if (status) {
        object_delete(node);
        return status;
    }
    graph->nodes[graph->count++] = node;
    return ANSWER(made, node);
}

CUresult graph_add(CUgraphNode *node, CUgraph graph, const Edges *after, const Operation *operation)
{
    return append_node(node, graph, after, operation, false);
}

static CUresult copy_contents(CUgraph copy, CUgraph graph)
{
    TRY(holdings_copy(copy, graph));
    for (size_t i = 0; i < graph->count; i++) {
        CUgraphNode node, original = graph->nodes[i];
        TRY(append_node(&node, copy, &original->after, &original->operation, true));
        node->original_id = original->id;
        node->access_window = original->access_window;
        node->is_disabled = original->is_disabled;
    }
    for (size_t i = 0; i < graph->count; i++) {
        Edges *copied = &copy->nodes[i]->after;
        for (size_t edge = 0; edge < copied->count; edge++)
            copied->nodes[edge] = copy->nodes[copied->nodes[edge]->index];
    }
    return CUDA_SUCCESS;
}

CUresult graph_clone(CUgraph *copy, CUgraph graph)
{
    REQUIRE(is_graph(graph), INVALID_VALUE);
    TRY(cpu_cuGraphCreate(copy, 0));
    CUresult status = copy_contents(*copy, graph);
    if (status) {
        object_delete(*copy);
        *copy = NULL;
    }
    return status;
}

// A depth-first search with its path in a list, since a captured stream can be very long.
CUresult graph_sort(CUgraph graph, const CUgraphNode *from, size_t from_count, CUgraphNode *sorted,
                    size_t *sorted_count)
{
    struct Visit {
        enum { UNSEEN, ON_PATH, SORTED } state;
        size_t next_edge;
        CUgraphNode came_from;
    } *visits = calloc(graph->count + 1, sizeof *visits);
    REQUIRE(visits, OUT_OF_MEMORY);
    bool has_cycle = false;
    *sorted_count = 0;
    for (size_t i = 0; i < from_count; i++) {
        for (CUgraphNode node = from[i]; node && visits[node->index].state != SORTED;) {
            struct Visit *visit = &visits[node->index];
            visit->state = ON_PATH;
            if (visit->next_edge == node->after.count) {
                visit->state = SORTED;
                sorted[(*sorted_count)++] = node;
                node = visit->came_from;
                continue;
            }
            CUgraphNode earlier = node->after.nodes[visit->next_edge++];
            has_cycle |= visits[earlier->index].state == ON_PATH;
            if (visits[earlier->index].state == UNSEEN) {
                visits[earlier->index].came_from = node;
                node = earlier;
            }
        }
    }
    free(visits);
    return has_cycle ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cpu_cuGraphCreate(CUgraph *graph, unsigned flags)
{
    REQUIRE(graph && flags == 0, INVALID_VALUE);
    REQUIRE(*graph = object_new(&graph_type, NULL), OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphDestroy(CUgraph graph)
{
    REQUIRE(is_graph(graph) && !graph->is_owned, INVALID_VALUE);
    object_delete(graph);
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphClone(CUgraph *copy, CUgraph graph)
{
    return graph_clone(copy, graph);
}

CUresult cpu_cuGraphNodeFindInClone(CUgraphNode *found, CUgraphNode node, CUgraph copy)
{
    REQUIRE(is_node(node) && is_graph(copy), INVALID_VALUE);
    if (node->index < copy->count && copy->nodes[node->index]->original_id == node->id)
        return ANSWER(found, copy->nodes[node->index]);
    for (size_t i = 0; i < copy->count; i++)
        if (copy->nodes[i]->original_id == node->id)
            return ANSWER(found, copy->nodes[i]);
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuGraphDestroyNode(CUgraphNode node)
{
    REQUIRE(is_node(node), INVALID_VALUE);
    CUgraph graph = node->graph;
    graph->count--;
    for (size_t i = 0; i < graph->count; i++) {
        graph->nodes[i] = graph->nodes[i + (i >= node->index)];
        graph->nodes[i]->index = i;
        edges_remove(&graph->nodes[i]->after, node);
    }
    object_delete(node);
    return CUDA_SUCCESS;
}

static CUresult add_edge(CUgraphNode from, CUgraphNode to, const CUgraphEdgeData *data)
{
    REQUIRE(from != to && !edges_have(&to->after, from), INVALID_VALUE);
    return edges_add(&to->after, &from, data, 1);
}

// This and the next change all of the edges or none.
CUresult cpu_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                    const CUgraphEdgeData *data, size_t count)
{
    REQUIRE(are_nodes_of(graph, from, count) && are_nodes_of(graph, to, count), INVALID_VALUE);
    for (size_t i = 0; i < count; i++) {
        CUresult status = add_edge(from[i], to[i], data ? &data[i] : NULL);
        if (status) {
            while (i--)
                edges_remove(&to[i]->after, from[i]);
            return status;
        }
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                       const CUgraphNode *to, const CUgraphEdgeData *data,
                                       size_t count)
{
    (void)data; // two nodes have at most one edge
    REQUIRE(are_nodes_of(graph, from, count) && are_nodes_of(graph, to, count), INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        REQUIRE(edges_have(&to[i]->after, from[i]), INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        edges_remove(&to[i]->after, from[i]);
    return CUDA_SUCCESS;
}

// Questions

// An answer of nodes or edges. With no array to fill, the caller asks only how many there are.
typedef struct Listing {
    CUgraphNode *from, *to;
    CUgraphEdgeData *data;
    size_t *size, count;
    bool is_lossy; // an edge has data, and the caller no place for it
} Listing;

static void list(Listing *listing, CUgraphNode from, CUgraphNode to, CUgraphEdgeData data)
{
    size_t index = listing->count++;
    if (!(listing->from || listing->to) || index >= *listing->size)
        return;
    if (listing->from)
        listing->from[index] = from;
    if (listing->to)
        listing->to[index] = to;
    if (listing->data)
        listing->data[index] = data;
    else
        listing->is_lossy |= data.from_port || data.to_port || data.type;
}

static CUresult end_listing(Listing *listing)
{
    size_t count = listing->count;
    if (listing->from || listing->to) {
        count = min_u64(count, *listing->size);
        while (listing->count < *listing->size)
            list(listing, NULL, NULL, (CUgraphEdgeData){0});
    }
    *listing->size = count;
    return listing->is_lossy ? CUDA_ERROR_LOSSY_QUERY : CUDA_SUCCESS;
}

static CUresult list_nodes(CUgraph graph, bool only_roots, CUgraphNode *nodes, size_t *count)
{
    REQUIRE(is_graph(graph) && count, INVALID_VALUE);
    Listing listing = {.to = nodes, .size = count};
    for (size_t i = 0; i < graph->count; i++)
        if (!only_roots || !graph->nodes[i]->after.count)
            list(&listing, NULL, graph->nodes[i], (CUgraphEdgeData){0});
    return end_listing(&listing);
}

// A NULL `from` or `to` stands for any node.
static CUresult list_edges(CUgraph graph, CUgraphNode from, CUgraphNode to, Listing listing)
{
    REQUIRE(listing.size, INVALID_VALUE);
    for (size_t i = to ? to->index : 0; i < (to ? to->index + 1 : graph->count); i++) {
        const Edges *after = &graph->nodes[i]->after;
        for (size_t edge = 0; edge < after->count; edge++)
            if (!from || after->nodes[edge] == from)
                list(&listing, after->nodes[edge], graph->nodes[i], after->data[edge]);
    }
    return end_listing(&listing);
}

CUresult cpu_cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes(graph, false, nodes, count);
}

CUresult cpu_cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes(graph, true, nodes, count);
}

CUresult cpu_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                             CUgraphEdgeData *data, size_t *count)
{
    REQUIRE(is_graph(graph) && !from == !to, INVALID_VALUE);
    return list_edges(graph, NULL, NULL,
                      (Listing){.from = from, .to = to, .data = data, .size = count});
}

CUresult cpu_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data,
                                        size_t *count)
{
    REQUIRE(is_node(node), INVALID_VALUE);
    return list_edges(node->graph, NULL, node,
                      (Listing){.from = nodes, .data = data, .size = count});
}

CUresult cpu_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes,
                                          CUgraphEdgeData *data, size_t *count)
{
    REQUIRE(is_node(node), INVALID_VALUE);
    return list_edges(node->graph, node, NULL, (Listing){.to = nodes, .data = data, .size = count});
}

// Drawing

static void draw(FILE *file, CUgraph graph)
{
    static const char *const names[] = {
        [CU_GRAPH_NODE_TYPE_KERNEL] = "kernel",
        [CU_GRAPH_NODE_TYPE_MEMCPY] = "copy",
        [CU_GRAPH_NODE_TYPE_MEMSET] = "fill",
        [CU_GRAPH_NODE_TYPE_HOST] = "host function",
        [CU_GRAPH_NODE_TYPE_GRAPH] = "child graph",
        [CU_GRAPH_NODE_TYPE_EMPTY] = "empty",
        [CU_GRAPH_NODE_TYPE_WAIT_EVENT] = "wait for event",
        [CU_GRAPH_NODE_TYPE_EVENT_RECORD] = "record event",
        [CU_GRAPH_NODE_TYPE_MEM_ALLOC] = "allocate",
        [CU_GRAPH_NODE_TYPE_MEM_FREE] = "free",
        [CU_GRAPH_NODE_TYPE_BATCH_MEM_OP] = "wait for and write values",
        [CU_GRAPH_NODE_TYPE_CONDITIONAL] = "conditional",
    };
    for (size_t i = 0; i < graph->count; i++) {
        CUgraphNode node = graph->nodes[i];
        const CUgraphNodeParams *params = &node->operation.params;
        const char *label = names[params->type];
        if (params->type == CU_GRAPH_NODE_TYPE_KERNEL)
            cpu_cuFuncGetName(&label, params->kernel.func);
        fprintf(file, "n%" PRIu64 " [label=\"%s\"];\n", node->id, label);
        for (size_t edge = 0; edge < node->after.count; edge++)
            fprintf(file, "n%" PRIu64 " -> n%" PRIu64 ";\n", node->after.nodes[edge]->id, node->id);
        const CUgraph *children;
        for (size_t child = 0; child < node_children(&node->operation, &children); child++) {
            fprintf(file, "subgraph cluster_%" PRIu64 "_%zu {\nlabel=\"in n%" PRIu64 "\";\n",
                    node->id, child, node->id);
            draw(file, children[child]);
            fputs("}\n", file);
        }
    }
}

CUresult cpu_cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
    (void)flags; // they ask for detail
    REQUIRE(is_graph(graph) && path, INVALID_VALUE);
    FILE *file = fopen(path, "we");
    if (!file)
        return system_error(CUDA_ERROR_OPERATING_SYSTEM);
    fputs("digraph dot {\n", file);
    draw(file, graph);
    fputs("}\n", file);
    bool has_failed = ferror(file);
    REQUIRE(fclose(file) == 0 && !has_failed, OPERATING_SYSTEM);
    return CUDA_SUCCESS;
}
