/* The kernels of ../transpose.cu, line for line. */
#define TILE 32
#define TILE_ROWS 8

__kernel void transpose_naive(__global const float *in, __global float *out, int w, int h)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < w && y < h)
        out[x * h + y] = in[y * w + x];
}

__kernel void transpose_tiled(__global const float *in, __global float *out, int w, int h)
{
    __local float tile[TILE][TILE + 1];
    int tx = get_local_id(0), ty = get_local_id(1);
    int x = get_group_id(0) * TILE + tx, y = get_group_id(1) * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < w && y + j < h)
            tile[ty + j][tx] = in[(y + j) * w + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * TILE + tx, y = get_group_id(0) * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < h && y + j < w)
            out[(y + j) * h + x] = tile[tx][ty + j];
}
