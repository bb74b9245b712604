/* Layer normalisation, one warp a row, with sums by shuffles. */
#include "layernorm.h"

__device__ float warp_sum(float value)
{
    for (int distance = WARP / 2; distance > 0; distance >>= 1)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__global__ void layernorm(const float *in, float *out, const float *gain, const float *bias,
                          int columns)
{
    int lane = threadIdx.x % WARP;
    int row = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP;
    const float *x = in + row * columns;

    float sum = 0.0f;
    for (int j = lane; j < columns; j += WARP)
        sum += x[j];
    float mean = warp_sum(sum) / columns;

    float squares = 0.0f;
    for (int j = lane; j < columns; j += WARP)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = rsqrtf(warp_sum(squares) / columns + EPSILON);

    for (int j = lane; j < columns; j += WARP)
        out[row * columns + j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

int main(void)
{
    double ms;
    make_input();
    float *d_in = device_array<float>(ROWS * COLUMNS, in),
          *d_out = device_array<float>(ROWS * COLUMNS);
    float *d_gain = device_array<float>(COLUMNS, gain),
          *d_bias = device_array<float>(COLUMNS, bias);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            layernorm<<<ROWS / (BLOCK / WARP), BLOCK>>>(d_in, d_out, d_gain, d_bias, COLUMNS);
        finish();
    });
    download(out, d_out, BYTES);
    return report("layernorm", ms, result_ok());
}
