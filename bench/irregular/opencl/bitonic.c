/* OpenCL twin of ../bitonic.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../bitonic.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel bitonic = kernel("bitonic");
    cl_mem d_in = buffer(BYTES, in), d_out = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        LAUNCH(bitonic, RUNS, 1, RUN, 1, MEM(d_in), MEM(d_out));
        finish();
    });
    download(out, d_out, BYTES);
    return report("bitonic", ms, result_ok());
}
