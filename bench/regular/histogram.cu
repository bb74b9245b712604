/* 256-bin histogram of bytes: atomics in shared memory, merged with global atomics. */
#include "histogram.h"

__global__ void histogram(const unsigned char *data, unsigned int *bins, int n)
{
    __shared__ unsigned int counts[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        counts[b] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        atomicAdd(&counts[data[i]], 1);
    __syncthreads();

    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        atomicAdd(&bins[b], counts[b]);
}

int main(void)
{
    double ms;
    make_input();
    unsigned char *d_data = device_array<unsigned char>(N, data);
    unsigned int *d_bins = device_array<unsigned int>(BINS);
    BEST_OF_5(ms, spoil(d_bins, sizeof bins), {
        CHECK(cudaMemset(d_bins, 0, sizeof bins));
        histogram<<<GRID, 256>>>(d_data, d_bins, N);
        finish();
    });
    download(bins, d_bins, sizeof bins);
    return report("histogram", ms, result_ok());
}
