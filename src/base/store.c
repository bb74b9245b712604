// An entry is its contents followed by a checksum, which the loaders of code ignore. It is written
// under another name and renamed, so a reader sees all of it or none, with no lock. Files are
// reached from the descriptor of a folder that was found private, so no link or rename above that
// folder leads anywhere else.
#define XXH_INLINE_ALL
#include "base/store.h"

#include "base/cache.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    REFRESH_SECONDS = 3600,   // how exactly an entry's date tells when it was last used
    ABANDONED_SECONDS = 3600, // after which the writer of a partial entry is surely dead
    BLOCK_BYTES = 4096,
    NAME_SIZE = 64,
};

#define PARTIAL ".partial"

typedef struct Place {
    char shard[NAME_SIZE], name[NAME_SIZE];
} Place;

Store store_open(Arena *arena, StoreLayout layout)
{
    Store store = {.layout = layout};
    const char *folder = cache_folder(arena);
    char here[PATH_MAX];
    if (folder && *folder == '/')
        store.root = arena_printf(arena, "%s/%s", folder, layout.name);
    else if (folder && getcwd(here, sizeof here))
        store.root = arena_printf(arena, "%s/%s/%s", here, folder, layout.name);
    return store;
}

// Folders

static bool is_private(const struct stat *status)
{
    return S_ISDIR(status->st_mode) && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool store_is_exposed(const Store *store)
{
    struct stat status;
    return store->root && lstat(store->root, &status) == 0 && !is_private(&status);
}

// The mode is set again because the umask may have taken some of it away.
static void make_folder(int parent, const char *name)
{
    if (mkdirat(parent, name, S_IRWXU) == 0)
        fchmodat(parent, name, S_IRWXU, 0);
}

static void make_folders(Arena *arena, const char *path)
{
    if (access(path, F_OK) == 0 || text_equal(path, "/"))
        return;
    make_folders(arena, path_folder(arena, path));
    make_folder(AT_FDCWD, path);
}

static int open_private_folder(int parent, const char *name)
{
    int folder = name ? openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && is_private(&status)))
        return folder;
    close(folder);
    return -1;
}

static int open_shard(const Store *store, const Place *place, bool may_be_made)
{
    int root = open_private_folder(AT_FDCWD, store->root);
    if (root < 0)
        return -1;
    if (may_be_made)
        make_folder(root, place->shard);
    int shard = open_private_folder(root, place->shard);
    close(root);
    return shard;
}

// Whether nobody else can replace what we have in this folder. A group with the user's own number
// is taken to have no other member.
static bool is_guarded(const char *folder)
{
    struct stat status;
    if (lstat(folder, &status) != 0 || (status.st_uid != 0 && status.st_uid != geteuid()))
        return false;
    mode_t others = S_IWOTH | (status.st_gid == geteuid() ? 0 : S_IWGRP);
    return S_ISDIR(status.st_mode) && (!(status.st_mode & others) || status.st_mode & S_ISVTX);
}

static const char *guarded_path(Arena *arena, const Store *store, const Place *place)
{
    char root[PATH_MAX];
    if (!realpath(store->root, root))
        return NULL;
    for (const char *folder = root; !text_equal(folder, "/"); folder = path_folder(arena, folder))
        if (!is_guarded(folder))
            return NULL;
    return arena_printf(arena, "%s/%s/%s", root, place->shard, place->name);
}

// Entries

static Place place_of(const Store *store, StoreKey key)
{
    Place place;
    snprintf(place.shard, NAME_SIZE, "%x", (unsigned)(key.low64 % store->layout.shard_count));
    snprintf(place.name, NAME_SIZE, "%016" PRIx64 "%016" PRIx64 "%s", key.high64, key.low64,
             store->layout.extension);
    return place;
}

static StoreKey checksum(StoreKey key, Bytes contents)
{
    return XXH3_128bits_withSeed(contents.data, contents.size, key.high64);
}

static int open_entry(const Store *store, const Place *place)
{
    int shard = open_shard(store, place, false);
    if (shard < 0)
        return -1;
    int file = -1;
    struct stat status;
    if (fstatat(shard, place->name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
        (uint64_t)status.st_size <= store->layout.shard_bytes)
        file = openat(shard, place->name, O_RDONLY | O_CLOEXEC);
    if (file >= 0 && time(NULL) - status.st_mtime > REFRESH_SECONDS)
        futimens(file, NULL);
    close(shard);
    return file;
}

StoreEntry store_find(Arena *arena, const Store *store, StoreKey key)
{
    Place place = place_of(store, key);
    int file = open_entry(store, &place);
    Bytes entry;
    if (file < 0 || !descriptor_try_take(arena, file, &entry) || entry.size < sizeof(StoreKey))
        return (StoreEntry){0};
    entry.size -= sizeof(StoreKey);
    StoreKey sum = checksum(key, entry);
    if (memcmp(entry.data + entry.size, &sum, sizeof sum) != 0)
        return (StoreEntry){0};
    return (StoreEntry){entry, guarded_path(arena, store, &place)};
}

// Making room

typedef struct Tenant {
    const char *name;
    time_t last_use;
    uint64_t size;
} Tenant;

static int compare_last_use(const void *left, const void *right)
{
    const Tenant *a = left, *b = right;
    return (a->last_use > b->last_use) - (a->last_use < b->last_use);
}

// It has no size unless it is a file that is still there. An abandoned one is removed.
static Tenant visit(int shard, const char *name)
{
    struct stat status;
    if (fstatat(shard, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
        return (Tenant){.name = name};
    if (strstr(name, PARTIAL) && time(NULL) - status.st_mtime > ABANDONED_SECONDS &&
        unlinkat(shard, name, 0) == 0)
        return (Tenant){.name = name};
    return (Tenant){name, status.st_mtime, align_up(max_u64(status.st_size, 1), BLOCK_BYTES)};
}

static void evict(int shard, Tenant *tenants, int count, uint64_t limit, const char *spared)
{
    uint64_t total = 0;
    for (int i = 0; i < count; i++)
        total += tenants[i].size;
    qsort(tenants, count, sizeof *tenants, compare_last_use);
    for (int i = 0; i < count && total > limit; i++)
        if (tenants[i].size && !text_equal(tenants[i].name, spared)) {
            unlinkat(shard, tenants[i].name, 0);
            total -= tenants[i].size;
        }
}

// Takes no memory from an arena, whose bailout would leave the caller's files open.
static bool make_room(int shard, uint64_t limit, const char *spared)
{
    struct dirent **files;
    int count = scandirat(shard, ".", &files, NULL, NULL);
    if (count < 0)
        return false;
    Tenant *tenants = calloc(count + 1, sizeof *tenants);
    bool has_room = tenants;
    for (int i = 0; tenants && i < count; i++)
        tenants[i] = visit(shard, files[i]->d_name);
    if (tenants)
        evict(shard, tenants, count, limit, spared);
    free(tenants);
    while (count > 0)
        free(files[--count]);
    free(files);
    return has_room;
}

// The file has its whole size before room is made, so that writers at work count each other's.
static bool write_entry(int shard, uint64_t limit, const char *name, Bytes contents, StoreKey sum)
{
    uint64_t number;
    if (getrandom(&number, sizeof number, GRND_NONBLOCK) != sizeof number)
        return false;
    char partial[NAME_SIZE];
    snprintf(partial, sizeof partial, "%016" PRIx64 PARTIAL, number);
    int file = openat(shard, partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU);
    if (file < 0)
        return false;
    bool is_written = fchmod(file, S_IRWXU) == 0 &&
                      ftruncate(file, contents.size + sizeof sum) == 0 &&
                      make_room(shard, limit, partial) && descriptor_write(file, contents) &&
                      descriptor_write(file, (Bytes){(const char *)&sum, sizeof sum});
    if (close(file) == 0 && is_written && renameat(shard, partial, shard, name) == 0)
        return true;
    unlinkat(shard, partial, 0);
    return false;
}

StoreEntry store_put(Arena *arena, const Store *store, StoreKey key, Bytes contents)
{
    uint64_t limit = store->layout.shard_bytes;
    if (!store->root || contents.size + sizeof(StoreKey) > limit)
        return (StoreEntry){contents, NULL};
    make_folders(arena, store->root);
    Place place = place_of(store, key);
    int shard = open_shard(store, &place, true);
    if (shard < 0)
        return (StoreEntry){contents, NULL};
    bool is_stored = write_entry(shard, limit, place.name, contents, checksum(key, contents));
    close(shard);
    return (StoreEntry){contents, is_stored ? guarded_path(arena, store, &place) : NULL};
}

// Each key has a byte of one empty file.
int store_lock(Arena *arena, const Store *store, StoreKey key)
{
    if (store->root)
        make_folders(arena, store->root);
    int root = open_private_folder(AT_FDCWD, store->root);
    if (root < 0)
        return -1;
    int file = openat(root, "lock", O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    close(root);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key.low64 >> 2), .l_len = 1};
    if (file >= 0)
        fcntl(file, F_OFD_SETLKW, &byte);
    return file;
}
