/* OpenCL twin of ../histogram.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../histogram.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel histogram = kernel("histogram");
    cl_mem d_data = buffer(N, data), d_bins = buffer(sizeof bins, NULL);
    BEST_OF_5(ms, spoil(d_bins, sizeof bins), {
        fill(d_bins, 0, sizeof bins);
        LAUNCH(histogram, GRID, 1, 256, 1, MEM(d_data), MEM(d_bins), INT(N));
        finish();
    });
    download(bins, d_bins, sizeof bins);
    return report("histogram", ms, result_ok());
}
