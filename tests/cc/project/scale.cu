// Device code for another file to call.
#include "parts.h"

__constant__ int factor;
static __device__ int bias = 100;

__host__ __device__ int offset(int value)
{
    return value + 1;
}

__device__ int scale(int value)
{
    return value * factor + bias;
}
