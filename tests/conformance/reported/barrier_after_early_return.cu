// Threads that have returned do not hold up a later barrier, and the others still exchange data
// across it.
#include <cstdio>

enum { THREADS = 96, LIVE = 45 };

__global__ void reverse(int *out, int live)
{
    __shared__ int slot[THREADS];
    int t = threadIdx.x;
    if (t >= live)
        return;
    slot[t] = 3 * t + 1;
    __syncthreads();
    out[t] = slot[live - 1 - t];
}

int main()
{
    int got[THREADS], *out = nullptr;
    cudaMalloc(&out, sizeof got);
    cudaMemset(out, 0, sizeof got);
    reverse<<<1, THREADS>>>(out, LIVE);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    for (int t = 0; t < THREADS; t++) {
        int want = t < LIVE ? 3 * (LIVE - 1 - t) + 1 : 0;
        if (got[t] != want) {
            printf("thread %d: got %d, want %d\n", t, got[t], want);
            return 1;
        }
    }
    puts("ok");
    return 0;
}
