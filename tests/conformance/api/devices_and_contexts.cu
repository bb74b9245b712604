// Devices, their flags and limits, resets, and how the runtime shares contexts with the driver API.
// flags: -lcuda
#include "../check.h"
#include <cuda.h>
#include <future>
#include <thread>

__device__ int counter = 5;
__global__ void bump()
{
    counter++;
}

int bumped()
{
    int value = 0;
    bump<<<1, 1>>>();
    CK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

int attribute(cudaDeviceAttr which)
{
    int value;
    CK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

bool primary_is_active()
{
    unsigned flags;
    int active;
    CK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    return active;
}

void questions_need_no_context()
{
    int count, device, version;
    cudaDeviceProp has;
    CK(cudaGetDeviceCount(&count));
    CK(cudaGetDevice(&device));
    EQ(device, 0);
    CK(cudaGetDeviceProperties(&has, 0));
    EQ(has.warpSize, 32);
    EQ(has.maxThreadsDim[2], attribute(cudaDevAttrMaxBlockDimZ));
    EQ(has.sharedMemPerBlockOptin, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    EQ(has.maxTexture2DLayered[2], attribute(cudaDevAttrMaxTexture2DLayeredLayers));
    EQ(has.memPitch, attribute(cudaDevAttrMaxPitch));
    REQUIRE(has.name[0] && has.totalGlobalMem && has.multiProcessorCount && has.major >= 7);
#ifdef __HEDDLE__
    EQ(has.clockRate, attribute(cudaDevAttrClockRate));
    EQ(has.deviceOverlap, attribute(cudaDevAttrGpuOverlap));
#endif
    EQ(cudaGetDeviceProperties(&has, count), cudaErrorInvalidDevice);
    EQ(cudaDeviceGetAttribute(&version, cudaDevAttrWarpSize, -1), cudaErrorInvalidDevice);
    cudaDeviceProp wanted = {};
    wanted.major = 3;
    CK(cudaChooseDevice(&device, &wanted));
    REQUIRE(device >= 0 && device < count);
    char bus[32];
    CK(cudaDeviceGetPCIBusId(bus, sizeof bus, count - 1));
    CK(cudaDeviceGetByPCIBusId(&device, bus));
    EQ(device, count - 1);
    CK(cudaRuntimeGetVersion(&version));
    EQ(version, CUDART_VERSION);
    CK(cudaDriverGetVersion(&version));
    REQUIRE(version >= 12000);
    REQUIRE(!primary_is_active());
    EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

void flags_and_limits()
{
    unsigned flags;
    size_t size;
    CK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    CK(cudaSetDevice(0));
    REQUIRE(primary_is_active());
    CK(cudaGetDeviceFlags(&flags));
    EQ(flags & (cudaDeviceScheduleMask | cudaDeviceMapHost),
       cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
    EQ(cudaSetDeviceFlags(1 << 20), cudaErrorInvalidValue);
    CK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    CK(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    EQ(size, 4096);
    EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

// Both this thread and one that slept through the reset find fresh variables afterwards.
void reset()
{
    EQ(bumped(), 6);
    std::promise<void> has_run, was_reset;
    std::thread other([&] {
        EQ(bumped(), 7);
        has_run.set_value();
        was_reset.get_future().wait();
        EQ(bumped(), 6);
    });
    has_run.get_future().wait();
    CK(cudaDeviceReset());
    REQUIRE(!primary_is_active());
    was_reset.set_value();
    other.join();
    EQ(bumped(), 7);
    CK(cudaDeviceReset());
    EQ(bumped(), 6);
}

void runtime_follows_the_current_context()
{
    CUcontext own, owner;
    for (int round = 0; round < 2; round++) { // the second may reuse the first one's address
        CK(cuCtxCreate(&own, nullptr, 0, 0));
        EQ(bumped(), 6);
        void *memory;
        CK(cudaMalloc(&memory, 8));
        CK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)memory));
        REQUIRE(owner == own);
        CK(cuCtxDestroy(own));
        EQ(bumped(), 7 + round);
    }
}

void entry_points()
{
    void *function;
    cudaDriverEntryPointQueryResult found;
    CK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", &function, 12000, 0, &found));
    int by_driver, by_runtime;
    CK(((decltype(&cuDeviceGetCount))function)(&by_driver));
    CK(cudaGetDeviceCount(&by_runtime));
    EQ(by_driver, by_runtime);
    CK(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, 0, &found));
    EQ(found, cudaDriverEntryPointSymbolNotFound);
    REQUIRE(!function);
}

int main()
{
    questions_need_no_context();
    flags_and_limits();
    reset();
    runtime_follows_the_current_context();
    entry_points();
    return done();
}
