// A context owns objects and memory, and holds the sticky error that a kernel's fault leaves.
#pragma once

#include "cpu/device.h"
#include "cpu/memory/heap.h"
#include "cpu/object.h"
#include "cpu/queue/task.h"

// A thread with a stale handle may still take these, so they outlast the context.
typedef struct ContextLocks {
    bool are_made;
    pthread_rwlock_t in_use; // shared by the calls in progress; whoever closes it holds it alone
    pthread_mutex_t state;   // for opening and closing, references and peers; taken second
} ContextLocks;

struct CUctx_st {
    Object object;
    CUdevice device;
    atomic_uint flags;
    bool is_primary;
    unsigned references;
    _Atomic uint64_t id; // 0 while a primary context is inactive
    _Atomic CUresult error;

    atomic_size_t limits[CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1];
    _Atomic CUfunc_cache cache_config;
    uint32_t peers; // a bit for each device to which access is enabled
    Heap heap;
    struct ObjectList objects;

    // Under the order lock.
    CUstream legacy_stream;
    LIST_HEAD(, CUstream_st) thread_streams;
    LIST_HEAD(, CUstream_st) busy_streams; // and some that have fallen idle since
    Task *gate;                            // all new work follows it

    ContextLocks locks; // the last member
};

void contexts_init(void);

// Around each call of the API. Meanwhile no other thread closes the caller's current context.
void context_begin_call(void);
void context_end_call(void);

// The same for any context, or false if it is about to close. Never waits.
bool context_try_keep(CUcontext context);
void context_let_go(CUcontext context);

// Fails if the context is gone, but not with its sticky error. NULL stands for the current one.
CUresult context_resolve_even_if_failed(CUcontext *context);

bool are_context_flags(unsigned flags);

// The calling thread's context. Fails with its sticky error, if it has one.
CUresult context_current(CUcontext *context);

// The same for any context; NULL stands for the current one.
CUresult context_resolve(CUcontext *context);

// Waits for all the work that has been submitted, and returns the sticky error.
CUresult context_wait(CUcontext context);

// Ends a call that has waited: prints what kernels have printed, and returns the sticky error.
CUresult context_settle(CUcontext context);

// Stops the context's kernels. Returns whether this is its first error.
bool context_fail(CUcontext context, CUresult error);
