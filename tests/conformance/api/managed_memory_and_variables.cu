// Host and device share managed memory and __managed__ variables, whatever advice is given.
#include "../check.h"

__managed__ int total = 5;
__global__ void gather(const int *values)
{
    atomicAdd(&total, values[threadIdx.x]);
}

int main()
{
    int *values, mostly_read = 0;
    const size_t BYTES = 4096;
    CK(cudaMallocManaged(&values, BYTES));
    for (int i = 0; i < 4; i++)
        values[i] = i + 1;
    cudaPointerAttributes about;
    CK(cudaPointerGetAttributes(&about, values));
    EQ(about.type, cudaMemoryTypeManaged);
    CK(cudaMemAdvise(values, BYTES, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice, 0}));
    CK(cudaMemRangeGetAttribute(&mostly_read, 4, cudaMemRangeAttributeReadMostly, values, BYTES));
    EQ(mostly_read, 1);
    CK(cudaMemPrefetchAsync(values, BYTES, {cudaMemLocationTypeHost, 0}, 0));
#ifdef __HEDDLE__ // CUDA 12's forms
    CK(cudaMemAdvise(values, BYTES, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    CK(cudaMemPrefetchAsync(values, BYTES, 0));
#endif

    gather<<<1, 4>>>(values);
    CK(cudaLaunchHostFunc(0, [](void *) { total *= 2; }, nullptr));
    CK(cudaDeviceSynchronize());
    EQ(total, 30);
    CK(cudaMemcpyToSymbol(total, &values[2], sizeof total));
    EQ(total, 3);
    return done();
}
