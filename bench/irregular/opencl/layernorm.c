/* OpenCL twin of ../layernorm.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../layernorm.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel layernorm = kernel("layernorm");
    cl_mem d_in = buffer(BYTES, in), d_out = buffer(BYTES, NULL);
    cl_mem d_gain = buffer(sizeof gain, gain), d_bias = buffer(sizeof bias, bias);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            LAUNCH(layernorm, ROWS / (BLOCK / WARP), 1, BLOCK, 1, MEM(d_in), MEM(d_out),
                   MEM(d_gain), MEM(d_bias), INT(COLUMNS));
        finish();
    });
    download(out, d_out, BYTES);
    return report("layernorm", ms, result_ok());
}
