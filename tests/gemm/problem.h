// A random product in device memory, with its answer. Its elements are small whole numbers, so
// every order of summation gives the same bits.
#pragma once

#include "gemm/plan.h"

// All of an argument's memory, with what lies between its columns and matrices.
typedef struct {
    cudaDataType type;
    size_t count, first;
    int64_t leading, stride;
    double *values;
    CUdeviceptr memory, pointers;
} Buffer;

typedef struct {
    Gemm gemm;
    Buffer a, b, c, d, bias, scalars;
    double *expected; // all of `d`
} Problem;

// Below `limit`. The sequence begins again at each seed.
void random_seed(uint64_t seed);
uint32_t random_below(uint32_t limit);

// Takes the types, sizes and transposes from `shape`, and draws the rest.
void problem_make(Problem *problem, Gemm shape);
void problem_free(Problem *problem);

// Puts back what D held before the product.
void problem_reset(const Problem *problem);

// Says what differs, if anything does.
bool problem_is_solved(const Problem *problem, const char *by);
