/* The kernels of ../scan.cu, line for line. */
#define BLOCK 256
#define CHUNK (2 * BLOCK)

__kernel void scan_chunks(__global const int *in, __global int *out, __global int *sums, int n)
{
    __local int tree[CHUNK];
    int tid = get_local_id(0), i = get_group_id(0) * CHUNK + tid;
    tree[tid] = i < n ? in[i] : 0;
    tree[tid + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0;

    int stride = 1;
    for (int active = BLOCK; active > 0; active >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < active) {
            int right = stride * (2 * tid + 2) - 1;
            tree[right] += tree[right - stride];
        }
        stride <<= 1;
    }
    if (tid == 0) {
        sums[get_group_id(0)] = tree[CHUNK - 1];
        tree[CHUNK - 1] = 0;
    }
    for (int active = 1; active <= BLOCK; active <<= 1) {
        stride >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < active) {
            int right = stride * (2 * tid + 2) - 1;
            int left_sum = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left_sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n)
        out[i] = tree[tid];
    if (i + BLOCK < n)
        out[i + BLOCK] = tree[tid + BLOCK];
}

__kernel void add_offsets(__global int *out, __global const int *offsets, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] += offsets[get_group_id(0)];
}
