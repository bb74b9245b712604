// The device code that a program holds, and the host addresses that name its kernels and
// variables. Registering only notes them; the driver sees a module when it is first used.
#pragma once

#include "runtime/runtime.h"

typedef struct Module Module;

typedef enum SymbolKind {
    SYMBOL_KERNEL,
    SYMBOL_VARIABLE,
    SYMBOL_TEXTURE,
    SYMBOL_SURFACE
} SymbolKind;

typedef struct SymbolInfo {
    SymbolKind kind;
    const void *host;
    const char *name;
    bool reads_normalized; // a texture that turns integers into floats
} SymbolInfo;

// A symbol in one context.
typedef struct Resolved {
    union {
        CUfunction function;
        CUdeviceptr address;
        CUtexref texture;
        CUsurfref surface;
    };
    size_t size; // of a variable
    bool reads_normalized;
} Resolved;

Module *registry_add_module(const void *code);
void registry_add_symbol(Module *module, SymbolInfo info);

// Unloads the module of a library that is being closed. In exit(), modules stay.
void registry_remove_module(Module *module, void (*forget_texture)(const void *host));

// Resolves a symbol in the thread's context. After the first time this takes no lock.
Status registry_find(SymbolKind kind, const void *host, Resolved *resolved);

// Once it is known, needs no context and calls no driver, so a host callback may use it.
Status registry_find_managed(const void *shadow, void **pointer);

// The handle of a kernel that holds in every context.
Status registry_find_kernel_handle(const void *host, CUkernel *kernel);

// The host address of a kernel that was resolved to this function, or NULL.
const void *registry_host_of(CUfunction function);

// After a device was reset.
void registry_forget_handles(void);
