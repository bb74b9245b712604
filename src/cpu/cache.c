// An entry is its contents followed by a checksum, which the loader of shared objects ignores. It
// is written under another name and renamed, so a reader sees all of it or none, with no lock.
#include "cpu/cache.h"

#include "base/cache.h"
#include "cpu/host.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { REFRESH_SECONDS = 3600 }; // how exactly an entry's date tells when it was last used

static const char *root; // NULL if there is no cache

void cache_init(Arena *arena)
{
    const char *folder = cache_folder(arena);
    char here[PATH_MAX];
    if (folder && *folder == '/')
        root = arena_printf(arena, "%s/kernels", folder);
    else if (folder && getcwd(here, sizeof here))
        root = arena_printf(arena, "%s/%s/kernels", here, folder);
}

// Entries are run as code, so nobody else may be able to put one there.
static bool is_private(const char *path)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    bool is_ours = status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    if (!is_ours && !atomic_flag_test_and_set(&has_warned))
        report("not caching kernels in '%s', since other users can write there", path);
    return is_ours;
}

static void make_folders(Arena *arena, const char *path)
{
    if (access(path, F_OK) == 0)
        return;
    make_folders(arena, path_folder(arena, path));
    mkdir(path, S_IRWXU);
}

static const char *entry_path(Arena *arena, CacheKey key)
{
    return arena_printf(arena, "%s/%x/%016" PRIx64 "%016" PRIx64 ".so", root,
                        (unsigned)(key.low64 % CACHE_SHARD_COUNT), key.high64, key.low64);
}

static CacheKey checksum(CacheKey key, Bytes contents)
{
    return XXH3_128bits_withSeed(contents.data, contents.size, key.high64);
}

const char *cache_find(Arena *arena, CacheKey key)
{
    if (!root || !is_private(root))
        return NULL;
    const char *path = entry_path(arena, key);
    Bytes entry;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_try_read(arena, path, &entry) || entry.size < sizeof(CacheKey))
        return NULL;
    entry.size -= sizeof(CacheKey);
    CacheKey sum = checksum(key, entry);
    if (memcmp(entry.data + entry.size, &sum, sizeof sum) != 0)
        return NULL;
    if (time(NULL) - status.st_mtime > REFRESH_SECONDS)
        utimensat(AT_FDCWD, path, NULL, 0);
    return path;
}

// Adds up the files of a shard, and names the one that was used longest ago.
static uint64_t measure_shard(DIR *shard, int folder, char oldest[NAME_MAX + 1])
{
    uint64_t size = 0;
    time_t oldest_time = 0;
    rewinddir(shard);
    for (struct dirent *entry; (entry = readdir(shard));) {
        struct stat status;
        if (fstatat(folder, entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (size == 0 || status.st_mtime < oldest_time) {
            oldest_time = status.st_mtime;
            snprintf(oldest, NAME_MAX + 1, "%s", entry->d_name);
        }
        size += align_up(status.st_size + 1, 4096);
    }
    return size;
}

// What a killed writer left behind grows old and goes like any entry.
static void make_room(const char *path, uint64_t size)
{
    DIR *shard = opendir(path);
    if (!shard)
        return;
    char oldest[NAME_MAX + 1];
    int folder = dirfd(shard);
    while (folder >= 0 && measure_shard(shard, folder, oldest) + size > CACHE_SHARD_BYTES &&
           unlinkat(folder, oldest, 0) == 0)
        continue;
    closedir(shard);
}

const char *cache_store(Arena *arena, CacheKey key, Bytes contents)
{
    if (!root || contents.size > CACHE_SHARD_BYTES)
        return NULL;
    make_folders(arena, root);
    if (!is_private(root))
        return NULL;
    const char *path = entry_path(arena, key), *shard = path_folder(arena, path);
    make_folders(arena, shard);
    make_room(shard, contents.size);

    char *temporary = arena_printf(arena, "%s.XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return NULL;
    CacheKey sum = checksum(key, contents);
    bool is_written = descriptor_write(file, contents) &&
                      descriptor_write(file, (Bytes){(const char *)&sum, sizeof sum});
    if (close(file) == 0 && is_written && rename(temporary, path) == 0)
        return path;
    unlink(temporary);
    return NULL;
}
