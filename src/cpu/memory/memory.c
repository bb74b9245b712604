// The records lie in a balanced tree, ordered by address.
#include "cpu/memory/memory.h"

#include "cpu/tool.h"

#include <search.h>
#include <sys/queue.h>

typedef struct Record {
    Allocation allocation;
    LIST_ENTRY(Record) link;
} Record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static LIST_HEAD(, Record) records;
static Gauge mapped; // mappings may adjoin, and form one array

atomic_uint_least64_t memory_longest_array;

// Ranges that overlap are equal.
static int compare_ranges(const void *left, const void *right)
{
    const Allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a_start < b_start ? -(b_start - a_start >= a->size) : a_start - b_start >= b->size;
}

static Record *find_record(const void *address)
{
    Allocation key;
    key.start = (char *)address;
    key.size = 1;
    Record **found = tfind(&key, &tree, compare_ranges);
    return found ? *found : NULL;
}

static void remove_record(Record *record)
{
    if (record->allocation.kind == MEMORY_VIRTUAL)
        mapped.current -= record->allocation.size;
    if (record->allocation.kind != MEMORY_POOLED) // which lasts until its stream gets there
        TELL_TOOL(free, record->allocation.start);
    tdelete(record, &tree, compare_ranges);
    LIST_REMOVE(record, link);
    free(record);
}

CUresult memory_adopt(Allocation *allocation)
{
    Record *record = malloc(sizeof *record);
    REQUIRE(record, OUT_OF_MEMORY);
    allocation->id = unique_id();
    record->allocation = *allocation;
    HOLD(&lock);
    Record **place = tsearch(record, &tree, compare_ranges);
    if (!place || *place != record) {
        free(record);
        return place ? CUDA_ERROR_ALREADY_MAPPED : CUDA_ERROR_OUT_OF_MEMORY;
    }
    LIST_INSERT_HEAD(&records, record, link);
    TELL_TOOL(allocate, allocation);
    if (allocation->kind == MEMORY_VIRTUAL)
        gauge_add(&mapped, allocation->size);
    memory_longest_array = max_u64(memory_longest_array, max_u64(mapped.highest, allocation->size));
    return CUDA_SUCCESS;
}

CUresult memory_allocate(Allocation *allocation)
{
    if (!allocation->storage.start)
        REQUIRE(storage_allocate(&allocation->storage, allocation->size), OUT_OF_MEMORY);
    allocation->start = allocation->storage.start;
    CUresult status = memory_adopt(allocation);
    if (status)
        storage_free(allocation->storage);
    return status;
}

bool memory_find(const void *address, Allocation *found)
{
    HOLD(&lock);
    Record *record = find_record(address);
    if (record)
        *found = record->allocation;
    return record;
}

void memory_update(const Allocation *allocation)
{
    HOLD(&lock);
    Record *record = find_record(allocation->start);
    if (record && record->allocation.id == allocation->id)
        record->allocation = *allocation;
}

bool memory_forget(const void *start, MemoryKind kind, Allocation *forgotten)
{
    HOLD(&lock);
    Record *record = find_record(start);
    if (!record || record->allocation.start != start || record->allocation.kind != kind)
        return false;
    *forgotten = record->allocation;
    remove_record(record);
    return true;
}

bool memory_free(const void *start, MemoryKind kind)
{
    Allocation allocation;
    if (!memory_forget(start, kind, &allocation))
        return false;
    storage_free(allocation.storage);
    return true;
}

void memory_free_all(CUcontext context)
{
    HOLD(&lock);
    for (Record *record = LIST_FIRST(&records), *next; record; record = next) {
        next = LIST_NEXT(record, link);
        if (record->allocation.context == context) {
            storage_free(record->allocation.storage);
            remove_record(record);
        }
    }
}

bool memory_is_usable(const void *start, size_t size, bool writes, Allocation *first)
{
    unsigned needed = writes ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ;
    if (!memory_find(start, first))
        return false;
    if (first->kind != MEMORY_VIRTUAL)
        return allocation_covers(first, start, size);
    // Mappings that lie side by side are one buffer.
    for (Allocation part = *first;
         part.kind == MEMORY_VIRTUAL && (part.flags & needed) == needed;) {
        if (allocation_covers(&part, start, size))
            return true;
        size -= part.start + part.size - (const char *)start;
        start = part.start + part.size;
        if (!memory_find(start, &part))
            break;
    }
    return false;
}
