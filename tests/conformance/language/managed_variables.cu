// The host and the device see one copy of a __managed__ variable, however the host refers to it.
#include "../check.h"

struct Pair {
    int first, second;
};

__managed__ int total = 5;
__device__ __managed__ float samples[64];
namespace inner
{
static __managed__ Pair pair = {1, 2};
}

__global__ void accumulate(int *through_pointer)
{
    atomicAdd(&total, (int)samples[threadIdx.x]);
    if (threadIdx.x == 0)
        *through_pointer += inner::pair.first;
}

int main(int argc, char **)
{
    EQ(total, 5);
    for (int i = 0; i < 64; i++)
        samples[i] = (float)i;
    inner::pair.first += 10;
    accumulate<<<1, 64>>>(argc > 0 ? &inner::pair.second : &total);
    CK(cudaDeviceSynchronize());
    EQ(total, 5 + 63 * 64 / 2);
    EQ(inner::pair.second, 13);

    int value = 77;
    CK(cudaMemcpyToSymbol(total, &value, sizeof value));
    EQ(total, 77);
    return done();
}
