// Streams and events: the order of tasks. A stream that is being captured builds a graph instead.
#pragma once

#include "cpu/context.h"
#include "cpu/graph/edges.h"
#include "cpu/queue/operation.h"

// Guards all streams, events and captures. Nothing waits while it holds this.
extern pthread_mutex_t order_lock;

struct CUstream_st {
    Object object;
    uint64_t id;
    unsigned flags;
    atomic_int priority;
    CUaccessPolicyWindow access_window;
    CUsynchronizationPolicy synchronization;

    Task *last;
    Task *milestone; // the host may not get far ahead of it
    unsigned task_count;
    bool is_listed_busy;
    atomic_bool is_destroyed;
    LIST_ENTRY(CUstream_st) busy_link;

    bool is_per_thread;
    pthread_t thread;
    LIST_ENTRY(CUstream_st) thread_link;

    struct Capture *capture;
    Edges frontier; // what the next captured node follows
    LIST_ENTRY(CUstream_st) capture_link;
};

struct CUevent_st {
    Object object;
    unsigned flags;
    Task *marker;  // of the latest record; NULL if there has been none
    Region shared; // once another process may know the event

    // If the latest record was captured.
    uint64_t capture_id;
    Edges frontier;
};

CUstream stream_new(CUcontext context, unsigned flags);

// Turns the names of default streams into streams, and fails with the context's sticky error.
CUresult stream_resolve(CUstream *stream);

static inline bool stream_is_legacy(CUstream stream)
{
    return stream == stream->object.context->legacy_stream;
}

// These take a resolved stream.
CUresult stream_enqueue(CUstream stream, const Operation *operation);
CUresult stream_submit(CUstream stream, Task *task); // an error while the stream is captured
bool stream_is_idle(CUstream stream);                // work submitted now would start now

// The steps of stream_submit, which need the order lock. Appending is ordering, submitting and
// advancing.
CUresult stream_append(CUstream stream, Task *task);
bool stream_order(CUstream stream, Task *task);
void stream_advance(CUstream stream, Task *submitted);
void stream_unlock_and_throttle(CUstream stream);

// Makes the task follow all of the context's work. Needs the order lock.
bool streams_order(CUcontext context, Task *task);
void streams_wait(CUcontext context);

bool is_event(CUevent event);

// These need the order lock. A record takes effect when it is committed, just before its task is
// submitted.
CUresult event_wait_task(CUevent event, Task **task);
CUresult event_record_task(CUevent event, Task **task);
void event_commit_record(CUevent event, Task *task);

// Capture. These need the order lock.

// Whether the stream is captured, or is the legacy stream and would wait for one that is.
bool capture_concerns(CUstream stream);

// Fails, and spoils the captures concerned, if work cannot be submitted to the stream or awaited.
CUresult capture_forbids_use(CUstream stream);
CUresult capture_operation(CUstream stream, const Operation *operation);
CUresult capture_record(CUstream stream, CUevent event);
CUresult capture_wait(CUstream stream, CUevent event);
CUresult capture_forbids_query(CUevent event);
void capture_leave(CUstream stream);

// These take it themselves.
bool stream_is_captured(CUstream stream);
CUresult captures_forbid_wait(CUcontext context);
CUresult captures_forbid_unsafe_call(void);
