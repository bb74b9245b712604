/* OpenCL twin of ../nbody.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../nbody.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel nbody = kernel("nbody");
    cl_mem d_pos = buffer(BYTES, pos), d_acc = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_acc, BYTES), {
        LAUNCH(nbody, N / BLOCK, 1, BLOCK, 1, MEM(d_pos), MEM(d_acc), INT(N));
        finish();
    });
    download(acc, d_acc, BYTES);
    return report("nbody", ms, result_ok());
}
