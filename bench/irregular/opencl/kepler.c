/* OpenCL twin of ../kepler.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../kepler.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel kepler = kernel("kepler");
    cl_mem d_mean = buffer(BYTES, mean), d_eccentricity = buffer(BYTES, eccentricity);
    cl_mem d_angle = buffer(BYTES, NULL), d_magnitude = buffer(BYTES, NULL);
    BEST_OF_5(ms, (spoil(d_angle, BYTES), spoil(d_magnitude, BYTES)), {
        LAUNCH(kepler, (N + 127) / 128, 1, 128, 1, MEM(d_mean), MEM(d_eccentricity), MEM(d_angle),
               MEM(d_magnitude), INT(N));
        finish();
    });
    download(angle, d_angle, BYTES);
    download(magnitude, d_magnitude, BYTES);
    return report("kepler", ms, result_ok());
}
