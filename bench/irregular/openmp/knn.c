/* OpenMP twin of ../knn.cu: same input and check, loops as written for a CPU. */
#include "../knn.h"

static void select_nearest(const float *distances, int *found)
{
    float best[K];
    for (int k = 0; k < K; k++)
        best[k] = INFINITY;
    for (int p = 0; p < POINTS; p++) {
        if (distances[p] >= best[K - 1])
            continue;
        int k = K - 1;
        for (; k > 0 && best[k - 1] > distances[p]; k--)
            best[k] = best[k - 1], found[k] = found[k - 1];
        best[k] = distances[p], found[k] = p;
    }
}

static void knn(const float *points, const float *queries, int *nearest, int n)
{
    static float x[POINTS], y[POINTS], z[POINTS];
    for (int p = 0; p < POINTS; p++)
        x[p] = points[3 * p], y[p] = points[3 * p + 1], z[p] = points[3 * p + 2];

#pragma omp parallel for
    for (int q = 0; q < n; q++) {
        const float *query = queries + 3 * q;
        float distances[POINTS];
#pragma omp simd
        for (int p = 0; p < POINTS; p++) {
            float dx = x[p] - query[0], dy = y[p] - query[1], dz = z[p] - query[2];
            distances[p] = dx * dx + dy * dy + dz * dz;
        }
        select_nearest(distances, nearest + q * K);
    }
}

int main(void)
{
    double ms;
    make_input();
    BEST_OF_5(ms, memset(nearest, 0xff, BYTES), knn(points, queries, nearest, QUERIES));
    return report("knn", ms, result_ok());
}
