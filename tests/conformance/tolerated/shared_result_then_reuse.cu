// Kernels that read a block's result from shared memory and reuse the array with no barrier
// between. They race by CUDA's rules, but programs are full of them, and a GPU gives these answers.
#include "../check.h"

#include <algorithm>

const int BLOCKS = 20, THREADS = 256, WIDTH = 1000, ROWS = 5;

template <class Combine> __device__ u32 reduce(u32 *cells, u32 own, Combine combine)
{
    cells[threadIdx.x] = own;
    __syncthreads();
    for (unsigned stride = blockDim.x / 2; stride; stride /= 2) {
        if (threadIdx.x < stride)
            cells[threadIdx.x] = combine(cells[threadIdx.x], cells[threadIdx.x + stride]);
        __syncthreads();
    }
    return cells[0];
}

// As a softmax finds its maximum, and then its sum.
__global__ void sum_distances_from_largest(const u32 *rows, int width, u32 *out)
{
    extern __shared__ u32 cells[];
    const u32 *row = rows + blockIdx.x * width;
    u32 largest = 0, sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        largest = max(largest, row[i]);
    largest = reduce(cells, largest, [](u32 x, u32 y) { return max(x, y); });
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        sum += largest - row[i];
    out[blockIdx.x * blockDim.x + threadIdx.x] =
        reduce(cells, sum, [](u32 x, u32 y) { return x + y; });
}

__device__ u32 warp_sum(u32 x)
{
    for (int distance = 16; distance; distance /= 2)
        x += __shfl_xor_sync(~0u, x, distance);
    return x;
}

// Every warp adds up the warps' sums, and the next trip writes new ones.
__global__ void sum_row_after_row(const u32 *rows, int width, int count, u32 *out)
{
    __shared__ u32 sums[32];
    u32 digest = 0;
    for (int row = 0; row < count; row++) {
        u32 sum = 0;
        for (int i = threadIdx.x; i < width; i += blockDim.x)
            sum += rows[(blockIdx.x * count + row) * width + i];
        sum = warp_sum(sum);
        if (threadIdx.x % 32 == 0)
            sums[threadIdx.x / 32] = sum;
        __syncthreads();
        unsigned lane = threadIdx.x % 32;
        digest = 3 * digest + warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = digest;
}

int main()
{
    std::vector<u32> numbers = table<u32>(BLOCKS * ROWS * WIDTH, [](int i) { return mix(i); });
    auto row_sum = [&](int row) {
        u32 sum = 0;
        for (int i = 0; i < WIDTH; i++)
            sum += numbers[row * WIDTH + i];
        return sum;
    };
    Dev<u32> rows(numbers), out(BLOCKS * THREADS);

    sum_distances_from_largest<<<BLOCKS, THREADS, THREADS * sizeof(u32)>>>(rows, WIDTH, out);
    SAME(out.host(), table<u32>(BLOCKS * THREADS, [&](int thread) {
             const u32 *row = &numbers[thread / THREADS * WIDTH];
             return *std::max_element(row, row + WIDTH) * WIDTH - row_sum(thread / THREADS);
         }));

    sum_row_after_row<<<BLOCKS, THREADS>>>(rows, WIDTH, ROWS, out);
    SAME(out.host(), table<u32>(BLOCKS * THREADS, [&](int thread) {
             u32 digest = 0;
             for (int row = 0; row < ROWS; row++)
                 digest = 3 * digest + row_sum(thread / THREADS * ROWS + row);
             return digest;
         }));
    return done();
}
