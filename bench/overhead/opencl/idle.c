/* OpenCL twin of ../idle.cu. */
#include "../../opencl.h"

#include "../idle.h"

int main(void)
{
    START();
    cl_mem d_numbers = buffer(BYTES, NULL);
    LAUNCH(kernel("count"), N / BLOCK, 1, BLOCK, 1, MEM(d_numbers));
    finish();
    double ms = busy_ms_in_a_second();
    download(numbers, d_numbers, BYTES);
    return report("idle", ms, result_ok());
}
