// What the programs of this group share. They call the driver, and take kernels from the runtime.
#pragma once
#include "../check.h"
#include <atomic>
#include <cuda.h>
#include <thread>

#define FAILS(call, error) EQ(call, CUDA_ERROR_##error)
#define WORKS(call) EQ(call, CUDA_SUCCESS)

static __global__ void affine(int *p, int mul, int add)
{
    *p = *p * mul + add;
}

template <class Kernel> CUfunction function_of(Kernel *kernel)
{
    cudaFunction_t function;
    CK(cudaGetFuncBySymbol(&function, (const void *)kernel));
    return function;
}

static inline CUresult launch_affine(CUstream stream, CUdeviceptr cell, int mul, int add)
{
    void *arguments[] = {&cell, &mul, &add};
    return cuLaunchKernel(function_of(affine), 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
}

static inline CUdeviceptr new_cell(int value = 0)
{
    CUdeviceptr cell;
    CK(cuMemAlloc(&cell, sizeof value));
    CK(cuMemcpyHtoD(cell, &value, sizeof value));
    CK(cuCtxSynchronize());
    return cell;
}

static inline int read_cell(CUdeviceptr cell)
{
    int value;
    CK(cuCtxSynchronize());
    CK(cuMemcpyDtoH(&value, cell, sizeof value));
    return value;
}

static inline CUstream new_stream(unsigned flags = CU_STREAM_NON_BLOCKING)
{
    CUstream stream;
    CK(cuStreamCreate(&stream, flags));
    return stream;
}

static inline CUevent new_event(unsigned flags = CU_EVENT_DEFAULT)
{
    CUevent event;
    CK(cuEventCreate(&event, flags));
    return event;
}

// Makes the primary context current, and loads the kernel before anything can block.
static inline CUcontext start()
{
    CUcontext context;
    CK(cudaFree(nullptr));
    CK(launch_affine(nullptr, new_cell(), 0, 0));
    CK(cuCtxSynchronize());
    CK(cuCtxGetCurrent(&context));
    return context;
}

// Holds a stream up until it is opened, or for some seconds.
struct Gate {
    std::atomic<bool> is_open{false}, is_passed{false};
    explicit Gate(CUstream stream) { CK(cuLaunchHostFunc(stream, hold, this)); }
    ~Gate()
    {
        for (open(); !is_passed;)
            std::this_thread::yield();
    }
    void open() { is_open = true; }
    static void hold(void *data)
    {
        Gate *gate = (Gate *)data;
        for (int i = 0; i < 5000 && !gate->is_open; i++)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        REQUIRE(gate->is_open);
        gate->is_passed = true;
    }
};
