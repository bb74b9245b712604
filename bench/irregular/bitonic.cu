/* Bitonic sort of one run of keys a block: permuted indices into shared memory. */
#include "bitonic.h"

__global__ void bitonic(const int *in, int *out)
{
    __shared__ int keys[RUN];
    int tid = threadIdx.x;
    keys[tid] = in[blockIdx.x * RUN + tid];
    __syncthreads();

    for (int size = 2; size <= RUN; size <<= 1) {
        for (int stride = size >> 1; stride > 0; stride >>= 1) {
            int partner = tid ^ stride;
            if (partner > tid) {
                int mine = keys[tid], theirs = keys[partner];
                if ((mine > theirs) == ((tid & size) == 0)) {
                    keys[tid] = theirs;
                    keys[partner] = mine;
                }
            }
            __syncthreads();
        }
    }
    out[blockIdx.x * RUN + tid] = keys[tid];
}

int main(void)
{
    double ms;
    make_input();
    int *d_in = device_array<int>(N, in), *d_out = device_array<int>(N);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        bitonic<<<RUNS, RUN>>>(d_in, d_out);
        finish();
    });
    download(out, d_out, BYTES);
    return report("bitonic", ms, result_ok());
}
