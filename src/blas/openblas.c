// Loads OpenBLAS.
#include "blas/openblas.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *openblas;
static FortranRoutine *gemms[CUDA_C_64F + 1];

// The program's, after settings that keep OpenBLAS from starting threads.
static char **single_threaded_environment(void)
{
    static char *const settings[] = {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"};
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **copy = calloc(COUNT_OF(settings) + count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < COUNT_OF(settings) + count; i++)
        copy[i] = i < COUNT_OF(settings) ? settings[i] : environ[i - COUNT_OF(settings)];
    return copy;
}

// OpenBLAS's number of threads is a global. So that a program which uses OpenBLAS itself keeps its
// own, we load a second copy into a namespace that has its own C library and environment.
static void *open_privately(const char *name)
{
    void *libc = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW);
    char ***environment = libc ? dlsym(libc, "environ") : NULL;
    Lmid_t namespace;
    if (!environment || dlinfo(libc, RTLD_DI_LMID, &namespace) ||
        !(*environment = single_threaded_environment()))
        return NULL;
    void *library = dlmopen(namespace, name, RTLD_NOW);
    const char *(*configuration)(void) = library ? dlsym(library, "openblas_get_config") : NULL;
    // Two C libraries hand out the same thread-specific keys, which the first of these builds uses.
    bool is_usable = configuration && !strstr(configuration(), "USE_TLS") &&
                     !strstr(configuration(), "USE64BITINT");
    return is_usable ? library : NULL;
}

static void load(void)
{
    const char *name = secure_getenv("HEDDLE_OPENBLAS");
    if (name && strcmp(name, "none") == 0)
        return;
    bool is_named = name && *name;
    if (!(openblas = open_privately(is_named ? name : "libopenblas.so.0"))) {
        const char *reason = dlerror();
        if (is_named)
            complain("HEDDLE_OPENBLAS: cannot use %s: %s", name,
                     reason ? reason : "it was built with USE_TLS or INTERFACE64");
        return;
    }
    gemms[CUDA_R_32F] = dlsym(openblas, "sgemm_");
    gemms[CUDA_R_64F] = dlsym(openblas, "dgemm_");
    gemms[CUDA_C_32F] = dlsym(openblas, "cgemm_");
    gemms[CUDA_C_64F] = dlsym(openblas, "zgemm_");
}

static void load_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}

void *openblas_find(const char *symbol)
{
    load_once();
    return openblas ? dlsym(openblas, symbol) : NULL;
}

FortranRoutine *openblas_gemm(unsigned type)
{
    load_once();
    return gemms[type_precision(type)];
}

uint64_t parts_worth(Work work, double cost)
{
    enum { LEAST_COST = 1 << 15 }; // a few times what it takes to bring in another worker
    unsigned threads = work.queue.device->multiprocessors;
    return cost >= (double)threads * LEAST_COST ? threads : max_u64(cost / LEAST_COST, 1);
}
