/* The kernels of ../spmv.cu, line for line. */
__kernel void spmv(__global const int *row_start, __global const int *column,
                   __global const float *value, __global const float *x, __global float *y,
                   int rows)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            sum += value[j] * x[column[j]];
        y[row] = sum;
    }
}
