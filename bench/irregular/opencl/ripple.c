/* OpenCL twin of ../ripple.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../ripple.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel ripple = kernel("ripple");
    cl_mem d_u = buffer(BYTES, NULL), d_v = buffer(BYTES, NULL);
    BEST_OF_5(ms, (upload(d_u, first, BYTES), upload(d_v, first, BYTES)), {
        for (int step = 0; step < STEPS; step += 2) {
            LAUNCH(ripple, (W + 31) / 32, (H + 7) / 8, 32, 8, MEM(d_u), MEM(d_v), INT(W), INT(H));
            LAUNCH(ripple, (W + 31) / 32, (H + 7) / 8, 32, 8, MEM(d_v), MEM(d_u), INT(W), INT(H));
        }
        finish();
    });
    download(last, d_u, BYTES);
    return report("ripple", ms, result_ok());
}
