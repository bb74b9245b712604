/* A matrix transposed directly, then back through padded tiles: strided addresses. */
#include "transpose.h"

__global__ void transpose_naive(const float *in, float *out, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h)
        out[x * h + y] = in[y * w + x];
}

__global__ void transpose_tiled(const float *in, float *out, int w, int h)
{
    __shared__ float tile[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < w && y + j < h)
            tile[ty + j][tx] = in[(y + j) * w + x];
    __syncthreads();

    x = blockIdx.y * TILE + tx, y = blockIdx.x * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < h && y + j < w)
            out[(y + j) * h + x] = tile[tx][ty + j];
}

int main(void)
{
    double ms;
    make_input();
    float *d_in = device_array<float>(W * H, in);
    float *d_turned = device_array<float>(W * H), *d_back = device_array<float>(W * H);
    dim3 squares((W + 15) / 16, (H + 15) / 16), tiles((H + TILE - 1) / TILE, (W + TILE - 1) / TILE);
    BEST_OF_5(ms, (spoil(d_turned, BYTES), spoil(d_back, BYTES)), {
        transpose_naive<<<squares, dim3(16, 16)>>>(d_in, d_turned, W, H);
        transpose_tiled<<<tiles, dim3(TILE, TILE_ROWS)>>>(d_turned, d_back, H, W);
        finish();
    });
    download(turned, d_turned, BYTES);
    download(back, d_back, BYTES);
    return report("transpose", ms, result_ok());
}
