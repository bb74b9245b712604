// Graphs of operations. An executable graph is a private copy, put in order.
#pragma once

#include "cpu/graph/edges.h"
#include "cpu/memory/memory.h"
#include "cpu/object.h"
#include "cpu/queue/operation.h"

struct CUgraphNode_st {
    Object object;
    CUgraph graph;
    size_t index;
    uint64_t id, original_id; // the second is that of the node that this is a copy of
    Operation operation;      // it owns whatever this points at
    CUaccessPolicyWindow access_window;
    Edges after;
    bool is_disabled;

    // While a launch is being made.
    Task *task; // which those after the node follow
    TAILQ_ENTRY(CUgraphNode_st) effect_link;
};

// References that a graph holds to a user object.
typedef struct Holding {
    CUuserObject object;
    unsigned count;
    struct Holding *next;
} Holding;

struct CUgraph_st {
    Object object;
    CUgraphNode *nodes; // in the order of their making
    size_t count, capacity;
    CUgraphNode *order; // in an executable graph: each node after those that it follows
    Holding *holdings;
    bool is_owned; // by a node or a capture
};

struct CUgraphExec_st {
    Object object;
    CUgraph graph;
    unsigned long long flags;
    bool has_children; // whose nodes a launch may still need while it runs
    Task *last;        // the end of the latest launch, which the next one follows
};

bool is_exec(CUgraphExec exec);
bool is_graph(CUgraph graph);
bool is_node(CUgraphNode node);
bool are_nodes_of(CUgraph graph, const CUgraphNode *nodes, size_t count);

CUresult graph_clone(CUgraph *copy, CUgraph graph);
CUresult graph_add(CUgraphNode *node, CUgraph graph, const Edges *after,
                   const Operation *operation);

// Lists the nodes that `from` leads back to, each after those that it follows. `sorted` has room
// for all of the graph's. Fails on a cycle.
CUresult graph_sort(CUgraph graph, const CUgraphNode *from, size_t from_count, CUgraphNode *sorted,
                    size_t *sorted_count);

// The graphs inside a node.
size_t node_children(const Operation *operation, const CUgraph **children);

// Checks an operation for a node of the graph, and replaces what it points at by copies. A new
// allocation or conditional node is given its memory or its bodies; a copied one keeps them.
CUresult operation_adopt(Operation *operation, CUgraph graph, bool is_copy);
void operation_release(Operation *operation);

// Gives a node another operation of the same type.
CUresult node_replace(CUgraphNode node, const CUgraphNodeParams *params);

// What graphs own: user objects, and built on those, allocations and conditions.

struct CUuserObject_st {
    Object object;
    void *data;
    CUhostFn destroy;
    _Atomic uint64_t references;
};

CUresult holdings_copy(CUgraph to, CUgraph from);
void holdings_release(CUgraph graph);

CUresult graph_memory_new(CUgraph graph, CUDA_MEM_ALLOC_NODE_PARAMS *params);
CUresult graph_memory_hold(CUgraph graph, CUdeviceptr address);

// Between the launch that allocates it and whatever frees it, memory is live.
void graph_memory_set_live(CUdeviceptr address, bool is_live);
bool graph_memory_is_live(CUdeviceptr address);

// See pool_free.
CUresult graph_memory_free(const Allocation *allocation, CUstream stream);

// A conditional handle is the address of one of these, and kernels store to it.
typedef struct Condition {
    uint32_t value, initial;
    bool is_reset; // at each launch
} Condition;

// NULL if the object is something else.
Condition *as_condition(CUuserObject object);
