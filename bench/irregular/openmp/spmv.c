/* OpenMP twin of ../spmv.cu: same input and check, loops as written for a CPU. */
#include "../spmv.h"

static void spmv(const int *row_start, const int *column, const float *value, const float *x,
                 float *y, int rows)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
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
    BEST_OF_5(ms, memset(y, 0xff, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            spmv(row_start, column, value, x, y, ROWS);
    });
    return report("spmv", ms, result_ok());
}
