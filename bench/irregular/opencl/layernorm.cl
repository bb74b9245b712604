/* The kernels of ../layernorm.cu, line for line. */
#define WARP 32
#define EPSILON 1e-5f
#define BLOCK 128

/* Sub-groups of a warp's size where the runtime has them, and local memory elsewhere. */
#if defined(cl_intel_subgroups) && defined(cl_intel_required_subgroup_size)
#define IN_WARPS __attribute__((intel_reqd_sub_group_size(WARP)))

float shuffle_xor(__local float *exchange, float value, int distance)
{
    return intel_sub_group_shuffle_xor(value, distance);
}
#else
#define IN_WARPS

float shuffle_xor(__local float *exchange, float value, int distance)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    exchange[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return exchange[get_local_id(0) ^ distance];
}
#endif

float warp_sum(__local float *exchange, float value)
{
    for (int distance = WARP / 2; distance > 0; distance >>= 1)
        value += shuffle_xor(exchange, value, distance);
    return value;
}

__kernel IN_WARPS void layernorm(__global const float *in, __global float *out,
                                 __global const float *gain, __global const float *bias,
                                 int columns)
{
    __local float exchange[BLOCK];
    int lane = get_local_id(0) % WARP;
    int row = get_group_id(0) * (get_local_size(0) / WARP) + get_local_id(0) / WARP;
    __global const float *x = in + row * columns;

    float sum = 0.0f;
    for (int j = lane; j < columns; j += WARP)
        sum += x[j];
    float mean = warp_sum(exchange, sum) / columns;

    float squares = 0.0f;
    for (int j = lane; j < columns; j += WARP)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = rsqrt(warp_sum(exchange, squares) / columns + EPSILON);

    for (int j = lane; j < columns; j += WARP)
        out[row * columns + j] = (x[j] - mean) * scale * gain[j] + bias[j];
}
