// A folder of the cache that holds bytes by key, up to a limit. It is only ever a short cut:
// whatever goes wrong with it, the answer is that it has no entry. Only a lack of memory takes an
// arena's bailout.
#pragma once

#include "base/file.h"

#include <string.h>
#include <xxhash.h>

typedef XXH128_hash_t StoreKey;

typedef struct StoreLayout {
    const char *name, *extension; // of the folder, and of its entries
    unsigned shard_count;         // folders, so that a writer has to look through only one
    uint64_t shard_bytes;
} StoreLayout;

typedef struct Store {
    StoreLayout layout;
    const char *root; // NULL if there is no cache
} Store;

typedef struct StoreEntry {
    Bytes contents;
    // A file that starts with the contents, unless it has been dropped since. NULL if there is no
    // such file, or if another user could make the path lead elsewhere.
    const char *path;
} StoreEntry;

Store store_open(Arena *arena, StoreLayout layout);

// Entries become code, so such a store is not used.
bool store_is_exposed(const Store *store);
#define STORE_EXPOSED "since it is a link or other users can write there"

// Zeroed if there is none.
StoreEntry store_find(Arena *arena, const Store *store, StoreKey key);

StoreEntry store_put(Arena *arena, const Store *store, StoreKey key, Bytes contents);

// Waits for the key's turn, which lasts until the descriptor is closed, as an exec does. It only
// saves work, so -1 is no failure.
int store_lock(Arena *arena, const Store *store, StoreKey key);

static inline StoreKey store_key(const char *text)
{
    return XXH3_128bits(text, strlen(text));
}
