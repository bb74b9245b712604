// The other half of callee.cu's program.
#include "parts.h"

static __device__ int bias = 1000;

static __device__ __noinline__ int adjust(int value)
{
    return value - bias++;
}

__device__ bool is_even(unsigned number)
{
    return number == 0 || is_odd(number - 1);
}

static __global__ void report_caller(int one)
{
    extern __shared__ int words[];
    words[0] = 77 * one;
    Span span = widen({'a', 1, 2}, one);
    printf("caller %d %d %d %d\n", adjust(one), operations[one - 1](5), operations[one](5),
           *second_prime);
    printf("%d %c %.0f %.0f %d %d %d\n", make_square()->corners(), span.tag, span.low, span.high,
           is_even(7 * one), first_of_shared(), next_ticket());
}

int main()
{
    int three = 3, final_bias = 0;
    cudaMemcpyToSymbol(factor, &three, sizeof three);
    report_caller<<<1, 1, sizeof(int)>>>(1);
    report_callee<<<1, 1>>>();
    count_call<10><<<1, 1>>>();
    launch_from_callee();
    if (cudaDeviceSynchronize() || cudaMemcpyFromSymbol(&final_bias, bias, sizeof final_bias))
        return 1;
    printf("host %d %d\n", calls, final_bias);
}
