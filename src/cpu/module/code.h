// Machine code for a kernel: from the disk cache, or else from heddle-codegen, which runs as a
// process of its own so that LLVM never enters the user's.
#pragma once

#include "abi/kernel.h"
#include "base/store.h"
#include "cpu/entry.h"

enum { CACHE_SHARD_COUNT = 16, CACHE_SHARD_BYTES = 32 << 20 };

typedef struct Source {
    Bytes text; // PTX
    StoreKey hash;
} Source;

typedef struct Code {
    const CpuKernel *kernel;
    void *library;
} Code;

// Finds Heddle's tree and reads the settings, before the program can change its folder. False
// if memory runs out.
bool code_init(void);

// `block` is NULL for code that takes any shape. A failure is explained on standard error.
CUresult code_load(Code *code, const Source *source, const char *kernel, const uint32_t block[3]);
void code_unload(Code *code);
