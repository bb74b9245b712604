// The disk cache of compiled kernels. It is only ever a short cut: whatever goes wrong with it, the
// answer is that it has no entry.
#pragma once

#include "base/file.h"

#include <xxhash.h>

typedef XXH128_hash_t CacheKey;

enum {
    CACHE_SHARD_COUNT = 16, // folders, so that a store has to look through only one
    CACHE_SHARD_BYTES = 32 << 20,
};

// The arena must last as long as the process.
void cache_init(Arena *arena);

// Each returns the path of a file that starts with the entry's bytes and has just been checked or
// written; or NULL. Only a lack of memory takes the arena's bailout.
const char *cache_find(Arena *arena, CacheKey key);
const char *cache_store(Arena *arena, CacheKey key, Bytes contents);
