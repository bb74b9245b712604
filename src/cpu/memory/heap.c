// Never touches the memory that it hands out, so it cannot fault while it holds its lock.
#include "cpu/memory/heap.h"

#include "cpu/entry.h"

enum { UNIT = 16 }; // the alignment that CUDA promises

bool heap_is_in_use(const Heap *heap)
{
    return heap->storage.start;
}

void heap_release(Heap *heap)
{
    storage_free(heap->storage);
    heap->storage = (Storage){0};
    extents_release(&heap->units);
}

void *heap_allocate(Heap *heap, size_t capacity, size_t size)
{
    HOLD(&heap->lock);
    if (!heap_is_in_use(heap) && !(storage_allocate(&heap->storage, capacity) &&
                                   extents_init(&heap->units, capacity / UNIT))) {
        heap_release(heap);
        return NULL;
    }
    size_t first = extents_take(&heap->units, size ? (size - 1) / UNIT + 1 : 1);
    return first == EXTENTS_FULL ? NULL : heap->storage.start + first * UNIT;
}

bool heap_free(Heap *heap, void *pointer)
{
    if (!pointer)
        return true;
    HOLD(&heap->lock);
    size_t offset = (uintptr_t)pointer - (uintptr_t)heap->storage.start;
    return offset % UNIT == 0 && extents_give_back(&heap->units, offset / UNIT);
}
