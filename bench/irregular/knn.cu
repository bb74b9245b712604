/* The K nearest points to each query, kept sorted in local arrays with computed indices. */
#include "knn.h"

__global__ void knn(const float *points, const float *queries, int *nearest, int count, int n)
{
    int q = blockIdx.x * blockDim.x + threadIdx.x;
    if (q >= n)
        return;
    float x = queries[3 * q], y = queries[3 * q + 1], z = queries[3 * q + 2];
    float distances[K];
    int found[K];
    for (int k = 0; k < K; k++)
        distances[k] = INFINITY, found[k] = -1;

    for (int p = 0; p < count; p++) {
        float dx = points[3 * p] - x, dy = points[3 * p + 1] - y, dz = points[3 * p + 2] - z;
        float distance = dx * dx + dy * dy + dz * dz;
        if (distance < distances[K - 1]) {
            int k = K - 1;
            for (; k > 0 && distances[k - 1] > distance; k--)
                distances[k] = distances[k - 1], found[k] = found[k - 1];
            distances[k] = distance, found[k] = p;
        }
    }
    for (int k = 0; k < K; k++)
        nearest[q * K + k] = found[k];
}

int main(void)
{
    double ms;
    make_input();
    float *d_points = device_array<float>(3 * POINTS, points);
    float *d_queries = device_array<float>(3 * QUERIES, queries);
    int *d_nearest = device_array<int>(QUERIES * K);
    BEST_OF_5(ms, spoil(d_nearest, BYTES), {
        knn<<<(QUERIES + 127) / 128, 128>>>(d_points, d_queries, d_nearest, POINTS, QUERIES);
        finish();
    });
    download(nearest, d_nearest, BYTES);
    return report("knn", ms, result_ok());
}
