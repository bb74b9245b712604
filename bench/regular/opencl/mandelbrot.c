/* OpenCL twin of ../mandelbrot.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../mandelbrot.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel mandelbrot = kernel("mandelbrot");
    cl_mem d_image = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_image, BYTES), {
        LAUNCH(mandelbrot, (W + 15) / 16, (H + 15) / 16, 16, 16, MEM(d_image), INT(W), INT(H),
               FLOAT(X0), FLOAT(Y0), FLOAT(STEP), INT(LIMIT));
        finish();
    });
    download(image, d_image, BYTES);
    return report("mandelbrot", ms, result_ok());
}
