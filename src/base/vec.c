// A vector doubles, and leaves its old items to the arena.
#include "base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t old = *capacity;
    if (old > UINT32_MAX / 2)
        bail_out(arena->bailout, "a list has more than %u items", old);
    uint32_t grown = old ? 2 * old : 4;
    void *copy = arena_alloc(arena, grown, item_size);
    *capacity = grown;
    return old ? memcpy(copy, items, old * item_size) : copy;
}
