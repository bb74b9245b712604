/* Sparse matrix times vector in CSR form, one thread a row: indirect loads, uneven loops. */
#include "spmv.h"

__global__ void spmv(const int *row_start, const int *column, const float *value, const float *x,
                     float *y, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float sum = 0.0f;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            sum += value[j] * x[column[j]];
        y[row] = sum;
    }
}

int main(void)
{
    double ms;
    make_input();
    int *d_row_start = device_array<int>(ROWS + 1, row_start);
    int *d_column = device_array<int>(entries, column);
    float *d_value = device_array<float>(entries, value);
    float *d_x = device_array<float>(ROWS, x), *d_y = device_array<float>(ROWS);
    BEST_OF_5(ms, spoil(d_y, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            spmv<<<(ROWS + 127) / 128, 128>>>(d_row_start, d_column, d_value, d_x, d_y, ROWS);
        finish();
    });
    download(y, d_y, BYTES);
    return report("spmv", ms, result_ok());
}
