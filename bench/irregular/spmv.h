/* The input and the check that spmv.cu shares with its twins. */
#include "../bench.h"

#define ROWS 300000
#define BAND 20000
#define MAX_ROW 96
#define PASSES 4
#define BYTES (ROWS * sizeof(float))

static int *row_start, *column, entries;
static float *value, *x, *y;

/* Most rows are short and a few long. Columns ascend through a band round the diagonal. */
static void make_input(void)
{
    row_start = NEW(int, ROWS + 1), x = NEW(float, ROWS), y = NEW(float, ROWS);
    for (int row = 0; row < ROWS; row++) {
        row_start[row] = entries;
        entries += rnd() % 16 ? 4 + rnd() % 17 : 1 + rnd() % MAX_ROW;
        x[row] = rndf(-1, 1);
    }
    row_start[ROWS] = entries;
    column = NEW(int, entries), value = NEW(float, entries);
    for (int row = 0; row < ROWS; row++) {
        int gap = BAND / (row_start[row + 1] - row_start[row]), at = row + ROWS - BAND / 2;
        for (int j = row_start[row]; j < row_start[row + 1]; j++, at += gap)
            column[j] = (at + (int)(rnd() % gap)) % ROWS, value[j] = rndf(-1, 1);
    }
}

static int result_ok(void)
{
    for (int row = 0; row < ROWS; row++) {
        double want = 0;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            want += (double)value[j] * x[column[j]];
        if (!within(y[row], want, 1e-4))
            return 0;
    }
    return 1;
}
