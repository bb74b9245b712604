/* OpenCL twin of ../reduce.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../reduce.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel reduce = kernel("reduce");
    cl_mem d_in = buffer(N * sizeof(float), in);
    cl_mem d_sums = buffer(GRID * sizeof(float), NULL), d_total = buffer(sizeof(float), NULL);
    BEST_OF_5(ms, (spoil(d_sums, GRID * sizeof(float)), spoil(d_total, sizeof(float))), {
        for (int pass = 0; pass < PASSES; pass++) {
            LAUNCH(reduce, GRID, 1, BLOCK, 1, MEM(d_in), MEM(d_sums), INT(N));
            LAUNCH(reduce, 1, 1, BLOCK, 1, MEM(d_sums), MEM(d_total), INT(GRID));
        }
        finish();
    });
    download(&total, d_total, sizeof(float));
    return report("reduce", ms, result_ok());
}
