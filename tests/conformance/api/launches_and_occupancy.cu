// Every way of launching a kernel, and what can be asked about one.
#include "../check.h"
#include <utility>

__global__ void store(double *out, double value, char add)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = value + add;
}

__global__ void __launch_bounds__(128) stage(int *out, int last)
{
    __shared__ int fixed[100];
    extern __shared__ int dynamic[];
    fixed[threadIdx.x] = dynamic[last - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = fixed[31 - threadIdx.x] + dynamic[last - 1];
}

template <int n> __global__ void numbered(int *out)
{
    out[n] = n;
}

void not_a_kernel() {}

void forms_of_launch()
{
    Dev<double> out(6);
    double value = 1.5;
    char add = 2;
    void *arguments[] = {&out.p, &value, &add};
    CK(cudaLaunchKernel(store, 2, 3, arguments));
    SAME(out.host(), std::vector<double>(6, 3.5));
    add = 3;
    CK(cudaLaunchCooperativeKernel(store, 1, 6, arguments));
    SAME(out.host(), std::vector<double>(6, 4.5));
    EQ(cudaLaunchCooperativeKernel(store, 1 << 20, 1, arguments),
       cudaErrorCooperativeLaunchTooLarge);

    cudaLaunchAttribute priority = {};
    priority.id = cudaLaunchAttributePriority;
    cudaLaunchConfig_t config = {3, 2, 0, nullptr, &priority, 1};
    CK(cudaLaunchKernelEx(&config, store, out, 7, 1)); // each argument needs converting
    cudaGetLastError();
    SAME(out.host(), std::vector<double>(6, 8));

    cudaKernel_t handle;
    CK(cudaGetKernel(&handle, store));
    CK(cudaLaunchKernel(handle, 1, 6, arguments));
    SAME(out.host(), std::vector<double>(6, 4.5));

    // An argument that launches a kernel does not disturb the outer configuration.
    auto inner = [&] {
        store<<<1, 1>>>(out, 0, 0);
        return 9.0;
    };
    store<<<2, 3>>>(out, inner(), 0);
    SAME(out.host(), std::vector<double>(6, 9));

    cudaFuncAttributes attributes;
    EQ(cudaLaunchKernel(not_a_kernel, 1, 1, arguments), cudaErrorInvalidResourceHandle);
    EQ(cudaFuncGetAttributes(&attributes, (const void *)nullptr), cudaErrorInvalidDeviceFunction);
    cudaGetLastError();
}

// More kernels than a thread's cache of them holds.
template <int... n> void many_kernels(std::integer_sequence<int, n...>)
{
    for (int round = 0; round < 2; round++) {
        Dev<int> out(sizeof...(n));
        for (auto kernel : {numbered<n>...})
            kernel<<<1, 1>>>(out);
        SAME(out.host(), std::vector<int>{n...});
    }
}

void attributes()
{
    cudaFuncAttributes has;
    CK(cudaFuncGetAttributes(&has, stage));
    EQ(has.maxThreadsPerBlock, 128);
    EQ(has.sharedSizeBytes, 400);
    const char *name;
    CK(cudaFuncGetName(&name, stage));
    REQUIRE(strstr(name, "stage"));
    size_t offset, size;
    CK(cudaFuncGetParamInfo((const void *)store, 2, &offset, &size));
    REQUIRE(offset == 16 && size == 1);

    Dev<int> out(32);
    const int BYTES = 64 << 10;
    stage<<<1, 32, BYTES>>>(out, BYTES / 4 - 1);
    EQ(cudaGetLastError(), cudaErrorInvalidValue);
    CK(cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    CK(cudaFuncSetCacheConfig(stage, cudaFuncCachePreferShared));
    stage<<<1, 32, BYTES>>>(out, BYTES / 4 - 1);
    SAME(out.host(), table<int>(32, [](int t) { return 32 - t; }));
}

void occupancy()
{
    int processors, grid, block, blocks, fewer;
    CK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    CK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, stage));
    REQUIRE(block > 0 && block <= 128);
    CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stage, block, 0));
    EQ(grid, blocks * processors);
    CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fewer, stage, block, 60 << 10));
    REQUIRE(fewer > 0 && fewer < blocks);
    CK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, store, 0, 96));
    REQUIRE(block > 0 && block <= 96);
    // Only blocks of up to 64 threads can have the memory that they ask for.
    size_t too_much = 1 << 20;
    CK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        &grid, &block, store, [=](int threads) { return threads > 64 ? too_much : 0; }));
    EQ(block, 64);
}

void library()
{
    const char *ptx = ".version 7.0\n.target sm_70\n.address_size 64\n"
                      ".visible .global .u32 total = 40;\n"
                      ".visible .entry add() { red.global.add.u32 [total], 1; }\n";
    cudaLibrary_t loaded;
    cudaKernel_t kernel;
    void *total;
    size_t size;
    int got;
    CK(cudaLibraryLoadData(&loaded, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    CK(cudaLibraryGetKernel(&kernel, loaded, "add"));
    CK(cudaLaunchKernel(kernel, 1, 2, nullptr));
    CK(cudaLibraryGetGlobal(&total, &size, loaded, "total"));
    CK(cudaMemcpy(&got, total, size, cudaMemcpyDeviceToHost));
    EQ(got, 42);
    CK(cudaLibraryUnload(loaded));
}

int main()
{
    forms_of_launch();
    many_kernels(std::make_integer_sequence<int, 34>());
    attributes();
    occupancy();
    library();
    return done();
}
