/* OpenCL twin of ../sgemm.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../sgemm.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel sgemm = kernel("sgemm");
    cl_mem d_a = buffer(BYTES, a), d_b = buffer(BYTES, b), d_c = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_c, BYTES), {
        LAUNCH(sgemm, N / TILE, N / TILE, TILE, TILE, MEM(d_a), MEM(d_b), MEM(d_c), INT(N));
        finish();
    });
    download(c, d_c, BYTES);
    return report("sgemm", ms, result_ok());
}
