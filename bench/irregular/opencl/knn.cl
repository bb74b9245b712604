/* The kernels of ../knn.cu, line for line. */
#define K 8

__kernel void knn(__global const float *points, __global const float *queries,
                  __global int *nearest, int count, int n)
{
    int q = get_global_id(0);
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
