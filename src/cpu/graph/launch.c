// Launches an executable graph. A launch makes a task of each node, so later changes do not affect
// it. It submits none until it has made all, so one that fails has done nothing.
#include "cpu/graph/graph.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"
#include "cpu/queue/values.h"

// What all the tasks of one launch have in common.
typedef struct Launch {
    CUcontext context;
    const void *queue;
    uint64_t stream_id;
    int priority;
    unsigned long long flags;
} Launch;

// A launch that is being made, under the order lock.
typedef struct Draft {
    Launch launch;
    struct TaskList tasks; // each after those that it follows; the list holds their references
    TAILQ_HEAD(Effects, CUgraphNode_st) effects; // the nodes that record, allocate or free
} Draft;

static void draft_init(Draft *draft, Launch launch)
{
    draft->launch = launch;
    TAILQ_INIT(&draft->tasks);
    TAILQ_INIT(&draft->effects);
}

// From the end, since releasing a chain through its last task would recurse as deep as it is long.
static void draft_release(Draft *draft)
{
    for (Task *task; (task = TAILQ_LAST(&draft->tasks, TaskList)); task_release(task))
        TAILQ_REMOVE(&draft->tasks, task, link);
}

#define SCOPED_DRAFT __attribute__((cleanup(draft_release))) Draft

static void draft_add(Draft *draft, Task *task)
{
    const Launch *launch = &draft->launch;
    task->context = launch->context;
    task->queue = launch->queue;
    task->stream_id = launch->stream_id;
    if (!(launch->flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY))
        task->priority = launch->priority;
    task_retain(task);
    TAILQ_INSERT_TAIL(&draft->tasks, task, link);
}

static void draft_submit(Draft *draft)
{
    CUgraphNode node;
    TAILQ_FOREACH (node, &draft->effects, effect_link) {
        const CUgraphNodeParams *params = &node->operation.params;
        if (params->type == CU_GRAPH_NODE_TYPE_EVENT_RECORD)
            event_commit_record(params->eventRecord.event, node->task);
        else if (params->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
            graph_memory_set_live(params->alloc.dptr, true);
        else
            graph_memory_set_live(params->free.dptr, false);
    }
    for (Task *task; (task = TAILQ_FIRST(&draft->tasks)); task_release(task)) {
        TAILQ_REMOVE(&draft->tasks, task, link);
        task_submit(task);
    }
}

// The event or the address that a node changes, or 0.
static uintptr_t subject_of(CUgraphNode node)
{
    const CUgraphNodeParams *params = &node->operation.params;
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return (uintptr_t)params->eventRecord.event;
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return params->alloc.dptr;
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return params->free.dptr;
    default: return 0;
    }
}

static CUgraphNode latest_effect_on(const Draft *draft, uintptr_t subject)
{
    CUgraphNode node = TAILQ_LAST(&draft->effects, Effects);
    while (node && subject_of(node) != subject)
        node = TAILQ_PREV(node, Effects, effect_link);
    return node;
}

static CUresult draft_graph(Draft *draft, CUgraph graph, Task *start, Task **end);

// Conditional nodes

typedef struct ConditionalTask {
    Task task;
    Launch launch;
    CUDA_CONDITIONAL_NODE_PARAMS params;
} ConditionalTask;

static CUresult submit_body(Launch launch, CUgraph body, Task **end)
{
    HOLD(&order_lock);
    SCOPED_DRAFT draft;
    draft_init(&draft, launch);
    TRY(draft_graph(&draft, body, NULL, end));
    task_retain(*end);
    draft_submit(&draft);
    return CUDA_SUCCESS;
}

static void run_conditional(Task *task, Seat *seat)
{
    const ConditionalTask *self = (ConditionalTask *)task;
    const CUDA_CONDITIONAL_NODE_PARAMS *params = &self->params;
    do {
        uint32_t value = ((Condition *)params->handle)->value;
        uint32_t body = params->type == CU_GRAPH_COND_TYPE_SWITCH ? value : !value;
        if (body >= params->size || task->context->error || !may_wait(task, seat))
            return;
        Task *end;
        CUresult status = submit_body(self->launch, params->phGraph_out[body], &end);
        if (status) {
            context_fail(task->context, status);
            return;
        }
        task_wait(end);
        task_release(end);
    } while (params->type == CU_GRAPH_COND_TYPE_WHILE);
}

static CUresult conditional_task(const Draft *draft, CUDA_CONDITIONAL_NODE_PARAMS params,
                                 Task **task)
{
    REQUIRE(*task = task_new(TASK_BLOCKING, run_conditional, sizeof(ConditionalTask)),
            OUT_OF_MEMORY);
    ((ConditionalTask *)*task)->launch = draft->launch;
    ((ConditionalTask *)*task)->params = params;
    return CUDA_SUCCESS;
}

// Moves `start` on to a task that gives the condition its default.
static CUresult draft_reset(Draft *draft, Condition *condition, Task **start)
{
    SCOPED_TASK *task = NULL;
    CUstreamBatchMemOpParams step = value_step(
        CU_STREAM_MEM_OP_WRITE_VALUE_32, (CUdeviceptr)&condition->value, condition->initial, 0);
    TRY(unchecked_values_task(&step, 1, &task));
    REQUIRE(task_follow(task, *start), OUT_OF_MEMORY);
    draft_add(draft, task);
    return ANSWER(start, task);
}

// Nodes

static CUresult marker_after(Task *earlier, Task **marker)
{
    REQUIRE((*marker = task_new_marker()) && task_follow(*marker, earlier), OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

static bool will_be_live(const Draft *draft, CUdeviceptr address)
{
    CUgraphNode latest = latest_effect_on(draft, address);
    return latest ? latest->operation.params.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC
                  : graph_memory_is_live(address);
}

static CUresult node_task(const Draft *draft, CUgraphNode node, Task **task)
{
    const CUgraphNodeParams *params = &node->operation.params;
    switch (node->is_disabled ? CU_GRAPH_NODE_TYPE_EMPTY : params->type) {
    case CU_GRAPH_NODE_TYPE_EMPTY: return marker_after(NULL, task);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: {
        CUgraphNode record = latest_effect_on(draft, (uintptr_t)params->eventWait.event);
        return record ? marker_after(record->task, task)
                      : event_wait_task(params->eventWait.event, task);
    }
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return event_record_task(params->eventRecord.event, task);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return conditional_task(draft, params->conditional, task);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        REQUIRE(will_be_live(draft, params->free.dptr), INVALID_VALUE);
        return operation_task(&node->operation, task);
    default: return operation_task(&node->operation, task);
    }
}

static CUresult draft_node(Draft *draft, CUgraphNode node, Task *start)
{
    SCOPED_TASK *task = NULL;
    TRY(node_task(draft, node, &task));
    REQUIRE(node->after.count || task_follow(task, start), OUT_OF_MEMORY);
    for (size_t i = 0; i < node->after.count; i++)
        REQUIRE(task_follow(task, node->after.nodes[i]->task), OUT_OF_MEMORY);
    draft_add(draft, task);
    if (subject_of(node))
        TAILQ_INSERT_TAIL(&draft->effects, node, effect_link);
    const CUgraphNodeParams *params = &node->operation.params;
    if (params->type == CU_GRAPH_NODE_TYPE_GRAPH)
        return draft_graph(draft, params->graph.graph, task, &node->task);
    return ANSWER(&node->task, task);
}

// `end` is the draft's last task, and follows all of the graph's.
static CUresult draft_graph(Draft *draft, CUgraph graph, Task *start, Task **end)
{
    for (Holding *holding = graph->holdings; holding; holding = holding->next) {
        Condition *condition = as_condition(holding->object);
        if (condition && condition->is_reset)
            TRY(draft_reset(draft, condition, &start));
    }
    for (size_t i = 0; i < graph->count; i++)
        TRY(draft_node(draft, graph->order[i], start));
    SCOPED_TASK *marker = NULL;
    TRY(marker_after(start, &marker));
    for (size_t i = 0; i < graph->count; i++)
        REQUIRE(task_follow(marker, graph->nodes[i]->task), OUT_OF_MEMORY);
    draft_add(draft, marker);
    return ANSWER(end, marker);
}

// Launches

static bool has_unfreed_memory(CUgraph graph)
{
    for (size_t i = 0; graph->holdings && i < graph->count; i++) {
        const CUgraphNodeParams *params = &graph->nodes[i]->operation.params;
        if (params->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC &&
            graph_memory_is_live(params->alloc.dptr))
            return true;
    }
    return false;
}

static CUresult launch_in(CUgraphExec exec, CUstream stream)
{
    if (stream->capture)
        return capture_operation(stream, &(Operation){.params = {.type = CU_GRAPH_NODE_TYPE_GRAPH,
                                                                 .graph.graph = exec->graph}});
    REQUIRE(exec->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH ||
                !has_unfreed_memory(exec->graph),
            INVALID_VALUE);
    SCOPED_TASK *start = NULL;
    SCOPED_DRAFT draft;
    draft_init(&draft,
               (Launch){stream->object.context, stream, stream->id, stream->priority, exec->flags});
    Task *end;
    TRY(marker_after(exec->last, &start));
    TRY(draft_graph(&draft, exec->graph, start, &end));
    TRY(stream_append(stream, start));
    task_assign(&exec->last, end);
    draft_submit(&draft);
    stream_advance(stream, end);
    stream->task_count += exec->graph->count;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
    REQUIRE(is_exec(exec), INVALID_VALUE);
    TRY(stream_resolve(&stream));
    pthread_mutex_lock(&order_lock);
    CUresult status = launch_in(exec, stream);
    stream_unlock_and_throttle(stream);
    return status;
}

// A hint.
CUresult cpu_cuGraphUpload(CUgraphExec exec, CUstream stream)
{
    REQUIRE(is_exec(exec), INVALID_VALUE);
    return stream_resolve(&stream);
}
