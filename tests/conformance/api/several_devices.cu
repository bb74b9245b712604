// Each device has its own copy of a variable, each thread its own device, and peers share memory.
#include "../check.h"
#include <thread>

__device__ int mark = -1;
__global__ void set_mark(int value)
{
    mark = value;
}
__global__ void add_mark(int *sum)
{
    *sum += mark;
}

int current_device()
{
    int device;
    CK(cudaGetDevice(&device));
    return device;
}

int mark_on(int device)
{
    int value;
    CK(cudaSetDevice(device));
    CK(cudaMemcpyFromSymbol(&value, mark, sizeof value));
    return value;
}

int main()
{
    setenv("HEDDLE_CPU_DEVICES", "3", 1);
    int count;
    CK(cudaGetDeviceCount(&count));
    int last = count - 1;
    std::vector<int *> sums(count);
    for (int device = 0; device < count; device++) {
        EQ(mark_on(device), -1);
        set_mark<<<1, 1>>>(10 + device);
        CK(cudaMalloc(&sums[device], sizeof(int)));
        cudaPointerAttributes about;
        CK(cudaPointerGetAttributes(&about, sums[device]));
        EQ(about.device, device);
    }
    std::thread([] { EQ(current_device(), 0); }).join();
    EQ(current_device(), last);

    // A running sum passes from each device to the next.
    int want = 0, got;
    for (int device = 0; device < count; device++) {
        CK(cudaSetDevice(device));
        CK(device ? cudaMemcpyPeer(sums[device], device, sums[device - 1], device - 1, sizeof(int))
                  : cudaMemset(sums[0], 0, sizeof(int)));
        add_mark<<<1, 1>>>(sums[device]);
        want += 10 + device;
    }
    CK(cudaDeviceSynchronize());

    int can_reach;
    CK(cudaSetDevice(0));
    CK(cudaDeviceCanAccessPeer(&can_reach, 0, last));
    if (can_reach) {
        CK(cudaDeviceEnablePeerAccess(last, 0));
        EQ(cudaDeviceEnablePeerAccess(last, 0), cudaErrorPeerAccessAlreadyEnabled);
        add_mark<<<1, 1>>>(sums[last]);
        want += 10;
        CK(cudaDeviceSynchronize());
        CK(cudaDeviceDisablePeerAccess(last));
    }
    CK(cudaMemcpy(&got, sums[last], sizeof got, cudaMemcpyDefault));
    EQ(got, want);

    CK(cudaSetDevice(last));
    CK(cudaDeviceReset());
    EQ(current_device(), last);
    for (int device = 0; device < count; device++)
        EQ(mark_on(device), device == last ? -1 : 10 + device);
    return done();
}
