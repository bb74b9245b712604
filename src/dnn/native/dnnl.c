// Loads oneDNN.
#include "dnn/native/dnnl.h"

#include "library/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

Dnnl dnnl;
static bool is_ready;

// Finds what the loader would bind the library's own call to.
static void *find_openmp(void *library, const char *name)
{
    void *global = dlsym(RTLD_DEFAULT, name);
    return global ? global : dlsym(library, name);
}

// Returns what is wrong with it, or NULL.
static const char *bind_library(void *library)
{
    const Version *(*version)(void) = dlsym(library, "dnnl_version");
    dnnl.release = version ? version()->major : 0;
    if (dnnl.release != 2 && dnnl.release != 3)
        return "it is not oneDNN 2 or 3";
    bool is_whole = true;
#define FIND(Result, name, ...) is_whole &= (dnnl.name = dlsym(library, "dnnl_" #name)) != NULL;
    COMMON_CALLS(FIND)
    if (dnnl.release == 2) {
        CALLS_OF_2(FIND)
    } else {
        CALLS_OF_3(FIND)
    }
    if (version()->cpu_runtime == DNNL_RUNTIME_OPENMP) {
        dnnl.get_threads = find_openmp(library, "omp_get_max_threads");
        dnnl.set_threads = find_openmp(library, "omp_set_num_threads");
        is_whole &= dnnl.get_threads && dnnl.set_threads;
    } else if (version()->cpu_runtime != DNNL_RUNTIME_SEQUENTIAL) {
        return "its threads are not OpenMP's, and cannot be switched off";
    }
    if (!is_whole || dnnl.engine_create(&dnnl.engine, DNNL_CPU, 0) ||
        dnnl.primitive_attr_create(&dnnl.attributes) ||
        dnnl.primitive_attr_set_scratchpad_mode(dnnl.attributes, DNNL_USER_SCRATCHPAD))
        return "it does not start";
    return NULL;
}

static void load(void)
{
    const char *name = secure_getenv("HEDDLE_ONEDNN");
    if (name && strcmp(name, "none") == 0)
        return;
    bool is_named = name && *name;
    void *library = dlopen(is_named ? name : "libdnnl.so.3", RTLD_LAZY);
    if (!library && !is_named)
        library = dlopen("libdnnl.so.2", RTLD_LAZY);
    const char *fault = library ? bind_library(library) : dlerror();
    if (fault)
        complain("cuDNN: convolutions will be slow without oneDNN (libdnnl): %s", fault);
    is_ready = !fault;
}

bool dnnl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_ready;
}
