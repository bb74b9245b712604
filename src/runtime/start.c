// Finds a driver and starts it. Ours comes first; NVIDIA's serves an executable that was copied
// alone to a machine with a GPU.
#include "runtime/runtime.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DRIVER_NAME "libheddle-driver.so.1"

_Thread_local ThreadState this_thread;
DriverTable driver_tables[2];

static _Atomic bool has_started;
static Status start_status;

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

static void *open_driver(void)
{
    // A program that links our driver must share it with the runtime, wherever it came from.
    void *library = dlopen(DRIVER_NAME, RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        library = open_in_tree(secure_getenv("HEDDLE_HOME"));
    if (!library)
        library = open_in_tree(recorded_tree());
    if (!library)
        library = open_library(DRIVER_NAME);
    if (!library)
        library = open_library("libcuda.so.1");
    return library;
}

static Status start(void)
{
    void *library = open_driver();
    if (!library) {
        complain("found neither Heddle's driver nor NVIDIA's; set HEDDLE_HOME to where Heddle is "
                 "installed");
        return cudaErrorInsufficientDriver;
    }
    const char *choice = getenv("HEDDLE_DEVICE");
    if (!driver_is_ours(library) && choice && *choice && strcmp(choice, "gpu") != 0) {
        complain("HEDDLE_DEVICE is '%s', but only NVIDIA's driver was found; set HEDDLE_HOME to "
                 "where Heddle is installed",
                 choice);
        return cudaErrorInsufficientDriver;
    }
    driver_table_bind(&driver_tables[STREAM_LEGACY], library, STREAM_LEGACY);
    driver_table_bind(&driver_tables[STREAM_PER_THREAD], library, STREAM_PER_THREAD);
    return driver()->cuInit(0);
}

static void start_once(void)
{
    start_status = start();
    has_started = true;
}

Status start_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&has_started, memory_order_acquire))
        pthread_once(&once, start_once);
    return start_status;
}
