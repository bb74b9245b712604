/* OpenCL twin of ../transpose.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../transpose.h"

int main(void)
{
    double ms;
    START();
    make_input();
    cl_kernel naive = kernel("transpose_naive"), tiled = kernel("transpose_tiled");
    cl_mem d_in = buffer(BYTES, in), d_turned = buffer(BYTES, NULL), d_back = buffer(BYTES, NULL);
    BEST_OF_5(ms, (spoil(d_turned, BYTES), spoil(d_back, BYTES)), {
        LAUNCH(naive, (W + 15) / 16, (H + 15) / 16, 16, 16, MEM(d_in), MEM(d_turned), INT(W),
               INT(H));
        LAUNCH(tiled, (H + TILE - 1) / TILE, (W + TILE - 1) / TILE, TILE, TILE_ROWS, MEM(d_turned),
               MEM(d_back), INT(H), INT(W));
        finish();
    });
    download(turned, d_turned, BYTES);
    download(back, d_back, BYTES);
    return report("transpose", ms, result_ok());
}
