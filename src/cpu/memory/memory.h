// The record of every range of addresses that the device knows.
#pragma once

#include "cpu/entry.h"
#include "cpu/memory/storage.h"

#include <stdatomic.h>

typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_VARIABLE, // of a module
    MEMORY_POOLED,
    MEMORY_GRAPH,    // of an allocation node
    MEMORY_VIRTUAL,  // a mapping made by cuMemMap
    MEMORY_IMPORTED, // from another process
    MEMORY_HEAP,     // from malloc in a kernel; only a tool hears of it
    // The host may use the rest too.
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED,
} MemoryKind;

// What a program has said of managed memory. It changes nothing here, but can be read back.
typedef struct Advice {
    bool is_read_mostly;
    CUmemLocation preferred, prefetched;
    uint32_t accessed_by; // a bit for the host, then one for each device
} Advice;

typedef struct Allocation {
    char *start;
    size_t size;
    MemoryKind kind;
    CUcontext context; // frees it when it ends; NULL if `owner` sees to that
    void *owner;       // what that is depends on the kind
    CUdevice device;
    unsigned flags; // as given; of a virtual mapping, the access that any device has
    bool has_synchronous_operations;
    Advice advice;
    uint64_t id;
    const char *name; // of a variable
    Storage storage;  // empty if the bytes are not ours to free
} Allocation;

// No array that the device could reach has ever had more bytes.
extern atomic_uint_least64_t memory_longest_array;

// Finds storage for the allocation if it has none, fills in `start`, and records it.
CUresult memory_allocate(Allocation *allocation);

// Records a range that exists already. It must overlap no other.
CUresult memory_adopt(Allocation *allocation);

// Copies out the record that covers an address.
bool memory_find(const void *address, Allocation *found);

// Replaces the record that starts at the same address.
void memory_update(const Allocation *allocation);

// Takes out the record that starts at `start` and is of that kind, and leaves its storage to the
// caller.
bool memory_forget(const void *start, MemoryKind kind, Allocation *forgotten);

bool memory_free(const void *start, MemoryKind kind);
void memory_free_all(CUcontext context);

static inline bool is_host_accessible(MemoryKind kind)
{
    return kind >= MEMORY_MANAGED;
}

static inline bool are_access_flags(CUmemAccess_flags flags)
{
    return flags <= CU_MEM_ACCESS_FLAGS_PROT_READ || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

static inline bool allocation_covers(const Allocation *allocation, const void *start, size_t size)
{
    size_t offset = (uintptr_t)start - (uintptr_t)allocation->start;
    return offset <= allocation->size && size <= allocation->size - offset;
}

// Whether the device may read, or also write, all of a range. Copies out its first record.
bool memory_is_usable(const void *start, size_t size, bool writes, Allocation *first);

// An amount of memory, and the most that it has been.
typedef struct Gauge {
    uint64_t current, highest;
} Gauge;

static inline void gauge_add(Gauge *gauge, uint64_t amount)
{
    gauge->current += amount;
    gauge->highest = max_u64(gauge->highest, gauge->current);
}
