// A kernel can be stored in a plain function pointer, passed to a host function and launched
// through it.
#include <cstdio>

enum { THREADS = 48 };

typedef void (*Step)(int *, int);

__global__ void seed(int *data, int k)
{
    data[threadIdx.x] = threadIdx.x + k;
}
__global__ void scale(int *data, int k)
{
    data[threadIdx.x] *= k;
}
template <int Sign> __global__ void shift(int *data, int k)
{
    data[threadIdx.x] += Sign * k;
}

static void apply(Step step, int *data, int k)
{
    step<<<1, THREADS>>>(data, k);
}

int main()
{
    int got[THREADS], *data = nullptr;
    cudaMalloc(&data, sizeof got);
    apply(seed, data, 2);
    Step later[] = {scale, shift<1>, scale, shift<-1>};
    for (int i = 0; i < 4; i++)
        later[i]<<<1, THREADS>>>(data, 3 + i);
    cudaMemcpy(got, data, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(data);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    for (int t = 0; t < THREADS; t++) {
        int want = ((t + 2) * 3 + 4) * 5 - 6;
        if (got[t] != want) {
            printf("thread %d: got %d, want %d\n", t, got[t], want);
            return 1;
        }
    }
    puts("ok");
    return 0;
}
