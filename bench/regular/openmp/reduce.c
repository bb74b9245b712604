/* OpenMP twin of ../reduce.cu: same input and check, loops as written for a CPU. */
#include "../reduce.h"

static float reduce(const float *in, int n)
{
    float sum = 0.0f;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += in[i];
    return sum;
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, total = NAN, {
        for (int pass = 0; pass < PASSES; pass++)
            total = reduce(in, N);
    });
    return report("reduce", ms, result_ok());
}
