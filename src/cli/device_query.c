// __nvcc_device_query: prints the first device's compute capability, as in "80". Build files run it
// by that name, and so does heddle-cc for -arch=native.
#include <cuda.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    CUdevice device;
    int major, minor;
    if (cuInit(0) || cuDeviceGet(&device, 0) ||
        cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) ||
        cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))
        errx(EXIT_FAILURE, "no CUDA device");
    printf("%d%d", major, minor);
    return EXIT_SUCCESS;
}
