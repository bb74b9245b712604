// atomicCAS sees the thread's own plain store, swaps only on a match, and a plain load then sees
// the outcome.
#include <cstdio>

enum { THREADS = 64 };

template <class T> __device__ int wrong_steps(T *cell, T first, T second)
{
    *cell = first;
    int wrong = atomicCAS(cell, second, T(0)) != first;
    wrong |= (*cell != first) << 1;
    wrong |= (atomicCAS(cell, first, second) != first) << 2;
    wrong |= (*cell != second) << 3;
    return wrong;
}

__global__ void probe(int *wrong, unsigned *narrow, unsigned long long *wide)
{
    __shared__ unsigned nearby[THREADS];
    unsigned t = threadIdx.x;
    wrong[t] = wrong_steps(narrow + t, 10 + t, 900 + t) |
               wrong_steps(nearby + t, 20 + t, 800 + t) << 4 |
               wrong_steps(wide + t, (1ull << 40) + t, (1ull << 50) + t) << 8;
}

int main()
{
    int got[THREADS], *wrong = nullptr;
    unsigned stored[THREADS], *narrow = nullptr;
    unsigned long long *wide = nullptr;
    cudaMalloc(&wrong, sizeof got);
    cudaMalloc(&narrow, sizeof stored);
    cudaMalloc(&wide, THREADS * sizeof *wide);
    probe<<<1, THREADS>>>(wrong, narrow, wide);
    cudaMemcpy(got, wrong, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemcpy(stored, narrow, sizeof stored, cudaMemcpyDeviceToHost);
    cudaFree(wrong);
    cudaFree(narrow);
    cudaFree(wide);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    for (unsigned t = 0; t < THREADS; t++) {
        if (got[t] || stored[t] != 900 + t) {
            printf("thread %u: wrong steps %#x, cell holds %u\n", t, got[t], stored[t]);
            return 1;
        }
    }
    puts("ok");
    return 0;
}
