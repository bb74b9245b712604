// What host code may do around its kernels, one habit for each argument. Under `heddle check` and
// `heddle prof`, each must end as it does without them.
#include "kinds/support.h"

#include <atomic>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__global__ void increment(int *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x]++;
}

// Each thread's last block overruns its memory.
static void threads()
{
    std::thread all[16];
    for (std::thread &thread : all)
        thread = std::thread([] {
            for (int round = 0; round < 20; round++) {
                int *values = zeros(255);
                nvtxRangePushA("round");
                increment<<<8, 32, 0, cudaStreamPerThread>>>(values);
                CK(cudaStreamSynchronize(cudaStreamPerThread));
                nvtxRangePop();
                CK(cudaFree(values));
            }
        });
    for (std::thread &thread : all)
        thread.join();
}

static void exit_in_flight()
{
    int *values = zeros(1 << 20);
    for (int i = 0; i < 200; i++)
        increment<<<4096, 256>>>(values);
    exit(done());
}

// The children make ranges while the parent's other thread does.
static void forks()
{
    std::atomic<bool> is_over{false};
    nvtxRangePushA("parent");
    increment<<<1, 32>>>(zeros(32));
    std::thread busy([&] {
        while (!is_over)
            nvtxRangeEnd(1);
    });
    for (int i = 0; i < 30; i++) {
        if (!fork()) {
            alarm(20);
            nvtxMarkA("child");
            exit(0);
        }
        int status;
        wait(&status);
        EQ(status, 0);
    }
    is_over = true;
    busy.join();
}

static void unpopped_ranges()
{
    for (int i = 0; i < 50000; i++)
        nvtxRangePushA("never popped");
}

// The second stream's launches overrun their memory.
static void many_launches(int count)
{
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        CK(cudaStreamCreate(&stream));
    int *values = zeros(63);
    for (int i = 0; i < count; i++)
        increment<<<1, 32, 0, streams[i % 2]>>>(values + i % 2 * 32);
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld kilobytes\n", usage.ru_maxrss);
}

#ifdef PLUGIN
// The loader holds its lock meanwhile, and the sleep leaves the kernel to a worker.
static __attribute__((destructor)) void overrun_while_closing()
{
    increment<<<1, 32>>>(zeros(31));
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady)
        usleep(1000);
}
#endif

int main(int, char **words)
{
    std::string habit = words[1];
    if (habit == "threads")
        threads();
    else if (habit == "exit")
        exit_in_flight();
    else if (habit == "forks")
        forks();
    else if (habit == "ranges")
        unpopped_ranges();
    else if (habit == "launches")
        many_launches(atoi(words[2]));
    else if (habit == "plugin")
        EQ(dlclose(dlopen(words[2], RTLD_NOW)), 0);
    return finish();
}
