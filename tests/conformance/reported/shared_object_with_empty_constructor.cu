// A __shared__ variable may have a class type whose empty constructor and destructor are not marked
// __device__.
#include <cstdio>

enum { THREADS = 64 };

struct Board {
    Board() {}
    ~Board() {}
    int square[THREADS];
};

__global__ void swap_halves(int *out)
{
    __shared__ Board board;
    int t = threadIdx.x;
    board.square[t] = t * t + 1;
    __syncthreads();
    out[t] = board.square[t ^ 32];
}

int main()
{
    int got[THREADS], *out = nullptr;
    cudaMalloc(&out, sizeof got);
    swap_halves<<<1, THREADS>>>(out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    for (int t = 0; t < THREADS; t++) {
        int want = (t ^ 32) * (t ^ 32) + 1;
        if (got[t] != want) {
            printf("thread %d: got %d, want %d\n", t, got[t], want);
            return 1;
        }
    }
    puts("ok");
    return 0;
}
