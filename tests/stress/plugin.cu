// A library with kernels, which plugins.c loads and closes.
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>

#if __has_feature(thread_sanitizer)
// ThreadSanitizer's own atexit forgets which library a handler is of, so dlclose() would not run
// it.
extern "C" void *__dso_handle;
extern "C" __attribute__((visibility("hidden"))) int atexit(void (*handler)()) noexcept
{
    return abi::__cxa_atexit([](void *function) { ((void (*)())function)(); }, (void *)handler,
                             &__dso_handle);
}
#endif

static __device__ unsigned calls;
static texture<unsigned> step;

__global__ void count()
{
    calls += tex1Dfetch(step, 0);
}

__global__ void linger(unsigned *flag)
{
    for (int i = 0; i < 20; i++)
        __nanosleep(100000);
    *flag = calls;
}

static void check(cudaError_t status, int line = __builtin_LINE())
{
    if (status != cudaSuccess) {
        printf("line %d of the library: %s\n", line, cudaGetErrorName(status));
        _Exit(EXIT_FAILURE);
    }
}

// Returns how often it has been called since the library was loaded.
extern "C" unsigned count_call()
{
    unsigned total;
    count<<<1, 1>>>();
    check(cudaGetLastError());
    check(cudaMemcpyFromSymbol(&total, calls, sizeof total));
    return total;
}

// The library's static objects may use its kernels, both when it is loaded and when it is closed.
static struct Static {
    unsigned *last_count = nullptr, *step_memory = nullptr;

    Static()
    {
        const unsigned one = 1;
        check(cudaMallocAsync(&step_memory, sizeof one, nullptr));
        check(cudaMemcpy(step_memory, &one, sizeof one, cudaMemcpyHostToDevice));
        check(cudaBindTexture(nullptr, step, step_memory, sizeof one));
        count_call();
    }
    ~Static()
    {
        if (last_count)
            *last_count = count_call();
        check(cudaFreeAsync(step_memory, nullptr)); // which does not wait for a kernel in flight
    }
} static_object;

extern "C" void count_when_closed(unsigned *result)
{
    static_object.last_count = result;
}

// Queues a kernel that stores the count, and leaves the page registered.
extern "C" void count_later(unsigned *page)
{
    cudaError_t status = cudaHostRegister(page, sizeof *page, cudaHostRegisterMapped);
    check(status == cudaErrorHostMemoryAlreadyRegistered ? cudaSuccess : status);
    cudaGetLastError();
    linger<<<1, 1>>>(page);
    check(cudaGetLastError());
}
