/* The kernels of ../bitonic.cu, line for line. */
#define RUN 512

__kernel void bitonic(__global const int *in, __global int *out)
{
    __local int keys[RUN];
    int tid = get_local_id(0);
    keys[tid] = in[get_group_id(0) * RUN + tid];
    barrier(CLK_LOCAL_MEM_FENCE);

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
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[get_group_id(0) * RUN + tid] = keys[tid];
}
