// Copies vectors and matrices between the host and the device.
#include "blas/handle.h"

// Without a stream it waits.
static Status transfer_matrix(__BLAS_MATRIX_COPY(int64_t), const cudaStream_t *stream)
{
    REQUIRE(rows >= 0 && columns >= 0 && elementSize > 0 && lda > 0 && ldb > 0, INVALID_VALUE);
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    REQUIRE(columns == 1 || (lda >= rows && ldb >= rows), INVALID_VALUE);
    TRY(status_of(queue_enter(&(Queue){0})));
    CUresult result = copy_runs(stream ? *stream : NULL, B, ldb * elementSize, A, lda * elementSize,
                                rows * elementSize, columns);
    REQUIRE(!result && (stream || !driver.cuStreamSynchronize(NULL)), MAPPING_ERROR);
    return CUBLAS_STATUS_SUCCESS;
}

#define VECTOR_ARGUMENTS 1, n, elementSize, x, incx, y, incy
#define MATRIX_ARGUMENTS rows, columns, elementSize, A, lda, B, ldb

#define COPIES(name, suffix, parameters, arguments)             \
    Status name##suffix(parameters)                             \
    {                                                           \
        return transfer_matrix(arguments##_ARGUMENTS, NULL);    \
    }                                                           \
    Status name##Async##suffix(parameters, cudaStream_t stream) \
    {                                                           \
        return transfer_matrix(arguments##_ARGUMENTS, &stream); \
    }
#define BOTH_WIDTHS(name, SHAPE)                      \
    COPIES(name, , __BLAS_##SHAPE##_COPY(int), SHAPE) \
    COPIES(name, _64, __BLAS_##SHAPE##_COPY(int64_t), SHAPE)

BOTH_WIDTHS(cublasSetVector, VECTOR)
BOTH_WIDTHS(cublasGetVector, VECTOR)
BOTH_WIDTHS(cublasSetMatrix, MATRIX)
BOTH_WIDTHS(cublasGetMatrix, MATRIX)
