// One half of a program of relocatable device code.
#include "parts.h"

__constant__ int factor;
__managed__ int calls;
static __device__ int primes[] = {2, 3, 5};
__device__ int *const second_prime = &primes[1];

// caller.cu has its own of each.
static __device__ int bias = 100;

static __device__ __noinline__ int adjust(int value)
{
    return value + bias++;
}

static __device__ int scale(int value)
{
    return value * factor;
}

__device__ int (*const operations[2])(int) = {adjust, scale};

struct Square : Shape {
    __device__ int corners() const override { return 4; }
};

__device__ Shape *make_square()
{
    return new Square;
}

__device__ Span widen(Span span, short by)
{
    return {char(span.tag + 1), span.low - by, span.high + by};
}

__device__ bool is_odd(unsigned number)
{
    return number != 0 && is_even(number - 1);
}

__device__ int first_of_shared()
{
    extern __shared__ __align__(16) int words[];
    return words[0];
}

// No kernel uses this, so it may call what nobody defines.
__device__ int never_defined();

__device__ int never_called()
{
    return never_defined();
}

__global__ void report_callee()
{
    printf("callee {%d; %d}\n", next_ticket(), bias);
}

void launch_from_callee()
{
    count_call<10><<<1, 1>>>();
}
