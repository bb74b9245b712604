/* The kernels of ../deposit.cu, line for line. */
#define STEPS 256

__kernel void deposit(__global const float *x, __global const float *y, __global int *grid,
                      int side, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int column = (int)x[i], row = (int)y[i], cell = row * side + column;
    int right = (int)((x[i] - column) * STEPS), below = (int)((y[i] - row) * STEPS);
    atomic_add(&grid[cell], (STEPS - right) * (STEPS - below));
    atomic_add(&grid[cell + 1], right * (STEPS - below));
    atomic_add(&grid[cell + side], (STEPS - right) * below);
    atomic_add(&grid[cell + side + 1], right * below);
}
