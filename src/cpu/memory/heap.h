// The heap behind malloc and free in kernels.
#pragma once

#include "cpu/memory/extents.h"
#include "cpu/memory/storage.h"

#include <pthread.h>

typedef struct Heap {
    pthread_mutex_t lock;
    Storage storage; // allocated at first use
    Extents units;
} Heap;

// NULL if there is no room. `capacity` counts only the first time.
void *heap_allocate(Heap *heap, size_t capacity, size_t size);

// False if the pointer is neither NULL nor a live result of heap_allocate.
bool heap_free(Heap *heap, void *pointer);

bool heap_is_in_use(const Heap *heap);
void heap_release(Heap *heap);
