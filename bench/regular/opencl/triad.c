/* OpenCL twin of ../triad.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../triad.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel triad = kernel("triad");
    cl_mem d_a = buffer(BYTES, NULL), d_b = buffer(BYTES, b), d_c = buffer(BYTES, c);
    BEST_OF_5(ms, spoil(d_a, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            LAUNCH(triad, (N + 255) / 256, 1, 256, 1, MEM(d_a), MEM(d_b), MEM(d_c), FLOAT(SCALE),
                   INT(N));
        finish();
    });
    download(a, d_a, BYTES);
    return report("triad", ms, result_ok());
}
