/* OpenCL twin of ../fft.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../fft.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel fft = kernel("fft");
    cl_mem d_in = buffer(BYTES, in), d_out = buffer(BYTES, NULL);
    cl_mem d_twiddles = buffer(sizeof twiddles, twiddles);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        LAUNCH(fft, BATCH, 1, POINTS / 2, 1, MEM(d_in), MEM(d_out), MEM(d_twiddles));
        finish();
    });
    download(out, d_out, BYTES);
    return report("fft", ms, result_ok());
}
