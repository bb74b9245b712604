/* The input and the check that blur.cu shares with its twins. */
#include "../bench.h"

#define RADIUS 2
#define SIDE (2 * RADIUS + 1)
#define W 5400
#define H 3600
#define BYTES (W * H)

static unsigned char *in, *out;
static int weights[SIDE * SIDE]; /* they add up to 256 */

static void make_input(void)
{
    static const int binomial[SIDE] = {1, 4, 6, 4, 1};
    for (int i = 0; i < SIDE * SIDE; i++)
        weights[i] = binomial[i / SIDE] * binomial[i % SIDE];
    in = NEW(unsigned char, (W * H)), out = NEW(unsigned char, (W * H));
    for (int i = 0; i < W * H; i++)
        in[i] = (unsigned char)(rnd() >> 24);
}

static inline int blurred_pixel(int x, int y)
{
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += weights[(dy + RADIUS) * SIDE + dx + RADIUS] *
                   in[clamped(y + dy, 0, H - 1) * W + clamped(x + dx, 0, W - 1)];
    return (sum + 128) >> 8;
}

static int result_ok(void)
{
    for (int i = 0; i < W * H; i += 23)
        if (out[i] != blurred_pixel(i % W, i / W))
            return 0;
    return 1;
}
