/* OpenCL twin of ../regtile.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../regtile.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel regtile = kernel("regtile");
    cl_mem d_a = buffer(ROWS * INNER * sizeof(float), a);
    cl_mem d_b = buffer(INNER * COLUMNS * sizeof(float), b), d_c = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_c, BYTES), {
        LAUNCH(regtile, COLUMNS / TILE, ROWS / TILE, THREADS, 1, MEM(d_a), MEM(d_b), MEM(d_c),
               INT(COLUMNS), INT(INNER));
        finish();
    });
    download(c, d_c, BYTES);
    return report("regtile", ms, result_ok());
}
