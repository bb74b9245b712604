// A second process opens this one's memory and event by their handles.
#include "../check.h"
#include <sys/wait.h>
#include <unistd.h>

struct Handles {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t filled;
};

__global__ void scale(int *p, int factor, int add)
{
    p[threadIdx.x] = p[threadIdx.x] * factor + add;
}

int guest(int input)
{
    Handles handles;
    EQ(read(input, &handles, sizeof handles), sizeof handles);
    int *memory;
    cudaEvent_t filled;
    CK(cudaIpcOpenMemHandle((void **)&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    CK(cudaIpcOpenEventHandle(&filled, handles.filled));
    CK(cudaStreamWaitEvent(0, filled));
    scale<<<1, 8>>>(memory, 3, 0);
    CK(cudaDeviceSynchronize());
    CK(cudaIpcCloseMemHandle(memory));
    return failures;
}

int status_of(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child ? status : -1;
}

int main()
{
    int channel[2];
    CK(pipe(channel));
    pid_t child = fork();
    if (child == 0) {
        close(channel[1]);
        return guest(channel[0]);
    }

    Dev<int> memory(8);
    Handles handles;
    cudaEvent_t filled;
    CK(cudaEventCreate(&filled, cudaEventInterprocess | cudaEventDisableTiming));
    CK(cudaIpcGetMemHandle(&handles.memory, memory));
    CK(cudaIpcGetEventHandle(&handles.filled, filled));
    scale<<<1, 8>>>(memory, 0, 5);
    CK(cudaEventRecord(filled));
    EQ(write(channel[1], &handles, sizeof handles), sizeof handles);
    EQ(status_of(child), 0);
    SAME(memory.host(), std::vector<int>(8, 15));

    // CUDA does not survive a fork once it has started.
    child = fork();
    if (child == 0) {
        void *refused;
        _exit(cudaMalloc(&refused, 8) != cudaErrorInitializationError);
    }
    EQ(status_of(child), 0);
    return done();
}
