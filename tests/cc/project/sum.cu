// A library that needs no other file's device code.
#include "parts.h"

static __device__ int total;

static __global__ void add_squares()
{
    atomicAdd(&total, threadIdx.x * threadIdx.x);
}

int sum_of_squares(int count)
{
    int sum = -1;
    add_squares<<<1, count>>>();
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return sum;
}
