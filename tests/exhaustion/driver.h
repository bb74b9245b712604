// What the scenarios of the driver API share.
#pragma once

#include "harness/sweep.h"

#include <cuda.h>

typedef struct Bench {
    CUcontext context;
    CUmodule module;
    CUstream stream;
    uint32_t *word;       // the first of some zeroed ones, which the host and kernels both use
    size_t default_pools; // that the scenario has used, and that last for ever
} Bench;

Bench bench_open(void);

// Also launches `add`, so that later launches of it need no more than a task. Then the shortage
// begins.
Bench bench_open_warm(void);

// Checks that all device memory has come back, and that no object is left.
void bench_close(Bench bench);

CUresult launch(Bench bench, const char *kernel, unsigned blocks, CUstream stream, uint32_t number);

// Loads a kernel's code by running it, and leaves the word zeroed.
void warm_up(Bench bench, const char *kernel);

// Holds up a stream for a moment, so that what is queued next has something to wait for.
CUresult delay(CUstream stream);

// For recover_if_stuck.
bool replace_failed_context(void);

#define THIS_DEVICE {CU_MEM_LOCATION_TYPE_DEVICE, 0}

void memory_kinds(void);
void copies(void);
void pools(void);
void virtual_memory(void);
void exporting(void);
void importing(void);
void textures(void);

void built_graph(void);
void captured_graph(void);
void graph_memory(void);
void conditional_graph(void);
