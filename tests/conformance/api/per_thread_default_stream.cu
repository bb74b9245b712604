// With this flag, stream 0 is the thread's own in both APIs, and so it can be captured.
// flags: --default-stream per-thread -lcuda
#include "../check.h"
#include <cuda.h>

__global__ void append(int *p, int digit)
{
    *p = *p * 10 + digit;
}

int main()
{
    Dev<int> digits(std::vector<int>{9});
    int two = 2, three = 3;
    void *second[] = {&digits.p, &two}, *third[] = {&digits.p, &three};
    CUfunction function;
    CK(cudaGetFuncBySymbol(&function, (const void *)append));

    CK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    CK(cudaMemsetAsync(digits, 0, sizeof(int)));
    append<<<1, 1>>>(digits, 1);
    CK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, second, nullptr));
    CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, 0};
    CK(cuLaunchKernelEx(&config, function, third, nullptr));
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    CK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    EQ(digits.host()[0], 9);

    CK(cudaGraphInstantiate(&exec, graph, 0));
    CK(cudaGraphLaunch(exec, 0));
    int got = 0;
    CK(cudaMemcpy(&got, digits, sizeof got, cudaMemcpyDeviceToHost));
    EQ(got, 123);
    return done();
}
