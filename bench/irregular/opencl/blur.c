/* OpenCL twin of ../blur.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../blur.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel blur = kernel("blur");
    cl_mem d_in = buffer(BYTES, in), d_out = buffer(BYTES, NULL);
    cl_mem d_weights = buffer(sizeof weights, weights);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        LAUNCH(blur, (W + 15) / 16, (H + 15) / 16, 16, 16, MEM(d_in), MEM(d_out), MEM(d_weights),
               INT(W), INT(H));
        finish();
    });
    download(out, d_out, BYTES);
    return report("blur", ms, result_ok());
}
