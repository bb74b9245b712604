/* The input and the check that stencil.cu shares with its twins. */
#include "../bench.h"

#define W 2048
#define H 2048
#define BYTES (W * H * sizeof(float))
#define STEPS 16 /* even: the result ends where the input began */

static float *first, *last;

static void make_input(void)
{
    first = NEW(float, (W * H)), last = NEW(float, (W * H));
    for (int i = 0; i < W * H; i++)
        first[i] = rndf(0, 1);
}

static int result_ok(void)
{
    float *u = first, *v = NEW(float, (W * H));
    memcpy(v, u, BYTES);
    for (int step = 0; step < STEPS; step++) {
        for (int y = 1; y < H - 1; y++)
            for (int i = y * W + 1; i < y * W + W - 1; i++)
                v[i] = 0.2f * (u[i] + u[i - 1] + u[i + 1] + u[i - W] + u[i + W]);
        float *t = u;
        u = v, v = t;
    }
    for (int i = 0; i < W * H; i++)
        if (!within(last[i], u[i], 1e-5))
            return 0;
    return 1;
}
