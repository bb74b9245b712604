// OpenBLAS, which does the CPU device's work wherever it has the routine. It runs in native tasks,
// split among the device's workers, and has no threads of its own.
#pragma once

#include "blas/ranges.h"

// Any routine of the Fortran interface. It ignores the arguments that it does not have.
typedef void FortranRoutine(void *, void *, void *, void *, void *, void *, void *, void *, void *,
                            void *, void *, void *, void *, void *);

// NULL if OpenBLAS lacks it, is not installed or is switched off.
void *openblas_find(const char *symbol);
FortranRoutine *openblas_gemm(unsigned type); // in the precision that computes this type

// How many parts are worth making of work that takes as long as reading this many elements.
uint64_t parts_worth(Work work, double cost);

// So many multiplications in a product of matrices take as long as reading one element.
enum { MULTIPLICATIONS_PER_READ = 16 };

bool openblas_can_multiply(const Product *job);

// The matrices are plain and of one precision, C is D, and there is no epilogue.
CUresult openblas_multiply(Work work, const Product *job);
