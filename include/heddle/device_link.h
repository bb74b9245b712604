// The object that heddle-cc's device link writes: one module, which the constructor of each
// relocatable object registers its kernels and variables with.
#ifndef HEDDLE_DEVICE_LINK_H
#define HEDDLE_DEVICE_LINK_H

#include <stdlib.h>

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);

// The record that Clang wraps around the container in an ordinary object.
static struct Wrapper {
    int magic, version;
    const char *container, *unused;
} wrapper;

static void **handle;

static void unregister_module(void)
{
    __cudaUnregisterFatBinary(handle);
}

static void register_object(void (*register_symbols)(void **))
{
    if (!handle) {
        handle = __cudaRegisterFatBinary(&wrapper);
        atexit(unregister_module);
    }
    register_symbols(handle);
    __cudaRegisterFatBinaryEnd(handle);
}

#define HEDDLE_LINKED_CODE(bytes) static struct Wrapper wrapper = {0x466243b1, 1, bytes, NULL};

#define HEDDLE_LINKED_ENTRY(name)                                                      \
    __attribute__((visibility("hidden"))) void name(void (*register_symbols)(void **)) \
    {                                                                                  \
        register_object(register_symbols);                                             \
    }

#endif
