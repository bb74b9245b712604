// Unqualified min and max need no include, work in host code too, and keep the width and kind of
// their operands.
#include <cstdio>

#define WRONG_CASES(one)                                                                \
    ((max(-4 * (one), 9 * (one)) != 9) << 0 | (min(-4 * (one), 9 * (one)) != -4) << 1 | \
     (max(3000000000u * (one), 5u) != 3000000000u) << 2 |                               \
     (min(-(1LL << 40) * (one), 7LL) != -(1LL << 40)) << 3 |                            \
     (max(0.75f * (one), 0.5f) != 0.75f) << 4 | (min(0.125 * (one), 0.5) != 0.125) << 5)

static int on_host(int one)
{
    return WRONG_CASES(one);
}

__global__ void on_device(int *wrong, int one)
{
    *wrong = WRONG_CASES(one);
}

int main()
{
    volatile int one = 1;
    int host = on_host(one), device = -1, *out = nullptr;
    cudaMalloc(&out, sizeof device);
    cudaMemset(out, 0xff, sizeof device);
    on_device<<<1, 1>>>(out, one);
    cudaMemcpy(&device, out, sizeof device, cudaMemcpyDeviceToHost);
    cudaFree(out);
    if (cudaError_t e = cudaGetLastError()) {
        printf("error: %s\n", cudaGetErrorName(e));
        return 1;
    }
    if (host || device) {
        printf("wrong cases: host %#x, device %#x\n", host, device);
        return 1;
    }
    puts("ok");
    return 0;
}
