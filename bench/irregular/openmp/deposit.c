/* OpenMP twin of ../deposit.cu: same input and check, loops as written for a CPU. */
#include "../deposit.h"

/* Each thread fills a grid of its own, which needs no atomics, and the grids are then added. */
static void deposit(const float *x, const float *y, int *grid, int n)
{
    static _Thread_local int *mine;
    memset(grid, 0, BYTES);
#pragma omp parallel
    {
        if (!mine)
            mine = NEW(int, CELLS);
        memset(mine, 0, BYTES);
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            add_particle(mine, x[i], y[i]);
#pragma omp critical
        for (int i = 0; i < CELLS; i++)
            grid[i] += mine[i];
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(grid, 0xff, BYTES), deposit(x, y, grid, N));
    return report("deposit", ms, result_ok());
}
