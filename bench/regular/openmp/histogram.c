/* OpenMP twin of ../histogram.cu: same input and check, loops as written for a CPU. */
#include "../histogram.h"

static void histogram(const unsigned char *data, unsigned int *bins, int n)
{
    memset(bins, 0, BINS * sizeof *bins);
#pragma omp parallel for reduction(+ : bins[ : BINS])
    for (int i = 0; i < n; i++)
        bins[data[i]]++;
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(bins, 0xff, sizeof bins), histogram(data, bins, N));
    return report("histogram", ms, result_ok());
}
