// Finds a driver. Ours comes first; NVIDIA's serves an executable that was copied alone to a
// machine with a GPU.
#include "client/table.h"

#include "base/shortage.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRIVER_NAME "libheddle-driver.so.1"

typedef struct Search {
    void *library;
    bool is_short; // of memory or descriptors, so that a driver which is there may not load
} Search;

// Returns the loader's message, if it tried and failed.
static const char *try_library(Search *search, const char *name, int flags)
{
    errno = 0;
    if (search->library || search->is_short || (search->library = dlopen(name, RTLD_NOW | flags)))
        return NULL;
    // With no memory for a folder's name, the loader passes over it and says only "not found".
    const char *reason = errno == ENOMEM ? strerror(errno) : dlerror();
    if (reason && (search->is_short = tells_of_shortage(reason)))
        complain("cannot load the driver: %s", reason);
    return search->is_short ? NULL : reason;
}

static void try_tree(Search *search, const char *tree)
{
    char path[PATH_MAX];
    if (!tree || !*tree ||
        snprintf(path, sizeof path, "%s/lib/heddle/toolkit/lib64/" DRIVER_NAME, tree) >= PATH_MAX)
        return;
    const char *reason = try_library(search, path, RTLD_LOCAL);
    // The tree is often absent, but a driver that is there and fails should not pass unnoticed.
    if (reason && access(path, F_OK) == 0)
        complain("%s", reason);
}

void *driver_open(const char *tree)
{
    Search search = {0};
    // A program, its runtime and its libraries must share one driver, wherever it came from.
    try_library(&search, DRIVER_NAME, RTLD_NOLOAD);
    try_tree(&search, secure_getenv("HEDDLE_HOME"));
    try_tree(&search, tree);
    try_library(&search, DRIVER_NAME, RTLD_LOCAL);
    try_library(&search, "libcuda.so.1", RTLD_LOCAL);
    void *library = search.library;
    if (!library) {
        if (!search.is_short)
            complain("found neither Heddle's driver nor NVIDIA's; set HEDDLE_HOME to where Heddle "
                     "is installed");
        errno = search.is_short ? ENOMEM : ENOENT;
        return NULL;
    }
    const char *choice = getenv("HEDDLE_DEVICE");
    if (!driver_is_ours(library) && choice && *choice && strcmp(choice, "gpu") != 0) {
        complain("HEDDLE_DEVICE is '%s', but only NVIDIA's driver was found; set HEDDLE_HOME to "
                 "where Heddle is installed",
                 choice);
        errno = ENOENT;
        return NULL;
    }
    return library;
}
