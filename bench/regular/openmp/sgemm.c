/* OpenMP twin of ../sgemm.cu: same input and check, loops as written for a CPU. */
#include "../sgemm.h"

static void sgemm(const float *a, const float *b, float *c, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            c[i * n + j] = 0.0f;
        for (int k = 0; k < n; k++) {
            float aik = a[i * n + k];
#pragma omp simd
            for (int j = 0; j < n; j++)
                c[i * n + j] += aik * b[k * n + j];
        }
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(c, 0xff, BYTES), sgemm(a, b, c, N));
    return report("sgemm", ms, result_ok());
}
