/* The input and the check that transpose.cu shares with its twins. */
#include "../bench.h"

#define TILE 32
#define TILE_ROWS 8
#define W 3000
#define H 2500
#define BYTES (W * H * sizeof(float))

static float *in, *turned, *back;

static void make_input(void)
{
    in = NEW(float, (W * H)), turned = NEW(float, (W * H)), back = NEW(float, (W * H));
    for (int i = 0; i < W * H; i++)
        in[i] = rndf(0, 1);
}

static int result_ok(void)
{
    for (int i = 0; i < W * H; i += 7)
        if (turned[i % W * H + i / W] != in[i])
            return 0;
    for (int i = 0; i < W * H; i++)
        if (back[i] != in[i])
            return 0;
    return 1;
}
