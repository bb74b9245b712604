/* OpenMP twin of ../scan.cu: same input and check, loops as written for a CPU. */
#include "../scan.h"

#define PARTS 256

/* Sums each part, then scans it from the total of the parts before. */
static void scan(const int *restrict in, int *restrict out, int n)
{
    int offsets[PARTS + 1] = {0}, size = (n + PARTS - 1) / PARTS;
#pragma omp parallel for
    for (int part = 0; part < PARTS; part++) {
        int sum = 0, end = lesser((part + 1) * size, n);
        for (int i = part * size; i < end; i++)
            sum += in[i];
        offsets[part + 1] = sum;
    }
    for (int part = 0; part < PARTS; part++)
        offsets[part + 1] += offsets[part];
#pragma omp parallel for
    for (int part = 0; part < PARTS; part++) {
        int sum = offsets[part], end = lesser((part + 1) * size, n);
        for (int i = part * size; i < end; i++)
            out[i] = sum, sum += in[i];
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(out, 0xff, BYTES), scan(in, out, N));
    return report("scan", ms, result_ok());
}
