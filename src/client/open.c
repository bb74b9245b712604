// Finds a driver. Ours comes first; NVIDIA's serves an executable that was copied alone to a
// machine with a GPU.
#include "client/table.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRIVER_NAME "libheddle-driver.so.1"

static void *open_library(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

static void *open_in_tree(const char *tree)
{
    char path[PATH_MAX];
    if (!tree || !*tree ||
        snprintf(path, sizeof path, "%s/lib/heddle/toolkit/lib64/" DRIVER_NAME, tree) >= PATH_MAX)
        return NULL;
    void *library = open_library(path);
    // The tree is often absent, but a driver that is there and fails should not pass unnoticed.
    if (!library && access(path, F_OK) == 0)
        complain("%s", dlerror());
    return library;
}

static void *open_first(const char *tree)
{
    // A program, its runtime and its libraries must share one driver, wherever it came from.
    void *library = dlopen(DRIVER_NAME, RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        library = open_in_tree(secure_getenv("HEDDLE_HOME"));
    if (!library)
        library = open_in_tree(tree);
    if (!library)
        library = open_library(DRIVER_NAME);
    if (!library)
        library = open_library("libcuda.so.1");
    return library;
}

void *driver_open(const char *tree)
{
    void *library = open_first(tree);
    if (!library) {
        complain("found neither Heddle's driver nor NVIDIA's; set HEDDLE_HOME to where Heddle is "
                 "installed");
        return NULL;
    }
    const char *choice = getenv("HEDDLE_DEVICE");
    if (!driver_is_ours(library) && choice && *choice && strcmp(choice, "gpu") != 0) {
        complain("HEDDLE_DEVICE is '%s', but only NVIDIA's driver was found; set HEDDLE_HOME to "
                 "where Heddle is installed",
                 choice);
        return NULL;
    }
    return library;
}
