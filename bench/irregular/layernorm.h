/* The input and the check that layernorm.cu shares with its twins. */
#include "../bench.h"

#define WARP 32
#define BLOCK 128
#define EPSILON 1e-5f
#define ROWS 32768
#define COLUMNS 200
#define BYTES (ROWS * COLUMNS * sizeof(float))
#define PASSES 6

static float *in, *out, gain[COLUMNS], bias[COLUMNS];

static void make_input(void)
{
    in = NEW(float, (ROWS * COLUMNS)), out = NEW(float, (ROWS * COLUMNS));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        in[i] = rndf(-1, 3);
    for (int j = 0; j < COLUMNS; j++)
        gain[j] = rndf(0.5f, 1.5f), bias[j] = rndf(-1, 1);
}

static int result_ok(void)
{
    for (int row = 0; row < ROWS; row++) {
        const float *x = in + row * COLUMNS;
        double sum = 0, squares = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += x[j], squares += (double)x[j] * x[j];
        double mean = sum / COLUMNS, scale = 1 / sqrt(squares / COLUMNS - mean * mean + EPSILON);
        for (int j = 0; j < COLUMNS; j++)
            if (!within(out[row * COLUMNS + j], (x[j] - mean) * scale * gain[j] + bias[j], 1e-4))
                return 0;
    }
    return 1;
}
