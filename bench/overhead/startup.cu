/* When a process's first kernel finishes, and the memory it took. STAGES sets the kernel's size. */
#include "startup.h"

/* Each stage has a contiguous load, a clamped one, some arithmetic and a divergent store. */
__global__ void stages(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
#pragma unroll
    for (int stage = 0; stage < STAGES; stage++) {
        float here = in[i + stage], step = here - in[min(i + 3 * stage + 1, n - 1)];
        sum = 0.5f * sum + step * step / (1.0f + here);
        if (step > 0.0f)
            out[stage * n + i] = sqrtf(sum);
    }
}

int main(void)
{
    make_input();
    float *d_in = device_array<float>(N + STAGES, in),
          *d_out = device_array<float>(STAGES * N, out);
    stages<<<N / BLOCK, BLOCK>>>(d_in, d_out, N);
    finish();
    double clock_ms = now_ms();
    download(out, d_out, sizeof out);
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    return report_start(device.name, clock_ms);
}
