// What caller.cu and callee.cu share. Between them they use every kind of symbol that a device link
// has to resolve, merge or keep apart.
#pragma once

#include <cstdio>

struct Shape {
    __device__ virtual int corners() const = 0;
};

struct Span {
    char tag;
    double low, high;
};

extern __constant__ int factor;
extern __managed__ int calls;
extern __device__ int *const second_prime;
extern __device__ int (*const operations[2])(int);

__device__ Shape *make_square();
__device__ Span widen(Span span, short by);
__device__ bool is_even(unsigned number);
__device__ bool is_odd(unsigned number);
__device__ int first_of_shared();
__global__ void report_callee();

inline __device__ __noinline__ int next_ticket()
{
    static int ticket;
    return ++ticket;
}

template <int NUMBER> __global__ void count_call()
{
    calls += NUMBER;
}

void launch_from_callee();
