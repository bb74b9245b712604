// Open addressing with linear probing, at most half full.
#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct MapEntry {
    const void *key; // NULL in a free entry
    size_t length;
    uint64_t hash;
    void *value;
} MapEntry;

static MapEntry *probe(const Map *map, const void *key, size_t length, uint64_t hash)
{
    for (uint64_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length)))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    grown.entries = ARENA_ARRAY(arena, MapEntry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (entry->key)
            *probe(&grown, entry->key, entry->length, entry->hash) = *entry;
    }
    *map = grown;
}

void *map_get(const Map *map, const void *key, size_t length)
{
    return map->count ? probe(map, key, length, XXH3_64bits(key, length))->value : NULL;
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t length)
{
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    uint64_t hash = XXH3_64bits(key, length);
    MapEntry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_copy(arena, key, length, 1), length, hash, NULL};
        map->count++;
    }
    return &entry->value;
}
