/* C = A * B in single precision, with 16x16 tiles in shared memory. */
#include "sgemm.h"

__global__ void sgemm(const float *a, const float *b, float *c, int n)
{
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        tile_a[ty][tx] = a[row * n + t + tx];
        tile_b[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

int main(void)
{
    double ms;
    make_input();
    float *d_a = device_array<float>(N * N, a), *d_b = device_array<float>(N * N, b);
    float *d_c = device_array<float>(N * N);
    dim3 grid(N / TILE, N / TILE), block(TILE, TILE);
    BEST_OF_5(ms, spoil(d_c, BYTES), {
        sgemm<<<grid, block>>>(d_a, d_b, d_c, N);
        finish();
    });
    download(c, d_c, BYTES);
    return report("sgemm", ms, result_ok());
}
