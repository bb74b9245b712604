// A small ordered set of edges.
#include "cpu/graph/edges.h"

#include <string.h>

// The node's index, or `count` if it is absent.
static size_t find(const Edges *edges, CUgraphNode node)
{
    size_t index = 0;
    while (index < edges->count && edges->nodes[index] != node)
        index++;
    return index;
}

bool edges_have(const Edges *edges, CUgraphNode node)
{
    return find(edges, node) < edges->count;
}

static CUresult reserve(Edges *edges, size_t count)
{
    if (count <= edges->capacity)
        return CUDA_SUCCESS;
    size_t capacity = max_u64(count, 2 * edges->capacity);
    CUgraphNode *nodes = reallocarray(edges->nodes, capacity, sizeof *nodes);
    REQUIRE(nodes, OUT_OF_MEMORY);
    edges->nodes = nodes;
    CUgraphEdgeData *data = reallocarray(edges->data, capacity, sizeof *data);
    REQUIRE(data, OUT_OF_MEMORY);
    edges->data = data;
    edges->capacity = capacity;
    return CUDA_SUCCESS;
}

CUresult edges_add(Edges *edges, const CUgraphNode *nodes, const CUgraphEdgeData *data,
                   size_t count)
{
    TRY(reserve(edges, edges->count + count));
    for (size_t i = 0; i < count; i++) {
        if (edges_have(edges, nodes[i]))
            continue;
        edges->data[edges->count] = data ? data[i] : (CUgraphEdgeData){0};
        edges->nodes[edges->count++] = nodes[i];
    }
    return CUDA_SUCCESS;
}

void edges_remove(Edges *edges, CUgraphNode node)
{
    size_t index = find(edges, node);
    if (index == edges->count)
        return;
    size_t later = --edges->count - index;
    memmove(edges->nodes + index, edges->nodes + index + 1, later * sizeof *edges->nodes);
    memmove(edges->data + index, edges->data + index + 1, later * sizeof *edges->data);
}

void edges_release(Edges *edges)
{
    free(edges->nodes);
    free(edges->data);
    *edges = (Edges){0};
}
