// Uses every way in which a program's own copy of our headers and static libraries depends on the
// runtime, the driver or a tool.
#include <cooperative_groups.h>
#include <cstdio>
#include <cufft.h>
#include <nvtx3/nvToolsExt.h>

constexpr int COUNT = 64;

__constant__ int step;
__device__ int numbers[COUNT];
__managed__ int reversed_sum;
texture<float> table;

__global__ void reverse_and_add()
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = grid.thread_rank();
    numbers[i] = i * step;
    grid.sync();
    atomicAdd(&reversed_sum, i * numbers[COUNT - 1 - i]);
}

__global__ void make_signal(cufftComplex *signal)
{
    float *room = static_cast<float *>(malloc(sizeof *room));
    *room = tex1Dfetch(table, threadIdx.x % 2);
    signal[threadIdx.x] = {*room, 0};
    free(room);
}

__global__ void print_spectrum(const cufftComplex *spectrum)
{
    printf("spectrum %.0f %.0f\n", spectrum[0].x, spectrum[COUNT / 2].x);
}

static bool transform()
{
    const float levels[] = {3, 1};
    float *texels;
    cufftComplex *signal;
    cufftHandle plan;
    if (cudaMalloc(&texels, sizeof levels) || cudaMalloc(&signal, COUNT * sizeof *signal) ||
        cudaMemcpy(texels, levels, sizeof levels, cudaMemcpyDefault) ||
        cudaBindTexture(nullptr, table, texels, sizeof levels) ||
        cufftPlan1d(&plan, COUNT, CUFFT_C2C, 1))
        return false;
    make_signal<<<1, COUNT>>>(signal);
    if (cufftExecC2C(plan, signal, signal, CUFFT_FORWARD))
        return false;
    print_spectrum<<<1, 1>>>(signal);
    return cudaDeviceSynchronize() == cudaSuccess;
}

int main()
{
    int two = 2, blocks, threads;
    nvtxRangePushA("stored range");
    if (cudaMemcpyToSymbol(step, &two, sizeof two) ||
        cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, reverse_and_add, 0, COUNT / 2) ||
        cudaLaunchCooperativeKernel((void *)reverse_and_add, COUNT / threads, threads, nullptr) ||
        !transform())
        return 1;
    nvtxRangePop();
    printf("sum %d\n", reversed_sum);
}
