// 64 host threads use every part of the API at once, and go on through a fault and through the end
// of their context.
#include "stress.h"

#include <atomic>
#include <iterator>
#include <pthread.h>
#include <utility>

const int THREADS = 64;

// For what a thread finds, since the other checks count their failures without a lock.
#define INSIST(condition) CK(!(condition))

// Several threads meet each of these, and each block shape, before it has been compiled.
template <int> __global__ void add_once(u32 *word)
{
    if (threadIdx.x == 0)
        atomicAdd(word, 1);
}

__global__ void add_shared(u32 *word)
{
    extern __shared__ u32 staged[];
    staged[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(word, staged[blockDim.x - 1]);
}

__global__ void await(const volatile u32 *word, u32 value)
{
    while (*word != value) {
    }
}

static __constant__ u32 slots[THREADS];

// Each step returns how much it has added to the thread's word, in the stream's order.
struct Worker {
    int number;
    cudaStream_t stream = new_stream(), side = new_stream();
    u32 *word = new_word(stream);
    u32 callbacks = 0, callbacks_queued = 0;

    u32 launch(u32 random)
    {
        void (*kernels[])(u32 *) = {add_once<0>, add_once<1>};
        kernels[random % 2]<<<3, 1 + random / 2 % 2 * 40, 0, stream>>>(word);
        return 3;
    }

    u32 launch_with_attribute(u32)
    {
        const int bytes = 50 << 10;
        CK(cudaFuncSetAttribute(add_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
        add_shared<<<2, 64, bytes, stream>>>(word);
        return 2;
    }

    u32 fork_and_join(u32 random)
    {
        cudaStream_t other = random % 2 ? side : cudaStreamPerThread;
        cudaEvent_t event;
        CK(cudaEventCreate(&event));
        CK(cudaEventRecord(event, stream));
        CK(cudaStreamWaitEvent(other, event));
        add<<<5, 1, 0, other>>>(word, 1);
        CK(cudaEventRecord(event, other));
        CK(cudaStreamWaitEvent(stream, event));
        CK(cudaEventDestroy(event));
        return 5;
    }

    u32 replace_stream(u32)
    {
        CK(cudaStreamDestroy(side));
        side = new_stream();
        return 0;
    }

    u32 call_back(u32)
    {
        CK(cudaLaunchHostFunc(stream, [](void *count) { ++*(u32 *)count; }, &callbacks));
        callbacks_queued++;
        return 0;
    }

    u32 copy_through_pool(u32 random)
    {
        size_t size = 1024 << random % 9;
        u32 *copy;
        CK(cudaMallocAsync(&copy, size, stream));
        CK(cudaMemsetAsync(copy, 0xff, size, stream));
        CK(cudaMemcpyAsync(copy + 9, word, sizeof *word, cudaMemcpyDefault, stream));
        add<<<1, 1, 0, stream>>>(copy + 9, 7);
        CK(cudaMemcpyAsync(word, copy + 9, sizeof *word, cudaMemcpyDefault, stream));
        CK(cudaFreeAsync(copy, stream));
        return 7;
    }

    u32 allocate(u32 random)
    {
        u32 *other = new_word(side);
        add<<<1, 1, 0, side>>>(other, random);
        INSIST(read_word(other, side) == random);
        CK(cudaFree(other));
        return 0;
    }

    u32 use_variable(u32 random)
    {
        u32 value = 0;
        size_t offset = number * sizeof value;
        CK(cudaMemcpyToSymbolAsync(slots, &random, 4, offset, cudaMemcpyDefault, stream));
        CK(cudaMemcpyFromSymbolAsync(&value, slots, 4, offset, cudaMemcpyDefault, stream));
        CK(cudaStreamSynchronize(stream));
        INSIST(value == random);
        return 0;
    }

    // Meanwhile threads on other devices resolve the same kernel.
    u32 describe_node(u32 amount)
    {
        cudaGraph_t graph;
        cudaGraphNode_t node;
        void *arguments[] = {&word, &amount};
        cudaKernelNodeParams given = {(void *)add, 1, 1, 0, arguments, nullptr}, found;
        CK(cudaGraphCreate(&graph, 0));
        CK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &given));
        CK(cudaStreamSynchronize(stream));
        CK(cudaGraphKernelNodeGetParams(node, &found));
        INSIST(found.func == given.func);
        CK(cudaGraphDestroy(graph));
        return 0;
    }

    u32 use_graph(u32) { return add_through_graph(stream, word), 2; }
    u32 use_module(u32) { return add_through_module(stream, word), 1; }
    u32 use_library(u32) { return add_through_library(stream, word), 1; }

    // An error is its thread's alone.
    u32 make_mistake(u32)
    {
        add<<<1, 4096, 0, stream>>>(word, 1);
        INSIST(cudaGetLastError() != cudaSuccess);
        return 0;
    }

    void run(long step_count)
    {
        u32 (Worker::*const steps[])(u32) = {&Worker::launch,       &Worker::launch_with_attribute,
                                             &Worker::call_back,    &Worker::fork_and_join,
                                             &Worker::allocate,     &Worker::replace_stream,
                                             &Worker::use_graph,    &Worker::copy_through_pool,
                                             &Worker::use_module,   &Worker::use_variable,
                                             &Worker::use_library,  &Worker::make_mistake,
                                             &Worker::describe_node};
        u32 sum = 0, random = number;
        for (long i = 0; i < step_count; i++) {
            random = mix(random);
            sum += (this->*steps[random % std::size(steps)])(random >> 8);
            CK(cudaGetLastError());
            if (i % 16 == 15 || i == step_count - 1)
                INSIST(read_word(word, stream) == sum && callbacks == callbacks_queued);
        }
        CK(cudaFree(word));
        CK(cudaStreamDestroy(side));
        CK(cudaStreamDestroy(stream));
    }
};

// The threads are also the first to use CUDA.
static void everything_at_once()
{
    on_threads(THREADS, [](int number) {
        int devices;
        CK(cudaGetDeviceCount(&devices));
        CK(cudaSetDevice(number % devices));
        Worker{number}.run(sized(100, 2000));
    });
}

// A call that waits for a kernel must not keep out the launch for which that kernel waits.
template <class Wait> void launch_during(Wait wait)
{
    CUlibrary library;
    CUkernel kernel;
    cudaStream_t first = new_stream(), second = new_stream();
    u32 *word = new_word();
    CK(cuLibraryLoadData(&library, ADD_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    CK(cuLibraryGetKernel(&kernel, library, "add"));
    CK(launch_add((CUfunction)kernel, first, word, 1));
    await<<<1, 1, 0, first>>>(word, 2);
    std::thread other([=] {
        usleep(50000); // to come second, usually
        add<<<1, 1, 0, second>>>(word, 1);
        CK(cudaGetLastError());
    });
    wait(library);
    other.join();
}

// Runs `event` again and again, each time while all the threads are calling `use`.
template <class Use, class Event> void interrupt(long rounds, Use use, Event event)
{
    pthread_barrier_t barrier;
    std::atomic<int> busy;
    std::atomic<bool> is_over;
    pthread_barrier_init(&barrier, nullptr, THREADS + 1);
    on_threads(THREADS + 1, [&](int number) {
        for (long round = 0; round < rounds; round++) {
            if (number == THREADS) {
                busy = 0;
                is_over = false;
                event([&] {
                    pthread_barrier_wait(&barrier);
                    while (busy < THREADS)
                        usleep(100);
                });
                is_over = true;
            } else {
                pthread_barrier_wait(&barrier);
                use([&, has_said = false]() mutable {
                    busy += !std::exchange(has_said, true);
                    usleep(200); // leaves the cores to the others too
                    return !is_over;
                });
            }
            pthread_barrier_wait(&barrier);
        }
    });
    pthread_barrier_destroy(&barrier);
}

__global__ void stray(u32 *nowhere)
{
    *nowhere = 1;
}

// The error stays, reaches every thread, and goes with a reset.
static void fault_under_threads()
{
    interrupt(
        sized(2, 50),
        [](auto goes_on) {
            cudaStream_t stream = new_stream();
            u32 *word = new_word(stream);
            do {
                add<<<2, 1, 0, stream>>>(word, 1);
                cudaLaunchHostFunc(stream, [](void *) {}, nullptr);
                cudaError_t status = cudaStreamSynchronize(stream);
                INSIST(status == cudaSuccess || status == cudaErrorIllegalAddress);
            } while (goes_on());
            INSIST(cudaMalloc(&word, 4) == cudaErrorIllegalAddress);
            INSIST(cudaStreamQuery(stream) == cudaErrorIllegalAddress);
        },
        [](auto start_threads) {
            CK(cudaDeviceReset());
            start_threads();
            stray<<<1, 1>>>(nullptr);
            INSIST(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
        });
    CK(cudaDeviceReset());
}

// The runtime does not take another context in its place.
static void lose_current_context()
{
    CUcontext context;
    CUdeviceptr address;
    void *memory;
    CK(cuCtxCreate(&context, 0, 0));
    on_threads(1, [=](int) { CK(cuCtxDestroy(context)); });
    EQ(cuMemAlloc(&address, 4), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EQ(cudaMalloc(&memory, 4), cudaErrorDeviceUninitialized);
    cudaGetLastError();
    CK(cudaSetDevice(0));

    on_threads(1, [](int) { CK(cudaDeviceReset()); });
    EQ(read_word(new_word()), 0);
}

// CUDA leaves the following undefined. Here a call works, or says that its context or handle is
// gone.

static void may_be_gone(int status)
{
    CK(status == CUDA_ERROR_CONTEXT_IS_DESTROYED || status == CUDA_ERROR_INVALID_CONTEXT ||
               status == CUDA_ERROR_INVALID_HANDLE
           ? 0
           : status);
}

// Leaves what it makes to the end of the context, since by now a handle may mean something else.
static void use_doomed_context(CUkernel kernel)
{
    static u32 word; // which the CPU device can reach, and which outlasts the context
    CUdeviceptr memory;
    CUstream stream;
    may_be_gone(cuMemAlloc(&memory, 100));
    may_be_gone(cuStreamCreate(&stream, 0));
    may_be_gone(launch_add((CUfunction)kernel, CU_STREAM_PER_THREAD, &word, 1));
    may_be_gone(cuLaunchHostFunc(nullptr, [](void *) {}, nullptr));
    may_be_gone(cuStreamSynchronize(CU_STREAM_PER_THREAD));

    CUlibrary library;
    CUmodule module;
    CK(cuLibraryLoadData(&library, ADD_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    may_be_gone(cuLibraryGetModule(&module, library));
    CK(cuLibraryUnload(library));
}

static void end_context_under_threads()
{
    CUlibrary library;
    CUkernel kernel;
    CK(cuLibraryLoadData(&library, ADD_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    CK(cuLibraryGetKernel(&kernel, library, "add"));
    interrupt(
        sized(5, 300),
        [=](auto goes_on) {
            CK(cudaSetDevice(0));
            do
                use_doomed_context(kernel);
            while (goes_on());
        },
        [](auto start_threads) {
            start_threads();
            on_threads(2, [](int) { CK(cudaDeviceReset()); });
        });

    CUcontext context;
    interrupt(
        sized(5, 300),
        [&](auto goes_on) {
            CK(cuCtxSetCurrent(context));
            do
                use_doomed_context(kernel);
            while (goes_on());
            INSIST(cuCtxSynchronize() == CUDA_ERROR_CONTEXT_IS_DESTROYED);
        },
        [&](auto start_threads) {
            CK(cuCtxCreate(&context, 0, 0));
            start_threads();
            CK(cuCtxDestroy(context));
        });
    CK(cuLibraryUnload(library));
}

int main(int count, char **arguments)
{
    read_arguments(count, arguments);
    setenv("HEDDLE_CPU_DEVICES", "3", false);
    everything_at_once();
    lose_current_context();
    if (!is_cpu_device())
        return done();
    launch_during([](CUlibrary library) { CK(cuLibraryUnload(library)); });
    launch_during([](CUlibrary library) {
        CK(cudaDeviceReset());
        CK(cuLibraryUnload(library));
    });
    fault_under_threads();
    end_context_under_threads();

    u32 *word = new_word();
    add<<<4, 8>>>(word, 1);
    EQ(read_word(word), 32);
    return done();
}
