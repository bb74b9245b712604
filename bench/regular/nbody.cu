/* All-pairs gravitational acceleration, with tiles of bodies in shared memory. */
#include "nbody.h"

__global__ void nbody(const float4 *pos, float4 *acc, int n)
{
    __shared__ float4 tile[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = pos[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;

    for (int base = 0; base < n; base += BLOCK) {
        tile[threadIdx.x] = pos[base + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < BLOCK; j++) {
            float4 other = tile[j];
            float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
            float inv = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
            float s = other.w * inv * inv * inv;
            ax += dx * s;
            ay += dy * s;
            az += dz * s;
        }
        __syncthreads();
    }
    acc[i] = make_float4(ax, ay, az, 0.0f);
}

int main(void)
{
    double ms;
    make_input();
    float4 *d_pos = device_array<float4>(N, pos), *d_acc = device_array<float4>(N);
    BEST_OF_5(ms, spoil(d_acc, BYTES), {
        nbody<<<N / BLOCK, BLOCK>>>(d_pos, d_acc, N);
        finish();
    });
    download(acc, d_acc, BYTES);
    return report("nbody", ms, result_ok());
}
