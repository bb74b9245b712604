/* OpenMP twin of ../layernorm.cu: same input and check, loops as written for a CPU. */
#include "../layernorm.h"

static void layernorm(const float *in, float *out, const float *gain, const float *bias, int rows,
                      int columns)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        const float *x = in + row * columns;
        float *y = out + row * columns, sum = 0.0f, squares = 0.0f;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < columns; j++)
            sum += x[j];
        float mean = sum / columns;
#pragma omp simd reduction(+ : squares)
        for (int j = 0; j < columns; j++)
            squares += (x[j] - mean) * (x[j] - mean);
        float scale = 1.0f / sqrtf(squares / columns + EPSILON);
#pragma omp simd
        for (int j = 0; j < columns; j++)
            y[j] = (x[j] - mean) * scale * gain[j] + bias[j];
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(out, 0xff, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            layernorm(in, out, gain, bias, ROWS, COLUMNS);
    });
    return report("layernorm", ms, result_ok());
}
