// A module for the driver API. Its answer tells which image of the container was loaded.
__device__ int total;

extern "C" __global__ void add_target()
{
#ifdef __CUDA_ARCH__
    atomicAdd(&total, __CUDA_ARCH__);
#endif
}
