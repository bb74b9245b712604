/* OpenMP twin of ../triad.cu: same input and check, loops as written for a CPU. */
#include "../triad.h"

static void triad(float *a, const float *b, const float *c, float scale, int n)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        a[i] = b[i] + scale * c[i];
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(a, 0xff, BYTES), {
        for (int pass = 0; pass < PASSES; pass++)
            triad(a, b, c, SCALE, N);
    });
    return report("triad", ms, result_ok());
}
