/* OpenCL twin of ../deposit.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../deposit.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel deposit = kernel("deposit");
    cl_mem d_x = buffer(N * sizeof(float), x), d_y = buffer(N * sizeof(float), y);
    cl_mem d_grid = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_grid, BYTES), {
        fill(d_grid, 0, BYTES);
        LAUNCH(deposit, (N + 255) / 256, 1, 256, 1, MEM(d_x), MEM(d_y), MEM(d_grid), INT(SIDE),
               INT(N));
        finish();
    });
    download(grid, d_grid, BYTES);
    return report("deposit", ms, result_ok());
}
