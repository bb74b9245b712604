// The buffers lie in an array that is sorted by address.
#include "check/check.h"

#include <stdlib.h>

static struct {
    pthread_rwlock_t lock;
    Arena arena;
    VEC(Buffer *) sorted;
} buffers = {.lock = PTHREAD_RWLOCK_INITIALIZER};

// The number of buffers that start at the address or before it.
static uint32_t count_up_to(uint64_t address)
{
    uint32_t low = 0, high = buffers.sorted.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (buffers.sorted.items[middle]->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Puts `buffer`, unless it is NULL, in place of those from `first` up to `end`.
static void replace(uint32_t first, uint32_t end, Buffer *buffer)
{
    uint32_t following = buffers.sorted.count - end, added = buffer != NULL;
    for (uint32_t i = first; i < end; i++)
        buffer_release(buffers.sorted.items[i]);
    VEC_PUSH(&buffers.arena, &buffers.sorted, NULL);
    Buffer **items = buffers.sorted.items;
    memmove(items + first + added, items + end, following * sizeof(Buffer *));
    if (buffer)
        items[first] = buffer;
    buffers.sorted.count = first + added + following;
}

static Buffer *new_buffer(uint64_t start, uint64_t size, MemoryKind kind, const char *name)
{
    Buffer *buffer = or_die(calloc(1, sizeof *buffer));
    buffer->start = start;
    buffer->size = buffer->written_prefix = size;
    buffer->kind = kind;
    buffer->references = 1;
    buffer->name = name ? or_die(strdup(name)) : NULL;
    return buffer;
}

void buffer_release(Buffer *buffer)
{
    if (!buffer || --buffer->references)
        return;
    history_release(buffer);
    free(buffer->written);
    free((char *)buffer->name);
    free(buffer);
}

// Other memory starts with values, or gets them where we cannot see.
static bool starts_unwritten(MemoryKind kind)
{
    return kind == MEMORY_DEVICE || kind == MEMORY_POOLED || kind == MEMORY_GRAPH ||
           kind == MEMORY_HEAP;
}

static void retire(Buffer *buffer)
{
    host_guard_lift(buffer);
    buffer->is_freed = true;
}

void buffer_allocate(const Allocation *allocation)
{
    Buffer *buffer = new_buffer((uintptr_t)allocation->start, allocation->size, allocation->kind,
                                allocation->name);
    if (starts_unwritten(buffer->kind) && buffer->size) {
        buffer->written = or_die(calloc(buffer->size, 1));
        buffer->written_prefix = 0;
    }
    if (buffer->kind != MEMORY_HEAP && !buffer->name)
        buffer->allocated_by = host_stack();

    pthread_rwlock_wrlock(&buffers.lock);
    uint32_t first = count_up_to(buffer->start);
    uint32_t end = count_up_to(buffer->start + max_u64(buffer->size, 1) - 1);
    if (first && buffer_distance(buffers.sorted.items[first - 1], buffer->start) <=
                     !buffers.sorted.items[first - 1]->size)
        first--;
    for (uint32_t i = first; i < end; i++)
        retire(buffers.sorted.items[i]);
    replace(first, end, buffer);
    host_guard_place(buffer);
    pthread_rwlock_unlock(&buffers.lock);
}

// Running kernels may still hold the buffer, so a light copy of it stays behind.
void buffer_free(const void *start)
{
    pthread_rwlock_wrlock(&buffers.lock);
    uint32_t end = count_up_to((uintptr_t)start);
    Buffer *buffer = end ? buffers.sorted.items[end - 1] : NULL, *remains = NULL;
    if (buffer && buffer->start == (uintptr_t)start && !buffer->is_freed) {
        retire(buffer);
        if (buffer->kind != MEMORY_REGISTERED) {
            remains = new_buffer(buffer->start, buffer->size, buffer->kind, buffer->name);
            remains->allocated_by = buffer->allocated_by;
            remains->is_freed = true;
        }
        replace(end - 1, end, remains);
    }
    pthread_rwlock_unlock(&buffers.lock);
}

Buffer *buffer_nearest(uint64_t address)
{
    pthread_rwlock_rdlock(&buffers.lock);
    uint32_t next = count_up_to(address);
    Buffer *nearest = next ? buffers.sorted.items[next - 1] : NULL;
    Buffer *above = next < buffers.sorted.count ? buffers.sorted.items[next] : NULL;
    if (!nearest || (above && buffer_distance(above, address) < buffer_distance(nearest, address)))
        nearest = above;
    if (nearest)
        nearest->references++;
    pthread_rwlock_unlock(&buffers.lock);
    return nearest;
}

Buffer *buffer_at(uint64_t address)
{
    Buffer *buffer = buffer_nearest(address);
    if (!buffer || !buffer_distance(buffer, address))
        return buffer;
    buffer_release(buffer);
    return NULL;
}

void buffers_visit(void visit(const Buffer *))
{
    pthread_rwlock_rdlock(&buffers.lock);
    VEC_EACH (buffer, &buffers.sorted)
        visit(*buffer);
    pthread_rwlock_unlock(&buffers.lock);
}

void buffer_doubt_from(Buffer *buffer, uint64_t offset)
{
    uint64_t prefix = buffer->written_prefix;
    while (prefix > offset &&
           !atomic_compare_exchange_weak(&buffer->written_prefix, &prefix, offset))
        continue;
}

// A copy of unwritten bytes is unwritten.
static void copy_marks(Buffer *target, uint64_t offset, const uint8_t *marks, size_t size)
{
    memmove(target->written + offset, marks, size);
    buffer_doubt_from(target, offset);
}

void buffer_write(const void *to, const void *from, size_t size)
{
    Buffer *target = buffer_at((uintptr_t)to), *source = NULL;
    if (target && target->written && buffer_holds(target, (uintptr_t)to, size)) {
        uint64_t offset = (uintptr_t)to - target->start;
        source = from ? buffer_at((uintptr_t)from) : NULL;
        if (source && buffer_holds(source, (uintptr_t)from, size) &&
            (uintptr_t)from - source->start + size > buffer_written_prefix(source))
            copy_marks(target, offset, source->written + ((uintptr_t)from - source->start), size);
        else if (offset + size > buffer_written_prefix(target))
            memset(target->written + offset, 1, size);
    }
    buffer_release(source);
    buffer_release(target);
}
