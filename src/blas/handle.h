// A handle of cuBLAS or cuBLASLt, and what the library says about a call.
#pragma once

#include "blas/operations.h"

// Everything that the public headers declare is exported.
#pragma GCC visibility push(default)
#include <cublasLt.h>
#pragma GCC visibility pop

typedef cublasStatus_t Status;

#define REQUIRE(condition, status)         \
    do {                                   \
        if (!(condition))                  \
            return CUBLAS_STATUS_##status; \
    } while (0)

// Handles are reused but never freed, so that one that was destroyed can be told from a live one.
struct cublasContext {
    uint64_t mark; // LIVE_HANDLE while it is one
    Work work;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
    int multiprocessor_target;
    struct cublasContext *next_unused;
};

#define LIVE_HANDLE UINT64_C(0x48e6d1e0b1a5c0de)

static inline bool is_handle(const void *handle)
{
    return handle && *(const uint64_t *)handle == LIVE_HANDLE;
}

Status status_of(CUresult result);
Status status_of_start(CUresult result); // for the calls that make a handle

// Gives the answer for what Heddle's cuBLAS lacks, after a line on standard error.
Status refuse_feature(const char *routine, const char *feature);

bool is_logging(void);
void log_line(const char *line);
