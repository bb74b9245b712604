// cudaFreeAsync keeps memory alive for queued work; device malloc survives across kernels and fails
// with null.
#include "../check.h"

__global__ void fill(int *p, int k)
{
    p[threadIdx.x] = k * threadIdx.x;
}
__global__ void gather(int *sum, const int *p)
{
    sum[threadIdx.x] += p[99 - threadIdx.x];
}

__global__ void allocate(int **rows)
{
    int t = threadIdx.x;
    int *row = rows[t] = (int *)malloc((t + 1) * sizeof(int));
    EXPECT(row && (size_t)row % 16 == 0, true);
    for (int i = 0; row && i <= t; i++)
        row[i] = t + i;
    if (t == 0)
        EXPECT(opaque(malloc(opaque((size_t)1 << 40))), 0);
}
__global__ void consume(int **rows, int *out)
{
    int t = 69 - threadIdx.x; // freed by another thread than the one that allocated it
    for (int i = 0; i <= t; i++)
        out[t] += rows[t][i];
    free(rows[t]);
}

int main()
{
    cudaStream_t stream;
    CK(cudaStreamCreate(&stream));
    Dev<int> sum(100);
    for (int k = 1; k <= 50; k++) {
        int *p;
        CK(cudaMallocAsync(&p, 400 + 4096 * (k % 3), stream));
        fill<<<1, 100, 0, stream>>>(p, k);
        gather<<<1, 100, 0, stream>>>(sum, p);
        CK(cudaFreeAsync(p, stream));
    }
    SAME(sum.host(), table<int>(100, [](int t) { return 1275 * (99 - t); }));

    Dev<int *> rows(70);
    Dev<int> out(70);
    allocate<<<1, 70>>>(rows);
    device_checks();
    consume<<<1, 70>>>(rows, out);
    SAME(out.host(), table<int>(70, [](int t) { return 3 * t * (t + 1) / 2; }));
    return done();
}
