// Reverses an array on every device. With PLANT_RACE set, it has a race that spoils no result.
#include <cstdio>
#include <cstdlib>

constexpr int COUNT = 64;

__device__ int values[COUNT], last_thread;

__global__ void reverse(bool races)
{
    __shared__ unsigned tile[COUNT];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = tile[COUNT - 1 - threadIdx.x];
    if (races)
        last_thread = threadIdx.x;
}

int main()
{
    int devices = 0;
    cudaGetDeviceCount(&devices);
    for (int device = 0; device < devices; device++) {
        int first = 0;
        cudaSetDevice(device);
        reverse<<<1, COUNT>>>(getenv("PLANT_RACE") != nullptr);
        cudaMemcpyFromSymbol(&first, values, sizeof first);
        if (first != COUNT - 1)
            return EXIT_FAILURE;
    }
    printf("reversed on %d\n", devices);
    return devices ? EXIT_SUCCESS : EXIT_FAILURE;
}
