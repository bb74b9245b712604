/* Exclusive prefix sum by Blelloch's up-sweep and down-sweep: phases with few active threads. */
#include "scan.h"

__global__ void scan_chunks(const int *in, int *out, int *sums, int n)
{
    __shared__ int tree[CHUNK];
    int tid = threadIdx.x, i = blockIdx.x * CHUNK + tid;
    tree[tid] = i < n ? in[i] : 0;
    tree[tid + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0;

    int stride = 1;
    for (int active = BLOCK; active > 0; active >>= 1) {
        __syncthreads();
        if (tid < active) {
            int right = stride * (2 * tid + 2) - 1;
            tree[right] += tree[right - stride];
        }
        stride <<= 1;
    }
    if (tid == 0) {
        sums[blockIdx.x] = tree[CHUNK - 1];
        tree[CHUNK - 1] = 0;
    }
    for (int active = 1; active <= BLOCK; active <<= 1) {
        stride >>= 1;
        __syncthreads();
        if (tid < active) {
            int right = stride * (2 * tid + 2) - 1;
            int left_sum = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left_sum;
        }
    }
    __syncthreads();

    if (i < n)
        out[i] = tree[tid];
    if (i + BLOCK < n)
        out[i + BLOCK] = tree[tid + BLOCK];
}

__global__ void add_offsets(int *out, const int *offsets, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += offsets[blockIdx.x];
}

static void scan(const int *in, int *out, int **sums, int n)
{
    scan_chunks<<<CHUNKS(n), BLOCK>>>(in, out, *sums, n);
    if (n > CHUNK) {
        scan(*sums, *sums, sums + 1, CHUNKS(n));
        add_offsets<<<CHUNKS(n), CHUNK>>>(out, *sums, n);
    }
}

int main(void)
{
    double ms;
    make_input();
    int *d_in = device_array<int>(N, in), *d_out = device_array<int>(N), *d_sums[LEVELS];
    for (int level = 0, n = CHUNKS(N); level < LEVELS; level++, n = CHUNKS(n))
        d_sums[level] = device_array<int>(n);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        scan(d_in, d_out, d_sums, N);
        finish();
    });
    download(out, d_out, BYTES);
    return report("scan", ms, result_ok());
}
