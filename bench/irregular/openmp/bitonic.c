/* OpenMP twin of ../bitonic.cu: same input and check, loops as written for a CPU. */
#include "../bitonic.h"

/* The same network, without a branch on the keys. */
static void sort_run(int *keys)
{
    for (int size = 2; size <= RUN; size <<= 1)
        for (int stride = size >> 1; stride > 0; stride >>= 1)
            for (int base = 0; base < RUN; base += 2 * stride) {
                int *low = keys + base + (base & size ? stride : 0);
                int *high = keys + base + (base & size ? 0 : stride);
#pragma omp simd
                for (int i = 0; i < stride; i++) {
                    int a = low[i], b = high[i];
                    low[i] = a < b ? a : b;
                    high[i] = a < b ? b : a;
                }
            }
}

static void bitonic(const int *in, int *out)
{
#pragma omp parallel for
    for (int run = 0; run < RUNS; run++) {
        memcpy(out + run * RUN, in + run * RUN, RUN * sizeof(int));
        sort_run(out + run * RUN);
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(out, 0xff, BYTES), bitonic(in, out));
    return report("bitonic", ms, result_ok());
}
