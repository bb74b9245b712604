// Plain C, which the host compiler builds against the toolkit's headers.
#include "parts.h"

#include <cuda_runtime.h>

int count_devices(void)
{
    int count = 0;
    cudaGetDeviceCount(&count);
    return count;
}
