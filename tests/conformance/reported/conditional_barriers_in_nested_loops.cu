// Code around block-uniform conditional barriers in nested loops runs exactly once per thread and
// iteration.
#include <cstdio>

enum { THREADS = 40, ROWS = 3, COLS = 4 };

__global__ void walk(unsigned *trace, unsigned *visits, int rows, int cols, int gates)
{
    int t = threadIdx.x;
    trace[t] = t;
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            trace[t] = trace[t] * 5 + r;
            if (gates & 1)
                __syncthreads();
            if (gates & 2)
                __syncthreads();
            trace[t] = trace[t] * 3 + c;
            atomicAdd(visits, 1u);
        }
    }
    if (gates & 2)
        __syncthreads();
    atomicAdd(visits, 1000u);
}

int main()
{
    unsigned got[THREADS + 1], *out = nullptr;
    cudaMalloc(&out, sizeof got);
    for (int gates = 0; gates < 4; gates++) {
        cudaMemset(out, 0, sizeof got);
        walk<<<1, THREADS>>>(out, out + THREADS, ROWS, COLS, gates);
        cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
        if (cudaError_t e = cudaGetLastError()) {
            printf("error: %s\n", cudaGetErrorName(e));
            return 1;
        }
        unsigned visits = THREADS * (ROWS * COLS + 1000);
        if (got[THREADS] != visits) {
            printf("gates %d: counted %u, want %u\n", gates, got[THREADS], visits);
            return 1;
        }
        for (int t = 0; t < THREADS; t++) {
            unsigned want = t;
            for (int r = 0; r < ROWS; r++)
                for (int c = 0; c < COLS; c++)
                    want = (want * 5 + r) * 3 + c;
            if (got[t] != want) {
                printf("gates %d, thread %d: got %u, want %u\n", gates, t, got[t], want);
                return 1;
            }
        }
    }
    cudaFree(out);
    puts("ok");
    return 0;
}
