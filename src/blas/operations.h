// The few operations on views that every routine comes down to. They check nothing, and queue their
// work without waiting.
#pragma once

#include "blas/jobs.h"
#include "library/library.h"

// Where an operation runs, and what it may use.
typedef struct Work {
    Queue queue;
    Workspace workspace;
    bool allows_tf32;
} Work;

// Scalars

#define ONE ((Scalar){.real = 1})
#define ZERO ((Scalar){0})

// Reads one in the host's memory.
Scalar scalar_at(const void *address, unsigned type);

// Room for a scalar of any type.
typedef union ScalarBytes {
    int32_t integer;
    float floats[2];
    double doubles[2];
} ScalarBytes;

// `type` is one of the four precisions, or CUDA_R_32I. A scalar on the device is read at once.
ScalarBytes scalar_bytes(Scalar scalar, unsigned type);

// False for one on the device.
static inline bool scalar_is(Scalar scalar, double value)
{
    return !scalar.device && scalar.real == value && scalar.imaginary == 0;
}

static inline Scalar scalar_conjugate(Scalar scalar)
{
    scalar.imaginary = -scalar.imaginary;
    scalar.is_conjugated = !scalar.is_conjugated;
    return scalar;
}

// D = alpha * value + beta * D
static inline Outcome update_of(Matrix d, Scalar alpha, Scalar beta, int64_t batch)
{
    return (Outcome){.c = d, .d = d, .alpha = alpha, .beta = beta, .batch = batch};
}

// Temporary memory

// What it takes from the workspace is lost to `work`, which is the caller's own copy.
static inline CUresult temporary_take(Work *work, size_t bytes, Scratch *scratch)
{
    return scratch_take(work->queue, &work->workspace, bytes, scratch);
}

// Gives a dense matrix of a type and a shape its memory and its steps.
CUresult temporary_matrix(Work *work, int64_t batch, Scratch *scratch, Matrix *matrix);

// Replaces a view by a dense copy of this type.
CUresult temporary_copy(Work *work, unsigned type, int64_t batch, Scratch *scratch, Matrix *matrix);

// Operations

CUresult combine(Work work, Combination job);
CUresult copy_matrix(Work work, Matrix from, Matrix to, int64_t batch);

// D overlaps neither A nor B.
CUresult multiply(Work work, Product job);

// B = inverse(A) * B, for a triangular A.
CUresult solve(Work work, Matrix a, Matrix b, int64_t batch);

CUresult change_pair(Work work, Pair job);
CUresult reduce(Work work, Reduction job);

// What those are made of

// The kernel `stem`, in the precision that computes this type.
CUresult launch_in_precision(Work work, const KernelFile *file, const char *stem, unsigned type,
                             uint64_t blocks, unsigned threads, const void *job);

char precision_letter(unsigned type);

static inline uint64_t tile_count(const Matrix *matrix, uint64_t height, uint64_t width)
{
    return divide_up(matrix->rows, height) * divide_up(matrix->columns, width);
}

// Whether a column's elements are adjacent, and can be read PACK_BYTES at a time.
bool has_packs(const Matrix *matrix);

// Whether a view is what gemm takes, perhaps transposed; and if so, its leading dimension.
typedef struct PlainForm {
    bool is_plain, is_transposed;
    int64_t leading;
} PlainForm;

PlainForm plain_form(const Matrix *matrix);

CUresult multiply_vector(Work work, Product job);
