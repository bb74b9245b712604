// Memory that is allocated piece by piece and released at once. A zeroed Arena is an empty one.
#pragma once

#include "base/bailout.h"

#include <stddef.h>

typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *end;
    Bailout *bailout; // taken when memory runs out, so that no allocation returns NULL
} Arena;

// Zeroed, and aligned for any type.
void *arena_alloc(Arena *arena, size_t count, size_t size);
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

// The arena is empty afterwards, and may be used again.
void arena_release(Arena *arena);
