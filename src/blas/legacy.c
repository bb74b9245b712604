// The parts of the original interface that are not rows of the table.
#pragma GCC visibility push(default)
#include <cublas.h>
#pragma GCC visibility pop

#include "blas/call.h"
#include "blas/legacy.h"

struct cublasContext legacy_handle = {.mark = LIVE_HANDLE};

static _Thread_local Status last_error;

Status legacy_record(Status status)
{
    if (status)
        last_error = status;
    return status;
}

Status cublasGetError(void)
{
    Status status = last_error;
    last_error = CUBLAS_STATUS_SUCCESS;
    return status;
}

Status cublasInit(void)
{
    return status_of_start(queue_enter(&legacy_handle.work.queue));
}

Status cublasShutdown(void)
{
    return cublasSetKernelStream(NULL);
}

Status cublasGetVersion(int *version)
{
    return cublasGetVersion_v2(NULL, version);
}

Status cublasSetKernelStream(cudaStream_t stream)
{
    return cublasSetStream_v2(&legacy_handle, stream);
}

static CUresult enter(void)
{
    Queue queue = legacy_handle.work.queue;
    return queue_enter(&queue);
}

Status cublasAlloc(int n, int elementSize, void **memory)
{
    CUdeviceptr address;
    REQUIRE(n > 0 && elementSize > 0 && memory, INVALID_VALUE);
    TRY(status_of(enter()));
    REQUIRE(driver.cuMemAlloc(&address, (size_t)n * elementSize) == CUDA_SUCCESS, ALLOC_FAILED);
    *memory = (void *)address;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasFree(void *memory)
{
    TRY(status_of(enter()));
    REQUIRE(!memory || driver.cuMemFree((CUdeviceptr)memory) == CUDA_SUCCESS, INTERNAL_ERROR);
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define TRMM(name, Type)                                                                     \
    void name(__BLAS_LEGACY_TRMM(Type))                                                      \
    {                                                                                        \
        legacy_record(name##_v2(&legacy_handle, choice_of(KIND_side, side),                  \
                                choice_of(KIND_fill, uplo), choice_of(KIND_op, trans),       \
                                choice_of(KIND_diag, diag), m, n, &alpha, A, lda, B, ldb, B, \
                                ldb));                                                       \
    }

#define REAL_ROTATIONS(name, Type)                                         \
    void name##g(Type *a, Type *b, Type *c, Type *s)                       \
    {                                                                      \
        legacy_record(name##g_v2(&legacy_handle, a, b, c, s));             \
    }                                                                      \
    void name##mg(Type *d1, Type *d2, Type *x, const Type *y, Type *param) \
    {                                                                      \
        legacy_record(name##mg_v2(&legacy_handle, d1, d2, x, y, param));   \
    }

#define COMPLEX_ROTATION(name, Type, Real)                     \
    void name(Type *a, Type b, Real *c, Type *s)               \
    {                                                          \
        legacy_record(name##_v2(&legacy_handle, a, &b, c, s)); \
    }
// NOLINTEND(bugprone-macro-parentheses)

TRMM(cublasStrmm, float)
TRMM(cublasDtrmm, double)
TRMM(cublasCtrmm, cuComplex)
TRMM(cublasZtrmm, cuDoubleComplex)
REAL_ROTATIONS(cublasSrot, float)
REAL_ROTATIONS(cublasDrot, double)
COMPLEX_ROTATION(cublasCrotg, cuComplex, float)
COMPLEX_ROTATION(cublasZrotg, cuDoubleComplex, double)
