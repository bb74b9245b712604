// Work queued behind a blocked host function waits, as do events and the legacy stream; a
// non-blocking stream does not.
#include "../check.h"
#include <atomic>
#include <chrono>
#include <thread>

__global__ void append(int *p, int digit)
{
    *p = *p * 10 + digit;
}

// Relies on unrelated streams running while a host function blocks: true of hardware, though not
// promised.
std::atomic<bool> opened, gave_up;
void CUDART_CB gate(void *)
{
    for (int i = 0; !opened && !(gave_up = i == 5000); i++)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

int main()
{
    cudaStream_t blocking, waiter, apart;
    cudaEvent_t start, mark;
    CK(cudaStreamCreate(&blocking));
    CK(cudaStreamCreateWithFlags(&waiter, cudaStreamNonBlocking));
    CK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CK(cudaEventCreate(&start));
    CK(cudaEventCreate(&mark));
    int *seen;
    CK(cudaMallocHost(&seen, 2 * sizeof(int)));
    Dev<int> digits(1), other(1);
    append<<<1, 1>>>(other, 7); // loads the kernel before anything blocks
    CK(cudaDeviceSynchronize());
    EQ(cudaEventQuery(mark), cudaSuccess); // never recorded

    CK(cudaEventRecord(start, blocking));
    CK(cudaLaunchHostFunc(blocking, gate, nullptr));
    append<<<1, 1, 0, blocking>>>(digits, 1);
    append<<<1, 1>>>(digits, 2);              // the legacy stream waits for blocking streams
    append<<<1, 1, 0, blocking>>>(digits, 3); // and they wait for it
    CK(cudaEventRecord(mark, blocking));
    CK(cudaStreamWaitEvent(waiter, mark));
    append<<<1, 1, 0, waiter>>>(digits, 4);
    CK(cudaMemcpyAsync(seen, digits, sizeof(int), cudaMemcpyDeviceToHost, waiter));
    CK(cudaLaunchHostFunc(waiter, [](void *p) { ((int *)p)[1] = ((int *)p)[0] + 1; }, seen));

    append<<<1, 1, 0, apart>>>(other, 8);
    CK(cudaStreamSynchronize(apart));
    float ms = -1;
    EQ(cudaStreamQuery(blocking), cudaErrorNotReady);
    EQ(cudaStreamQuery(waiter), cudaErrorNotReady);
    EQ(cudaEventQuery(mark), cudaErrorNotReady);
    EQ(cudaGetLastError(), cudaSuccess); // "not ready" is not recorded as an error
    opened = true;
    CK(cudaStreamSynchronize(waiter));
    REQUIRE(!gave_up);
    EQ(seen[0], 1234);
    EQ(seen[1], 1235);
    EQ(other.host()[0], 78);
    CK(cudaEventElapsedTime(&ms, start, mark));
    REQUIRE(ms >= 0);
    return done();
}
