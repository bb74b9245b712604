// The ranges of memory that kernels may use, and which of their bytes have been written.
#pragma once

#include "check/trace.h"
#include "cpu/tool.h"

typedef struct Buffer {
    uint64_t start, size;
    MemoryKind kind; // unless it is shared
    bool is_shared;
    atomic_bool is_guarded; // against the host
    atomic_bool is_freed;
    atomic_uint references;
    const char *name;        // of a variable, or NULL
    const char *description; // in place of that of its kind, or NULL
    // A byte for each of its own, so that threads never share one; NULL if all count as written.
    uint8_t *written;
    _Atomic uint64_t written_prefix; // no earlier byte is unwritten
    HostStack allocated_by;
    struct History *_Atomic history; // see history.c
} Buffer;

// The device's hooks.
void buffer_allocate(const Allocation *allocation);
void buffer_free(const void *start);
void buffer_write(const void *to, const void *from, size_t size);

// These give a new reference, or NULL. A freed buffer is known until its addresses are used again.
Buffer *buffer_at(uint64_t address);
Buffer *buffer_nearest(uint64_t address);
void buffer_release(Buffer *buffer);

void buffers_visit(void visit(const Buffer *));

// After marks have been cleared, of which this is the first.
void buffer_doubt_from(Buffer *buffer, uint64_t offset);

// How far an address lies outside: 1 for the bytes just before and after.
static inline uint64_t buffer_distance(const Buffer *buffer, uint64_t address)
{
    if (address < buffer->start)
        return buffer->start - address;
    return address - buffer->start < buffer->size ? 0 : address - buffer->start - buffer->size + 1;
}

static inline bool buffer_holds(const Buffer *buffer, uint64_t address, uint64_t size)
{
    uint64_t offset = address - buffer->start;
    return offset <= buffer->size && size <= buffer->size - offset;
}

// Brings `written_prefix` up to date.
static inline uint64_t buffer_written_prefix(Buffer *buffer)
{
    uint64_t prefix = atomic_load_explicit(&buffer->written_prefix, memory_order_relaxed);
    if (prefix == buffer->size || !buffer->written[prefix])
        return prefix;
    const uint8_t *gap = memchr(buffer->written + prefix, 0, buffer->size - prefix);
    prefix = gap ? (uint64_t)(gap - buffer->written) : buffer->size;
    atomic_store_explicit(&buffer->written_prefix, prefix, memory_order_relaxed);
    return prefix;
}
