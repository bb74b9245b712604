// Eight host threads race to initialise the runtime, then make 20,000 ordered launches; errors stay
// per thread.
#include "../check.h"
#include <thread>
const int THREADS = 8, LAUNCHES = 2500;

__global__ void step(u32 *p, u32 k)
{
    *p = *p * 33 + k;
}

void worker(int id, u32 *result, cudaError_t *last)
{
    cudaStream_t stream = cudaStreamPerThread;
    if (id % 2)
        CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    u32 *p;
    CK(cudaMalloc(&p, sizeof *p));
    CK(cudaMemsetAsync(p, 0, sizeof *p, stream));
    if (id == 3)
        cudaSetDevice(-1);
    for (int k = 0; k < LAUNCHES; k++)
        step<<<1, 1, 0, stream>>>(p, k ^ id);
    CK(cudaMemcpyAsync(result, p, sizeof *p, cudaMemcpyDeviceToHost, stream));
    CK(cudaStreamSynchronize(stream));
    CK(cudaFree(p));
    *last = cudaGetLastError();
}

int main()
{
    u32 result[THREADS];
    cudaError_t last[THREADS];
    std::vector<std::thread> threads;
    threads.reserve(THREADS);
    for (int id = 0; id < THREADS; id++)
        threads.emplace_back(worker, id, result + id, last + id);
    for (auto &t : threads)
        t.join();
    for (int id = 0; id < THREADS; id++) {
        u32 want = 0;
        for (int k = 0; k < LAUNCHES; k++)
            want = want * 33 + (k ^ id);
        EQ(result[id], want);
        EQ(last[id], id == 3 ? cudaErrorInvalidDevice : cudaSuccess);
    }
    EQ(cudaGetLastError(), cudaSuccess);
    return done();
}
