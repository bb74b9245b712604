// A downward shuffle stays inside its 32-lane warp; lanes with no source keep their own value.
#include <cstdio>

enum { BLOCKS = 3, THREADS = 128, TOTAL = BLOCKS * THREADS };

__host__ __device__ int tag(int i)
{
    return 1000 + 7 * i;
}

__global__ void pull(int *out, unsigned distance)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __shfl_down_sync(0xffffffffu, tag(i), distance);
}

int main()
{
    const int distances[] = {0, 1, 5, 16, 31};
    int got[TOTAL], *out = nullptr;
    cudaMalloc(&out, sizeof got);
    for (int d : distances) {
        pull<<<BLOCKS, THREADS>>>(out, d);
        cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
        if (cudaError_t e = cudaGetLastError()) {
            printf("error: %s\n", cudaGetErrorName(e));
            return 1;
        }
        for (int i = 0; i < TOTAL; i++) {
            int want = tag(i % 32 + d < 32 ? i + d : i);
            if (got[i] != want) {
                printf("distance %d, thread %d: got %d, want %d\n", d, i, got[i], want);
                return 1;
            }
        }
    }
    cudaFree(out);
    puts("ok");
    return 0;
}
