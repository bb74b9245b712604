// Finds NVIDIA's driver, although its file name may lead to ours.
#include "driver/driver.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

static void *open_unless_ours(const char *path, bool *is_ours)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *is_ours = library && driver_is_ours(library);
    if (!*is_ours)
        return library;
    dlclose(library);
    return NULL;
}

// The driver's PTX compiler is installed beside it, under a name that we do not shadow. Asking for
// that one makes the loader do the search, with its cache and all its rules.
static bool find_driver_folder(char folder[static PATH_MAX])
{
    void *neighbour = dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!neighbour)
        return false;
    bool found = dlinfo(neighbour, RTLD_DI_ORIGIN, folder) == 0;
    dlclose(neighbour);
    return found;
}

void *nvidia_driver_open(void)
{
    bool is_ours;
    void *library = open_unless_ours("libcuda.so.1", &is_ours);
    char folder[PATH_MAX], path[PATH_MAX + sizeof "/libcuda.so.1"];
    if (!is_ours || !find_driver_folder(folder))
        return library;
    snprintf(path, sizeof path, "%s/libcuda.so.1", folder);
    return open_unless_ours(path, &is_ours);
}
