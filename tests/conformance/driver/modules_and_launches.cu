// Modules, libraries and the linker; every way to pass arguments; and what a launch must obey.
// flags: -lcuda
#include "driver.h"
#include <string>

static const std::string header = ".version 7.0\n.target sm_70\n.address_size 64\n";
static const std::string program = header + R"(
.visible .global .u32 numbers[3] = {5, 6, 7};
.visible .global .u64 middle = generic(numbers) + 4;
.visible .entry store(.param .u64 out, .param .u8 small, .param .u32 large) .maxntid 256 {
    .reg .u64 a, b; .reg .u32 x, y;
    ld.param.u64 a, [out]; ld.param.u8 x, [small]; ld.param.u32 y, [large]; add.u32 x, x, y;
    ld.global.u64 b, [middle]; ld.u32 y, [b]; add.u32 x, x, y;
    st.u32 [a], x;
}
.visible .entry exact() .reqntid 8, 4 { ret; }
)";

static CUresult load(const std::string &text, std::string *log = nullptr)
{
    char buffer[500] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {buffer, (void *)sizeof buffer};
    CUmodule module;
    CUresult status = cuModuleLoadDataEx(&module, text.c_str(), 2, options, values);
    if (log)
        *log = buffer;
    return status;
}

static void refused_modules()
{
    std::string log;
    FAILS(load("this is no program"), INVALID_IMAGE);
    FAILS(load(header + ".entry k() { frobnicate; }", &log), INVALID_PTX);
    REQUIRE(log.find("line 4") != log.npos);
    FAILS(load(header + ".visible .const .b8 big[65537];"), INVALID_PTX);
}

static void arguments(CUmodule module, CUdeviceptr cell)
{
    CUfunction store;
    size_t offset, size;
    CK(cuModuleGetFunction(&store, module, "store"));
    CK(cuFuncGetParamInfo(store, 2, &offset, &size));
    REQUIRE(offset == 12 && size == 4);
    FAILS(cuFuncGetParamInfo(store, 3, &offset, &size), INVALID_VALUE);

    struct {
        CUdeviceptr out;
        unsigned char small;
        unsigned large;
        char spare[64];
    } packed = {cell, 10, 100};
    void *list[] = {&packed.out, &packed.small, &packed.large};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    auto launch = [&](size_t given) {
        size = given;
        return cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
    };
    WORKS(launch(12));
    FAILS(launch(17), LAUNCH_OUT_OF_RESOURCES);
    CK(launch(16));
    EQ(read_cell(cell), 116);
    FAILS(cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, list, extra), INVALID_VALUE);
    FAILS(cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr), INVALID_VALUE);
    FAILS(cuLaunchKernel(store, 1, 1, 1, 257, 1, 1, 0, nullptr, list, nullptr), INVALID_VALUE);

    CK(cuFuncSetBlockShape(store, 2, 1, 1));
    CK(cuParamSetv(store, 0, &packed, 12));
    CK(cuParamSeti(store, 12, 200));
    CK(cuParamSetSize(store, 16));
    CK(cuLaunchGrid(store, 2, 3));
    EQ(read_cell(cell), 216);

    CUfunction exact;
    CK(cuModuleGetFunction(&exact, module, "exact"));
    WORKS(cuLaunchKernel(exact, 1, 1, 1, 8, 4, 1, 0, nullptr, nullptr, nullptr));
    FAILS(cuLaunchKernel(exact, 1, 1, 1, 4, 8, 1, 0, nullptr, nullptr, nullptr), INVALID_VALUE);
}

static __global__ void sum_shared(int *out, int count)
{
    extern __shared__ int numbers[];
    __shared__ int total;
    int rank = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
    if (rank == 0)
        total = 0;
    for (int i = rank; i < count; i += threads)
        numbers[i] = i % 7;
    __syncthreads();
    for (int i = rank; i < count; i += threads)
        atomicAdd(&total, numbers[count - 1 - i]);
    __syncthreads();
    *out = total;
}

static void shared_memory_and_shapes(CUdeviceptr cell)
{
    CUfunction sum = function_of(sum_shared);
    int count = 21000, value, blocks, threads, multiprocessors;
    void *list[] = {&cell, &count};
    auto launch = [&](int x, int y) {
        return cuLaunchKernel(sum, 1, 1, 1, x, y, 1, count * sizeof(int), nullptr, list, nullptr);
    };
    FAILS(launch(32, 1), INVALID_VALUE);
    CK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sum, 32, count * sizeof(int)));
    EQ(blocks, 0);
    FAILS(cuFuncSetAttribute(sum, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20),
          INVALID_VALUE);
    FAILS(cuFuncSetAttribute(sum, CU_FUNC_ATTRIBUTE_NUM_REGS, 8), INVALID_VALUE);
    CK(cuFuncSetAttribute(sum, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 90000));
    CK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, sum));
    EQ(value, 90000);
    for (int shape = 1; shape <= 11; shape++) { // more than get code of their own
        CK(cuMemsetD32(cell, 0, 1));
        CK(launch(7 * shape, 1 + shape % 3));
        EQ(read_cell(cell), 63000);
    }

    CK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    CK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, sum, nullptr, 0, 0));
    REQUIRE(threads == 1024 && blocks == 2 * multiprocessors);
    CK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, sum, nullptr, 0, 100));
    EQ(threads, 64);
    CK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sum, 130, 0));
    EQ(blocks, 12);
}

// No block gets past the middle until all have arrived.
static __global__ void meet_all(unsigned *count)
{
    if (threadIdx.x == 0) {
        atomicAdd(count, 1);
        for (int i = 0; i < SPIN_LIMIT && *(volatile unsigned *)count < gridDim.x; i++)
            continue;
        EXPECT(*(volatile unsigned *)count, gridDim.x);
    }
    __syncthreads();
}

static void cooperation()
{
    CUfunction meet = function_of(meet_all);
    int blocks, multiprocessors;
    CK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    CK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet, 64, 0));
    CUdeviceptr counts[3] = {new_cell(), new_cell(), new_cell()};
    for (CUdeviceptr &count :
         counts) { // each fills the device, and they do not wait for one another
        void *list[] = {&count};
        auto launch = [&](int grid) {
            return cuLaunchCooperativeKernel(meet, grid, 1, 1, 64, 1, 1, 0, new_stream(), list);
        };
        FAILS(launch(blocks * multiprocessors + 1), COOPERATIVE_LAUNCH_TOO_LARGE);
        CK(launch(blocks * multiprocessors));
    }
    device_checks();
}

static void libraries(CUdeviceptr cell)
{
    CUlibrary library;
    CUkernel kernel;
    CUmodule module;
    CUdeviceptr numbers;
    unsigned count;
    int value;
    CK(cuLibraryLoadData(&library, program.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    CK(cuLibraryGetKernelCount(&count, library));
    EQ(count, 2);
    FAILS(cuLibraryGetKernel(&kernel, library, "numbers"), NOT_FOUND);
    CK(cuLibraryGetKernel(&kernel, library, "store"));
    CK(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel, 0));
    EQ(value, 256);
    CK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, kernel, 0));
    CK(cuLibraryGetGlobal(&numbers, nullptr, library, "numbers"));
    CK(cuMemsetD32(numbers + 4, 1000, 1));
    value = 1;
    void *list[] = {&cell, &value, &value};
    CK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 60000, nullptr, list, nullptr));
    EQ(read_cell(cell), 1002);
    CK(cuLibraryGetModule(&module, library));
    FAILS(cuModuleUnload(module), NOT_PERMITTED);
    CK(cuLibraryUnload(library));
}

static void linking(CUdeviceptr cell)
{
    std::string caller = header + R"(
.global .u32 own = 3;
.extern .func (.param .u32 r) give();
.visible .entry add(.param .u64 out) {
    .reg .u64 a; .reg .u32 x, y; .param .u32 got;
    call (got), give, (); ld.param.u32 x, [got]; ld.global.u32 y, [own]; add.u32 x, x, y;
    ld.param.u64 a, [out]; st.u32 [a], x;
})",
                callee = header + R"(
.global .u32 own = 40;
.visible .func (.param .u32 r) give() { .reg .u32 x; ld.global.u32 x, [own]; st.param.u32 [r], x; }
)";
    CUlinkState link;
    CUmodule module;
    CUfunction add;
    void *image, *list[] = {&cell};
    size_t size;
    CK(cuLinkCreate(0, nullptr, nullptr, &link));
    for (std::string *unit : {&caller, &callee})
        CK(cuLinkAddData(link, CU_JIT_INPUT_PTX, unit->data(), unit->size() + 1, "unit", 0, nullptr,
                         nullptr));
    CK(cuLinkComplete(link, &image, &size));
    CK(cuModuleLoadData(&module, image));
    CK(cuLinkDestroy(link));
    CK(cuModuleGetFunction(&add, module, "add"));
    CK(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, list, nullptr));
    EQ(read_cell(cell), 43);
}

int main()
{
    start();
    CUdeviceptr cell = new_cell();
    CUmodule module;
    CK(cuModuleLoadData(&module, program.c_str()));
    refused_modules();
    arguments(module, cell);
    shared_memory_and_shapes(cell);
    cooperation();
    libraries(cell);
    linking(cell);
    return done();
}
