/* OpenCL twin of ../startup.cu. */
#include "../../opencl.h"

#include "../startup.h"

int main(void)
{
    char options[32], driver[256];
    snprintf(options, sizeof options, "-DSTAGES=%d", STAGES);
    cl_device_id device = START_WITH(options);
    make_input();
    cl_mem d_in = buffer(sizeof in, in), d_out = buffer(sizeof out, out);
    LAUNCH(kernel("stages"), N / BLOCK, 1, BLOCK, 1, MEM(d_in), MEM(d_out), INT(N));
    finish();
    double clock_ms = now_ms();
    download(out, d_out, sizeof out);
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver, driver, NULL));
    return report_start(driver, clock_ms);
}
