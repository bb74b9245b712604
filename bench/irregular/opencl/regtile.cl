/* The kernels of ../regtile.cu, line for line. */
#define TILE 64
#define DEPTH 16
#define PATCH 4
#define THREADS (TILE / PATCH * (TILE / PATCH))

__kernel void regtile(__global const float *a, __global const float *b, __global float *c,
                      int columns, int inner)
{
    __local float tile_a[TILE][DEPTH];
    __local float tile_b[DEPTH][TILE];
    int tid = get_local_id(0);
    int top = get_group_id(1) * TILE, left = get_group_id(0) * TILE;
    int row = tid / (TILE / PATCH) * PATCH, col = tid % (TILE / PATCH) * PATCH;

    float sum[PATCH][PATCH] = {{0.0f}};
    for (int t = 0; t < inner; t += DEPTH) {
        for (int i = tid; i < TILE * DEPTH; i += THREADS) {
            tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * inner + t + i % DEPTH];
            tile_b[i / TILE][i % TILE] = b[(t + i / TILE) * columns + left + i % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++)
                from_a[i] = tile_a[row + i][k], from_b[i] = tile_b[k][col + i];
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sum[i][j] += from_a[i] * from_b[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + row + i) * columns + left + col + j] = sum[i][j];
}
