/* OpenCL twin of ../spmv.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../spmv.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel spmv = kernel("spmv");
    cl_mem d_row_start = buffer((ROWS + 1) * sizeof(int), row_start);
    cl_mem d_column = buffer(entries * sizeof(int), column);
    cl_mem d_value = buffer(entries * sizeof(float), value);
    cl_mem d_x = buffer(BYTES, x), d_y = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_y, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            LAUNCH(spmv, (ROWS + 127) / 128, 1, 128, 1, MEM(d_row_start), MEM(d_column),
                   MEM(d_value), MEM(d_x), MEM(d_y), INT(ROWS));
        finish();
    });
    download(y, d_y, BYTES);
    return report("spmv", ms, result_ok());
}
