/* OpenCL twin of ../blackscholes.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../blackscholes.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel blackscholes = kernel("blackscholes");
    cl_mem d_spot = buffer(BYTES, spot), d_strike = buffer(BYTES, strike),
           d_years = buffer(BYTES, years);
    cl_mem d_call = buffer(BYTES, NULL), d_put = buffer(BYTES, NULL);
    BEST_OF_5(ms, (spoil(d_call, BYTES), spoil(d_put, BYTES)), {
        LAUNCH(blackscholes, (N + 127) / 128, 1, 128, 1, MEM(d_spot), MEM(d_strike), MEM(d_years),
               MEM(d_call), MEM(d_put), FLOAT(RATE), FLOAT(VOLATILITY), INT(N));
        finish();
    });
    download(call, d_call, BYTES);
    download(put, d_put, BYTES);
    return report("blackscholes", ms, result_ok());
}
