// A growable array in an arena. A zeroed one is empty. The macros evaluate `vec` more than once.
#pragma once

#include "base/arena.h"

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

// The value must not push to the same vector.
#define VEC_PUSH(arena, vec, ...)                                                                 \
    do {                                                                                          \
        if ((vec)->count == (vec)->capacity)                                                      \
            (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->items[(vec)->count] = __VA_ARGS__;                                                 \
        (vec)->count++;                                                                           \
    } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

// `item` points at each element in turn. The vector must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define VEC_EACH(item, vec)                              \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);
