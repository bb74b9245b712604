/* The input and the check that deposit.cu shares with its twins. */
#include "../bench.h"

#define STEPS 256
#define SIDE 1024
#define CELLS (SIDE * SIDE)
#define N 4000037
#define BYTES (CELLS * sizeof(int))

static float *x, *y;
static int *grid;

/* A beam, as a particle code keeps it: sorted by row some steps ago, and drifted since. */
static void make_input(void)
{
    x = NEW(float, N), y = NEW(float, N), grid = NEW(int, CELLS);
    for (int i = 0; i < N; i++) {
        x[i] = rndf(0, 0.5f * SIDE - 1);
        x[i] += rndf(0, 0.5f * SIDE - 1);
        y[i] = (float)i / N * (SIDE - 66) + rndf(0, 64);
    }
}

static inline void add_particle(int *grid, float x, float y)
{
    int column = (int)x, row = (int)y, *cell = grid + row * SIDE + column;
    int right = (int)((x - column) * STEPS), below = (int)((y - row) * STEPS);
    cell[0] += (STEPS - right) * (STEPS - below);
    cell[1] += right * (STEPS - below);
    cell[SIDE] += (STEPS - right) * below;
    cell[SIDE + 1] += right * below;
}

static int result_ok(void)
{
    static int want[CELLS];
    for (int i = 0; i < N; i++)
        add_particle(want, x[i], y[i]);
    return !memcmp(grid, want, BYTES);
}
