// Finds the cache by the XDG base directory rules.
#include "base/cache.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// sudo may keep another user's variables, and folders that we made there would shut that user out.
static const char *own_folder(const char *variable, bool may_be_made)
{
    const char *path = secure_getenv(variable);
    struct stat status;
    if (!path || *path != '/')
        return NULL;
    bool is_own =
        stat(path, &status) == 0 ? status.st_uid == geteuid() : may_be_made && errno == ENOENT;
    return is_own ? path : NULL;
}

const char *cache_folder(Arena *arena)
{
    const char *folder = secure_getenv("HEDDLE_CACHE_DIR");
    if (folder && *folder)
        return arena_printf(arena, "%s", folder);
    if ((folder = own_folder("XDG_CACHE_HOME", true)))
        return arena_printf(arena, "%s/heddle", folder);
    if ((folder = own_folder("HOME", false)))
        return arena_printf(arena, "%s/.cache/heddle", folder);
    return NULL;
}
