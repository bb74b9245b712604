/* C = A * B with 64x64 tiles in shared memory, each thread keeping a 4x4 patch in registers. */
#include "regtile.h"

__global__ void regtile(const float *a, const float *b, float *c, int columns, int inner)
{
    __shared__ float tile_a[TILE][DEPTH];
    __shared__ float tile_b[DEPTH][TILE];
    int tid = threadIdx.x;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int row = tid / (TILE / PATCH) * PATCH, col = tid % (TILE / PATCH) * PATCH;

    float sum[PATCH][PATCH] = {{0.0f}};
    for (int t = 0; t < inner; t += DEPTH) {
        for (int i = tid; i < TILE * DEPTH; i += THREADS) {
            tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * inner + t + i % DEPTH];
            tile_b[i / TILE][i % TILE] = b[(t + i / TILE) * columns + left + i % TILE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++)
                from_a[i] = tile_a[row + i][k], from_b[i] = tile_b[k][col + i];
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sum[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + row + i) * columns + left + col + j] = sum[i][j];
}

int main(void)
{
    double ms;
    make_input();
    float *d_a = device_array<float>(ROWS * INNER, a),
          *d_b = device_array<float>(INNER * COLUMNS, b);
    float *d_c = device_array<float>(ROWS * COLUMNS);
    BEST_OF_5(ms, spoil(d_c, BYTES), {
        regtile<<<dim3(COLUMNS / TILE, ROWS / TILE), THREADS>>>(d_a, d_b, d_c, COLUMNS, INNER);
        finish();
    });
    download(c, d_c, BYTES);
    return report("regtile", ms, result_ok());
}
