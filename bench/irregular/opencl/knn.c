/* OpenCL twin of ../knn.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../knn.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel knn = kernel("knn");
    cl_mem d_points = buffer(3 * POINTS * sizeof(float), points);
    cl_mem d_queries = buffer(3 * QUERIES * sizeof(float), queries);
    cl_mem d_nearest = buffer(BYTES, NULL);
    BEST_OF_5(ms, spoil(d_nearest, BYTES), {
        LAUNCH(knn, (QUERIES + 127) / 128, 1, 128, 1, MEM(d_points), MEM(d_queries), MEM(d_nearest),
               INT(POINTS), INT(QUERIES));
        finish();
    });
    download(nearest, d_nearest, BYTES);
    return report("knn", ms, result_ok());
}
