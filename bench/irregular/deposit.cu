/* Particles spread their charge over four cells of a grid, in fixed point: global atomics. */
#include "deposit.h"

__global__ void deposit(const float *x, const float *y, int *grid, int side, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int column = (int)x[i], row = (int)y[i], cell = row * side + column;
    int right = (int)((x[i] - column) * STEPS), below = (int)((y[i] - row) * STEPS);
    atomicAdd(&grid[cell], (STEPS - right) * (STEPS - below));
    atomicAdd(&grid[cell + 1], right * (STEPS - below));
    atomicAdd(&grid[cell + side], (STEPS - right) * below);
    atomicAdd(&grid[cell + side + 1], right * below);
}

int main(void)
{
    double ms;
    make_input();
    float *d_x = device_array<float>(N, x), *d_y = device_array<float>(N, y);
    int *d_grid = device_array<int>(CELLS);
    BEST_OF_5(ms, spoil(d_grid, BYTES), {
        CHECK(cudaMemset(d_grid, 0, BYTES));
        deposit<<<(N + 255) / 256, 256>>>(d_x, d_y, d_grid, SIDE, N);
        finish();
    });
    download(grid, d_grid, BYTES);
    return report("deposit", ms, result_ok());
}
