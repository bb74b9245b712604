/* The processor time that all threads use in the second after a kernel has finished. */
#include "idle.h"

__global__ void count(int *numbers)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    numbers[i] = i;
}

int main(void)
{
    int *d_numbers = device_array<int>(N);
    count<<<N / BLOCK, BLOCK>>>(d_numbers);
    finish();
    double ms = busy_ms_in_a_second();
    download(numbers, d_numbers, BYTES);
    return report("idle", ms, result_ok());
}
