// What graphs own. An allocation node's memory and a conditional handle are user objects of ours,
// so they last as long as any copy of the graph does.
#include "cpu/graph/graph.h"
#include "cpu/memory/pool.h"
#include "cpu/queue/stream.h"

#include <limits.h>

static ObjectType user_object_type = {.size = sizeof(struct CUuserObject_st)};

static bool is_reference_count(CUuserObject object, unsigned count)
{
    return object_is(object, &user_object_type) && count >= 1 && count <= INT_MAX;
}

CUresult cpu_cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy,
                                unsigned references, unsigned flags)
{
    REQUIRE(object && destroy && references >= 1 && references <= INT_MAX, INVALID_VALUE);
    REQUIRE(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, INVALID_VALUE);
    REQUIRE(*object = object_new(&user_object_type, NULL), OUT_OF_MEMORY);
    (*object)->data = data;
    (*object)->destroy = destroy;
    (*object)->references = references;
    return CUDA_SUCCESS;
}

CUresult cpu_cuUserObjectRetain(CUuserObject object, unsigned count)
{
    REQUIRE(is_reference_count(object, count), INVALID_VALUE);
    object->references += count;
    return CUDA_SUCCESS;
}

CUresult cpu_cuUserObjectRelease(CUuserObject object, unsigned count)
{
    REQUIRE(is_reference_count(object, count) && count <= object->references, INVALID_VALUE);
    if ((object->references -= count) == 0) {
        object->destroy(object->data);
        object_delete(object);
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                     unsigned flags)
{
    REQUIRE(is_graph(graph) && is_reference_count(object, count), INVALID_VALUE);
    REQUIRE(flags <= CU_GRAPH_USER_OBJECT_MOVE, INVALID_VALUE);
    Holding *holding = malloc(sizeof *holding);
    REQUIRE(holding, OUT_OF_MEMORY);
    *holding = (Holding){object, count, graph->holdings};
    graph->holdings = holding;
    return flags ? CUDA_SUCCESS : cpu_cuUserObjectRetain(object, count);
}

CUresult cpu_cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count)
{
    REQUIRE(is_graph(graph) && is_reference_count(object, count), INVALID_VALUE);
    unsigned released = 0;
    for (Holding *holding = graph->holdings; holding; holding = holding->next) {
        unsigned taken = holding->object == object ? min_u64(holding->count, count - released) : 0;
        holding->count -= taken;
        released += taken;
        if (!holding->count)
            holding->object = NULL;
    }
    return cpu_cuUserObjectRelease(object, released);
}

CUresult holdings_copy(CUgraph to, CUgraph from)
{
    for (Holding *holding = from->holdings; holding; holding = holding->next)
        if (holding->object)
            TRY(cpu_cuGraphRetainUserObject(to, holding->object, holding->count, 0));
    return CUDA_SUCCESS;
}

void holdings_release(CUgraph graph)
{
    for (Holding *holding; (holding = graph->holdings); free(holding)) {
        graph->holdings = holding->next;
        if (holding->object)
            cpu_cuUserObjectRelease(holding->object, holding->count);
    }
}

// Gives `data` to the graph, or destroys it.
static CUresult hold_new(CUuserObject *object, CUgraph graph, void *data, CUhostFn destroy)
{
    if (cpu_cuUserObjectCreate(object, data, destroy, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)) {
        destroy(data);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    CUresult status = cpu_cuGraphRetainUserObject(graph, *object, 1, 0);
    cpu_cuUserObjectRelease(*object, 1);
    return status;
}

// Conditions

static void destroy_condition(void *condition)
{
    free(condition);
}

Condition *as_condition(CUuserObject object)
{
    return object && object->destroy == destroy_condition ? object->data : NULL;
}

CUresult cpu_cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                            CUcontext context, unsigned initial, unsigned flags)
{
    CUuserObject object;
    TRY(context_resolve(&context));
    REQUIRE(handle && is_graph(graph) && flags <= CU_GRAPH_COND_ASSIGN_DEFAULT, INVALID_VALUE);
    Condition *condition = malloc(sizeof *condition);
    REQUIRE(condition, OUT_OF_MEMORY);
    *condition = (Condition){initial, initial, flags};
    TRY(hold_new(&object, graph, condition, destroy_condition));
    return ANSWER(handle, (uintptr_t)condition);
}

// Allocations. Each keeps its bytes from the making of its node. While it is live, it holds a
// reference to itself.

typedef struct GraphMemory {
    char *start;
    size_t size;
    CUdevice device;
    CUuserObject object;
    atomic_bool is_live;
} GraphMemory;

static pthread_mutex_t gauge_lock = PTHREAD_MUTEX_INITIALIZER;
static Gauge gauges[HOST_MAX_DEVICES];

static void count_memory(CUdevice device, int64_t change)
{
    HOLD(&gauge_lock);
    gauge_add(&gauges[device], change);
}

static void destroy_memory(void *data)
{
    GraphMemory *memory = data;
    if (memory_free(memory->start, MEMORY_GRAPH))
        count_memory(memory->device, -memory->size);
    free(memory);
}

CUresult graph_memory_new(CUgraph graph, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    REQUIRE(params->bytesize && is_device_location(params->poolProps.location), INVALID_VALUE);
    GraphMemory *memory = calloc(1, sizeof *memory);
    REQUIRE(memory, OUT_OF_MEMORY);
    Allocation allocation = {.size = params->bytesize,
                             .kind = MEMORY_GRAPH,
                             .owner = memory,
                             .device = params->poolProps.location.id};
    if (memory_allocate(&allocation)) {
        free(memory);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *memory = (GraphMemory){
        .start = allocation.start, .size = allocation.size, .device = allocation.device};
    count_memory(memory->device, memory->size);
    params->dptr = (CUdeviceptr)allocation.start;
    params->accessDescs = NULL; // every device may use it
    params->accessDescCount = 0;
    CUuserObject object;
    TRY(hold_new(&object, graph, memory, destroy_memory));
    memory->object = object;
    return CUDA_SUCCESS;
}

static CUresult find_memory(GraphMemory **memory, CUdeviceptr address)
{
    Allocation allocation;
    REQUIRE(memory_find((void *)address, &allocation), INVALID_VALUE);
    REQUIRE(allocation.kind == MEMORY_GRAPH && allocation.start == (char *)address, INVALID_VALUE);
    return ANSWER(memory, allocation.owner);
}

CUresult graph_memory_hold(CUgraph graph, CUdeviceptr address)
{
    GraphMemory *memory;
    TRY(find_memory(&memory, address));
    return cpu_cuGraphRetainUserObject(graph, memory->object, 1, 0);
}

bool graph_memory_is_live(CUdeviceptr address)
{
    GraphMemory *memory;
    return !find_memory(&memory, address) && memory->is_live;
}

void graph_memory_set_live(CUdeviceptr address, bool is_live)
{
    GraphMemory *memory;
    if (!find_memory(&memory, address) && atomic_exchange(&memory->is_live, is_live) != is_live)
        (is_live ? cpu_cuUserObjectRetain : cpu_cuUserObjectRelease)(memory->object, 1);
}

static void release_memory(void *memory)
{
    cpu_cuUserObjectRelease(((GraphMemory *)memory)->object, 1);
}

CUresult graph_memory_free(const Allocation *allocation, CUstream stream)
{
    GraphMemory *memory = allocation->owner;
    REQUIRE(atomic_exchange(&memory->is_live, false), INVALID_VALUE);
    if (stream)
        return release_in_order(stream, release_memory, memory);
    release_memory(memory);
    return CUDA_SUCCESS;
}

// Nothing is kept that a graph does not hold.
CUresult cpu_cuDeviceGraphMemTrim(CUdevice device)
{
    return is_device(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

static bool is_high_mark(CUgraphMem_attribute attribute)
{
    return attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ||
           attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH;
}

CUresult cpu_cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                          void *value)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(attribute <= CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH, INVALID_VALUE);
    HOLD(&gauge_lock);
    return ANSWER((uint64_t *)value,
                  is_high_mark(attribute) ? gauges[device].highest : gauges[device].current);
}

CUresult cpu_cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                          void *value)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(is_high_mark(attribute) && value && *(uint64_t *)value == 0, INVALID_VALUE);
    HOLD(&gauge_lock);
    gauges[device].highest = gauges[device].current;
    return CUDA_SUCCESS;
}
