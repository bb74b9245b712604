/* OpenCL twin of ../launch.cu. */
#include "../../opencl.h"

#include "../launch.h"

int main(void)
{
    double ms;
    START();
    cl_kernel empty = kernel("empty");
    BEST_OF_5(ms, finish(), {
        for (int i = 0; i < LAUNCHES; i++) {
            LAUNCH(empty, 1, 1, 32, 1, INT(i));
            finish();
        }
    });
    return report("launch", ms, 1); /* finish() has checked each launch */
}
