/* OpenCL twin of ../stencil.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../stencil.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel stencil = kernel("stencil");
    cl_mem d_u = buffer(BYTES, NULL), d_v = buffer(BYTES, first);
    BEST_OF_5(ms, upload(d_u, first, BYTES), {
        for (int step = 0; step < STEPS; step += 2) {
            LAUNCH(stencil, (W + 15) / 16, (H + 15) / 16, 16, 16, MEM(d_u), MEM(d_v), INT(W),
                   INT(H));
            LAUNCH(stencil, (W + 15) / 16, (H + 15) / 16, 16, 16, MEM(d_v), MEM(d_u), INT(W),
                   INT(H));
        }
        finish();
    });
    download(last, d_u, BYTES);
    return report("stencil", ms, result_ok());
}
