/* The input and the check that mandelbrot.cu shares with its twins. */
#include "../bench.h"

#define W 1500
#define H 1000
#define BYTES (W * H * sizeof(int))
#define LIMIT 256
#define X0 (-2.0f)
#define Y0 (-1.0f)
#define STEP 0.002f

static int *image;

static void make_input(void)
{
    image = NEW(int, (W * H));
}

/* Points at the edge of the set depend on rounding (fused or not), so 0.5% may differ. */
static int result_ok(void)
{
    int samples = 0, differ = 0;
    for (int i = 0; i < W * H; i++)
        if (image[i] < 1 || image[i] > LIMIT)
            return 0;
    for (int i = 0; i < W * H; i += 17, samples++) {
        int x = i % W, y = i / W;
        float cr = X0 + x * STEP, ci = Y0 + y * STEP, zr = 0, zi = 0;
        int n = 0;
        for (; n < LIMIT && zr * zr + zi * zi <= 4.0f; n++) {
            float t = zr * zr - zi * zi + cr;
            zi = 2.0f * zr * zi + ci, zr = t;
        }
        differ += image[i] != n;
    }
    return differ <= samples / 200;
}
