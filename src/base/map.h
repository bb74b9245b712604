// A hash map from byte strings to pointers, in an arena. A zeroed Map is an empty one.
#pragma once

#include "base/arena.h"

typedef struct Map {
    struct MapEntry *entries;
    uint32_t count, capacity;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, const void *key, size_t length);

// Where the key's value is kept, until the next insertion. A new key is copied and holds NULL.
void **map_slot(Arena *arena, Map *map, const void *key, size_t length);
