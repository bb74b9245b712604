// Stream capture: what would have been tasks becomes nodes, and what they would have followed,
// edges. A mistake spoils the capture, which its end then reports.
#include "cpu/graph/graph.h"
#include "cpu/queue/stream.h"

typedef struct Capture {
    uint64_t id;
    CUgraph graph;
    bool owns_graph, is_spoiled;
    CUstream origin;
    CUstreamCaptureMode mode;
    pthread_t thread;
    LIST_HEAD(, CUstream_st) streams;
    LIST_ENTRY(Capture) link;
} Capture;

static LIST_HEAD(, Capture) captures;
static atomic_uint capture_count; // so that the usual case takes no lock
static _Thread_local CUstreamCaptureMode thread_mode;

static CUresult spoil(Capture *capture, CUresult error)
{
    if (capture->is_spoiled)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    capture->is_spoiled = true;
    return error;
}

// Few programs check each call, and a graph that lacks a node or an edge must not be handed out.
static CUresult spoil_on_error(Capture *capture, CUresult status)
{
    return status ? spoil(capture, status) : status;
}

static Capture *find_capture(uint64_t id)
{
    Capture *capture = LIST_FIRST(&captures);
    while (capture && capture->id != id)
        capture = LIST_NEXT(capture, link);
    return capture;
}

// The capture of a stream that work in the legacy stream would have to wait for.
static Capture *implicit_capture(CUstream legacy)
{
    Capture *capture;
    CUstream stream;
    LIST_FOREACH (capture, &captures, link)
        LIST_FOREACH (stream, &capture->streams, capture_link)
            if (stream->object.context->legacy_stream == legacy &&
                !(stream->flags & CU_STREAM_NON_BLOCKING))
                return capture;
    return NULL;
}

bool capture_concerns(CUstream stream)
{
    return stream->capture || implicit_capture(stream);
}

bool stream_is_captured(CUstream stream)
{
    if (!capture_count)
        return false;
    HOLD(&order_lock);
    return stream->capture;
}

CUresult capture_forbids_use(CUstream stream)
{
    if (stream->capture)
        return spoil(stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    Capture *implicit = implicit_capture(stream);
    if (!implicit)
        return CUDA_SUCCESS;
    implicit->is_spoiled = true;
    return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

CUresult capture_forbids_query(CUevent event)
{
    Capture *capture = find_capture(event->capture_id);
    if (capture)
        return spoil(capture, CUDA_ERROR_CAPTURED_EVENT);
    return event->capture_id ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

// Spoils the captures for which `forbids` holds.
static CUresult spoil_each(bool (*forbids)(const Capture *, CUcontext), CUcontext context)
{
    CUresult status = CUDA_SUCCESS;
    if (!capture_count)
        return status;
    HOLD(&order_lock);
    Capture *capture;
    LIST_FOREACH (capture, &captures, link) {
        if (forbids(capture, context)) {
            capture->is_spoiled = true;
            status = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
        }
    }
    return status;
}

static bool is_in_context(const Capture *capture, CUcontext context)
{
    return capture->origin->object.context == context;
}

static bool binds_this_thread(const Capture *capture, CUcontext unused)
{
    (void)unused;
    if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED ||
        capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        return false;
    return pthread_equal(capture->thread, pthread_self()) ||
           (thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
            capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
}

CUresult captures_forbid_wait(CUcontext context)
{
    return spoil_each(is_in_context, context);
}

CUresult captures_forbid_unsafe_call(void)
{
    return spoil_each(binds_this_thread, NULL);
}

// What captured calls do

CUresult capture_operation(CUstream stream, const Operation *operation)
{
    CUgraphNode node;
    Capture *capture = stream->capture;
    REQUIRE(!capture->is_spoiled, STREAM_CAPTURE_INVALIDATED);
    REQUIRE(are_nodes_of(capture->graph, stream->frontier.nodes, stream->frontier.count),
            INVALID_VALUE);
    CUresult status = graph_add(&node, capture->graph, &stream->frontier, operation);
    if (!status) {
        stream->frontier.count = 0;
        status = edges_add(&stream->frontier, &node, NULL, 1);
    }
    return spoil_on_error(capture, status);
}

static CUresult add_all(Edges *to, const Edges *from)
{
    return edges_add(to, from->nodes, from->data, from->count);
}

CUresult capture_record(CUstream stream, CUevent event)
{
    REQUIRE(!stream->capture->is_spoiled, STREAM_CAPTURE_INVALIDATED);
    event->capture_id = stream->capture->id;
    event->frontier.count = 0;
    return spoil_on_error(stream->capture, add_all(&event->frontier, &stream->frontier));
}

static void enter(Capture *capture, CUstream stream)
{
    stream->capture = capture;
    stream->frontier.count = 0;
    LIST_INSERT_HEAD(&capture->streams, stream, capture_link);
}

CUresult capture_wait(CUstream stream, CUevent event)
{
    Capture *capture = find_capture(event->capture_id);
    if (!capture) {
        REQUIRE(!event->capture_id, INVALID_VALUE);
        return event->marker ? spoil(stream->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                             : CUDA_SUCCESS;
    }
    REQUIRE(!capture->is_spoiled, STREAM_CAPTURE_INVALIDATED);
    if (stream_is_legacy(stream))
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!stream->capture)
        enter(capture, stream);
    if (stream->capture != capture) {
        stream->capture->is_spoiled = true;
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    }
    return spoil_on_error(capture, add_all(&stream->frontier, &event->frontier));
}

// Beginning and ending

// Returns the graph, which is the caller's now.
static CUgraph close_capture(Capture *capture)
{
    CUstream stream;
    LIST_FOREACH (stream, &capture->streams, capture_link)
        stream->capture = NULL;
    CUgraph graph = capture->graph;
    if (capture->owns_graph)
        graph->is_owned = false;
    LIST_REMOVE(capture, link);
    capture_count--;
    free(capture);
    return graph;
}

static void abandon(Capture *capture)
{
    bool owns_graph = capture->owns_graph;
    CUgraph graph = close_capture(capture);
    if (owns_graph)
        object_delete(graph);
}

void capture_leave(CUstream stream)
{
    if (stream->capture->origin == stream) {
        abandon(stream->capture);
        return;
    }
    LIST_REMOVE(stream, capture_link);
    stream->capture = NULL;
}

// With no graph given, the capture makes its own.
static CUresult begin(CUstream stream, CUgraph graph, const Edges *after, CUstreamCaptureMode mode)
{
    TRY(stream_resolve(&stream));
    REQUIRE(mode <= CU_STREAM_CAPTURE_MODE_RELAXED, INVALID_VALUE);
    REQUIRE(!stream_is_legacy(stream), STREAM_CAPTURE_UNSUPPORTED);
    HOLD(&order_lock);
    REQUIRE(!stream->capture, ILLEGAL_STATE);
    Capture *capture = malloc(sizeof *capture);
    REQUIRE(capture, OUT_OF_MEMORY);
    *capture = (Capture){.id = unique_id(),
                         .graph = graph,
                         .owns_graph = !graph,
                         .origin = stream,
                         .mode = mode,
                         .thread = pthread_self()};
    if (!graph && cpu_cuGraphCreate(&capture->graph, 0)) {
        free(capture);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    capture->graph->is_owned |= !graph;
    LIST_INSERT_HEAD(&captures, capture, link);
    capture_count++;
    enter(capture, stream);
    CUresult status = add_all(&stream->frontier, after);
    if (status)
        abandon(capture);
    return status;
}

CUresult cpu_cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    return begin(stream, NULL, &(Edges){0}, mode);
}

CUresult cpu_cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *after,
                                         const CUgraphEdgeData *data, size_t count,
                                         CUstreamCaptureMode mode)
{
    REQUIRE(are_nodes_of(graph, after, count), INVALID_VALUE);
    Edges edges = {.nodes = (CUgraphNode *)after, .data = (CUgraphEdgeData *)data, .count = count};
    return begin(stream, graph, &edges, mode);
}

// The origin must follow all that the other streams did.
static CUresult check_joined(const Capture *capture)
{
    CUgraph graph = capture->graph;
    CUstream stream;
    LIST_FOREACH (stream, &capture->streams, capture_link)
        REQUIRE(are_nodes_of(graph, stream->frontier.nodes, stream->frontier.count), INVALID_VALUE);
    Edges reached = {.nodes = calloc(graph->count + 1, sizeof(CUgraphNode))};
    REQUIRE(reached.nodes, OUT_OF_MEMORY);
    const Edges *end = &capture->origin->frontier;
    CUresult status = graph_sort(graph, end->nodes, end->count, reached.nodes, &reached.count);
    LIST_FOREACH (stream, &capture->streams, capture_link)
        for (size_t i = 0; !status && i < stream->frontier.count; i++)
            if (!edges_have(&reached, stream->frontier.nodes[i]))
                status = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    edges_release(&reached);
    return status;
}

CUresult cpu_cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    ANSWER_IF_ASKED(graph, NULL);
    TRY(stream_resolve(&stream));
    HOLD(&order_lock);
    Capture *capture = stream->capture;
    REQUIRE(capture, ILLEGAL_STATE);
    if (capture->origin != stream)
        return spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    CUresult status =
        capture->is_spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : check_joined(capture);
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
        !pthread_equal(capture->thread, pthread_self()))
        status = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    if (status || !graph)
        abandon(capture);
    else
        *graph = close_capture(capture);
    return status;
}

// Questions and settings

CUresult cpu_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                    CUgraph *graph, const CUgraphNode **after,
                                    const CUgraphEdgeData **data, size_t *count)
{
    TRY(stream_resolve(&stream));
    HOLD(&order_lock);
    REQUIRE(!implicit_capture(stream), STREAM_CAPTURE_IMPLICIT);
    const Capture *capture = stream->capture;
    ANSWER_IF_ASKED(id, capture ? capture->id : 0);
    ANSWER_IF_ASKED(graph, capture ? capture->graph : NULL);
    ANSWER_IF_ASKED(after, capture ? stream->frontier.nodes : NULL);
    ANSWER_IF_ASKED(data, capture ? stream->frontier.data : NULL);
    ANSWER_IF_ASKED(count, capture ? stream->frontier.count : 0);
    return ANSWER(status, !capture              ? CU_STREAM_CAPTURE_STATUS_NONE
                          : capture->is_spoiled ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                                : CU_STREAM_CAPTURE_STATUS_ACTIVE);
}

CUresult cpu_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return cpu_cuStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL, NULL);
}

CUresult cpu_cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *after,
                                               const CUgraphEdgeData *data, size_t count,
                                               unsigned flags)
{
    TRY(stream_resolve(&stream));
    HOLD(&order_lock);
    REQUIRE(stream->capture, ILLEGAL_STATE);
    REQUIRE(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES, INVALID_VALUE);
    REQUIRE(are_nodes_of(stream->capture->graph, after, count), INVALID_VALUE);
    // The caller may pass back the very arrays that cuStreamGetCaptureInfo lent it.
    Edges updated = {0};
    CUresult status = flags ? CUDA_SUCCESS : add_all(&updated, &stream->frontier);
    if (!status)
        status = edges_add(&updated, after, data, count);
    edges_release(status ? &updated : &stream->frontier);
    if (!status)
        stream->frontier = updated;
    return spoil_on_error(stream->capture, status);
}

CUresult cpu_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    REQUIRE(mode && *mode <= CU_STREAM_CAPTURE_MODE_RELAXED, INVALID_VALUE);
    CUstreamCaptureMode earlier = thread_mode;
    thread_mode = *mode;
    return ANSWER(mode, earlier);
}
