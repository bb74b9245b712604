/* The input and the check that ripple.cu shares with its twins. */
#include "../bench.h"

#define W 1200
#define H 1000
#define BYTES (W * H * sizeof(short))
#define STEPS 100 /* even: the result ends where the input began */

static short *first, *last;

static void make_input(void)
{
    first = NEW(short, (W * H)), last = NEW(short, (W * H));
    for (int i = 0; i < W * H; i++)
        first[i] = (short)((int)(rnd() >> 21) - 1024);
}

static inline short next_height(int neighbours, int before)
{
    int height = (neighbours >> 1) - before;
    return (short)(height - (height >> 7));
}

/* Follows a window round the corner, where both indices wrap. A step spoils one more ring of it. */
static int result_ok(void)
{
    enum { KEPT = 64, REACH = KEPT + STEPS, SIDE = 2 * REACH };
    static short height[2][SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            height[0][y][x] = height[1][y][x] =
                first[(y - REACH + H) % H * W + (x - REACH + W) % W];
    for (int step = 0; step < STEPS; step++) {
        short(*now)[SIDE] = height[step % 2], (*next)[SIDE] = height[1 - step % 2];
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                next[y][x] = next_height(
                    now[y][x - 1] + now[y][x + 1] + now[y - 1][x] + now[y + 1][x], next[y][x]);
    }
    for (int y = -KEPT; y < KEPT; y++)
        for (int x = -KEPT; x < KEPT; x++)
            if (last[(y + H) % H * W + (x + W) % W] != height[0][y + REACH][x + REACH])
                return 0;
    return 1;
}
