// Prints "ok" if every part of the project gave its answer.
#include "parts.h"

#include <cstdio>

// Each has the name of a static variable in another file.
static __device__ int bias = 1000, total;

static __global__ void combine()
{
    total = scale(offset(4)) + factor + bias;
}

int main()
{
    int three = 3, combined = 0;
    cudaMemcpyToSymbol(factor, &three, sizeof three);
    combine<<<1, 1>>>();
    cudaMemcpyFromSymbol(&combined, total, sizeof combined);
    int squares = sum_of_squares(4), devices = count_devices();
    if (combined != 1118 || squares != 14 || devices < 1 || offset(1) != 2) {
        printf("combined %d, squares %d, devices %d\n", combined, squares, devices);
        return 1;
    }
    puts("ok");
}
