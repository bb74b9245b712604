// The tuned matrix product of a GPU, for real types:
//
//     D = activation(alpha * op(A) * op(B) + beta * C + bias)
//
// Matrices are column-major. op(A) is m x k, op(B) is k x n, and C and D are m x n.
#pragma once

#include <cuda.h>
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Queue Queue;
typedef struct Workspace Workspace;

// One matrix for each product of the batch. Counts are in elements.
typedef struct {
    CUdeviceptr address; // of the first matrix, or of a device array of pointers
    int64_t leading;     // from one column to the next
    int64_t stride;      // from one matrix to the next, without an array of pointers
} GemmMatrix;

typedef struct {
    CUdeviceptr address; // or zero, if it is `value`
    double value;
    cudaDataType type;
} GemmScalar;

typedef enum { GEMM_IDENTITY, GEMM_RELU, GEMM_GELU } GemmActivation;

// | input     | output          | alpha and beta                    | sums |
// | 64F       | 64F             | 64F                               | 64F  |
// | 32F       | 32F             | 32F                               | 32F  |
// | 16F, 16BF | the same or 32F | 32F, or 16F with an output of 16F | 32F  |
// | 8I        | 32I, 32F or 8I  | 32I with an output of 32I, or 32F | 32I  |
typedef struct {
    int64_t m, n, k, batch;
    cudaDataType input, output; // of A and B; of C and D
    bool allow_tf32;            // 32F inputs may be rounded to 10 bits of fraction
    bool transpose_a, transpose_b;
    bool has_pointer_arrays;

    GemmMatrix a, b, c, d;  // C may be D, and is not read if beta is zero
    GemmScalar alpha, beta; // A and B are not read if alpha is zero

    CUdeviceptr bias;    // m elements, added to every column; or zero
    int64_t bias_stride; // from one product to the next
    cudaDataType bias_type;
    GemmActivation activation;
} Gemm;

// Queues a product, whose arguments are valid, on a queue that has been entered.
//
// CUDA_ERROR_NOT_SUPPORTED declines it, with nothing queued: for types outside the table, a bias of
// neither the output's type nor the scalars', GELU with 64F or 32I scalars, an empty D, a size near
// 2^31, or a device below compute capability 8.0.
CUresult gemm_launch(Queue queue, Workspace workspace, const Gemm *gemm);
