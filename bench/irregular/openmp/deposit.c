/* OpenMP twin of ../deposit.cu: same input and check, loops as written for a CPU. */
#include "../deposit.h"

#include <omp.h>

/* Each thread fills a grid of its own, which needs no atomics, and the grids are then added. */
static void deposit(const float *x, const float *y, int *grid, int *copies, int n)
{
#pragma omp parallel
    {
        int *mine = copies + (size_t)omp_get_thread_num() * CELLS, threads = omp_get_num_threads();
        memset(mine, 0, BYTES);
#pragma omp for
        for (int i = 0; i < n; i++)
            add_particle(mine, x[i], y[i]);
#pragma omp for
        for (int row = 0; row < CELLS; row += SIDE) {
            memcpy(grid + row, copies + row, SIDE * sizeof(int));
            for (size_t thread = 1; thread < (size_t)threads; thread++)
                for (int i = row; i < row + SIDE; i++)
                    grid[i] += copies[thread * CELLS + i];
        }
    }
}

int main(void)
{
    double ms;
    make_input();
    int *copies = NEW(int, (size_t)omp_get_max_threads() * CELLS);
    BEST_OF_5(ms, memset(grid, 0xff, BYTES), deposit(x, y, grid, copies, N));
    return report("deposit", ms, result_ok());
}
