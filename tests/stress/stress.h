// What the stress programs share, beyond the checks of the conformance programs.
#pragma once

#include "../conformance/check.h"

#include <cuda.h>
#include <thread>
#include <unistd.h>

static bool is_full_size;

// Comes first in main(). A hang is a failure.
static inline void read_arguments(int count, char **arguments)
{
    is_full_size = count > 1 && strcmp(arguments[1], "full") == 0;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    alarm(is_full_size ? 3000 : 240);
}

static inline long sized(long small, long full)
{
    return is_full_size ? full : small;
}

// Kernels that may never end, and what CUDA leaves undefined, are tried only there.
static inline bool is_cpu_device()
{
    cudaDeviceProp device;
    CK(cudaGetDeviceProperties(&device, 0));
    return strncmp(device.name, "Heddle CPU", strlen("Heddle CPU")) == 0;
}

// Calls function(0) to function(count - 1), each on a thread of its own.
template <class Function> void on_threads(int count, Function function)
{
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int i = 0; i < count; i++)
        threads.emplace_back(function, i);
    for (std::thread &thread : threads)
        thread.join();
}

static __global__ void add(u32 *word, u32 amount)
{
    atomicAdd(word, amount);
}

// The same for the driver API, beside a variable that each copy of the module has.
static const char ADD_PTX[] = R"(.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 ballast[1024];
.visible .entry add(.param .u64 word, .param .u32 amount) {
    .reg .u64 a;
    .reg .u32 n;
    ld.param.u64 a, [word];
    ld.param.u32 n, [amount];
    red.add.u32 [a], n;
})";

static inline CUresult launch_add(CUfunction function, CUstream stream, u32 *word, u32 amount)
{
    void *arguments[] = {&word, &amount};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
}

// Loads a module, adds 1 with it, and unloads it.
static inline void add_through_module(CUstream stream, u32 *word)
{
    CUmodule module;
    CUfunction function;
    CK(cuModuleLoadData(&module, ADD_PTX));
    CK(cuModuleGetFunction(&function, module, "add"));
    CK(launch_add(function, stream, word, 1));
    CK(cuStreamSynchronize(stream));
    CK(cuModuleUnload(module));
}

static inline void add_through_library(CUstream stream, u32 *word)
{
    CUlibrary library;
    CUkernel kernel;
    CK(cuLibraryLoadData(&library, ADD_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    CK(cuLibraryGetKernel(&kernel, library, "add"));
    CK(launch_add((CUfunction)kernel, stream, word, 1));
    CK(cuStreamSynchronize(stream));
    CK(cuLibraryUnload(library));
}

// Adds 2 with a graph that is captured, launched twice, and destroyed while it runs.
static inline void add_through_graph(cudaStream_t stream, u32 *word)
{
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    add<<<1, 1, 0, stream>>>(word, 1);
    CK(cudaStreamEndCapture(stream, &graph));
    CK(cudaGraphInstantiate(&exec, graph, 0));
    CK(cudaGraphLaunch(exec, stream));
    CK(cudaGraphLaunch(exec, stream));
    CK(cudaGraphExecDestroy(exec));
    CK(cudaGraphDestroy(graph));
}

static inline cudaStream_t new_stream()
{
    cudaStream_t stream;
    CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

// A zeroed word of device memory.
static inline u32 *new_word(cudaStream_t stream = nullptr)
{
    u32 *word;
    CK(cudaMalloc(&word, sizeof *word));
    CK(cudaMemsetAsync(word, 0, sizeof *word, stream));
    CK(cudaStreamSynchronize(stream));
    return word;
}

static inline u32 read_word(const u32 *word, cudaStream_t stream = nullptr)
{
    u32 value;
    CK(cudaMemcpyAsync(&value, word, sizeof value, cudaMemcpyDeviceToHost, stream));
    CK(cudaStreamSynchronize(stream));
    return value;
}
