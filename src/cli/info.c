// `heddle info`: what a program would find on this machine.
#include "cli/commands.h"

#include "base/cache.h"
#include "base/file.h"

#include <cuda.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void check(CUresult result)
{
    const char *text;
    if (result != CUDA_SUCCESS)
        errx(EXIT_FAILURE, "no device: %s",
             cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error");
}

static int attribute(CUdevice device, CUdevice_attribute which)
{
    int value;
    check(cuDeviceGetAttribute(&value, which, device));
    return value;
}

static void print_device(int ordinal)
{
    CUdevice device;
    char name[256];
    size_t memory;
    check(cuDeviceGet(&device, ordinal));
    check(cuDeviceGetName(name, sizeof name, device));
    check(cuDeviceTotalMem(&memory, device));
    printf("device %d  %s\n          compute capability %d.%d, %d multiprocessors, %.1f GiB\n",
           ordinal, name, attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
           attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), (double)memory / (1 << 30));
}

int command_info(Arena *arena, const Tree *tree, Words arguments)
{
    (void)arguments;
    const char *cache = cache_folder(arena);
    printf("heddle    %s, as CUDA %d.%d, with LLVM %s\ntoolkit   %s\n", HEDDLE_VERSION,
           CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10, HEDDLE_LLVM_VERSION, tree->toolkit);
    if (cache)
        printf("cache     %s (%.1f MiB)\n", cache, (double)folder_size(cache) / (1 << 20));
    else
        puts("cache     none: set HEDDLE_CACHE_DIR");
    fflush(stdout);

    int count;
    check(cuInit(0));
    check(cuDeviceGetCount(&count));
    for (int ordinal = 0; ordinal < count; ordinal++)
        print_device(ordinal);
    return EXIT_SUCCESS;
}
