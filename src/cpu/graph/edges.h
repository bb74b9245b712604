// The nodes that something in a graph follows, as the two parallel arrays that the API uses.
#pragma once

#include "cpu/entry.h"

typedef struct Edges {
    CUgraphNode *nodes;
    CUgraphEdgeData *data;
    size_t count, capacity;
} Edges;

bool edges_have(const Edges *edges, CUgraphNode node);

// Adds the nodes that are absent. `data` may be NULL, for ordinary edges.
CUresult edges_add(Edges *edges, const CUgraphNode *nodes, const CUgraphEdgeData *data,
                   size_t count);

void edges_remove(Edges *edges, CUgraphNode node);
void edges_release(Edges *edges);
