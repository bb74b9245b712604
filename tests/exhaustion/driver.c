// Sweeps the driver API. The scenarios here are those of contexts, code, launches and streams.
#include "driver.h"

#include "harness/heap.h"
#include "kernels.h"

#include "base/file.h"
#include "cpu/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORD_COUNT = 16 };

Bench bench_open(void)
{
    Bench bench = {0};
    CALL(cuInit(0));
    CALL(cuCtxCreate(&bench.context, NULL, 0, 0));
    CALL(cuModuleLoadData(&bench.module, KERNELS));
    CALL(cuStreamCreate(&bench.stream, 0));
    CALL(cuMemAllocHost((void **)&bench.word, WORD_COUNT * sizeof *bench.word));
    memset(bench.word, 0, WORD_COUNT * sizeof *bench.word);
    return bench;
}

static void check_adding(Bench bench)
{
    *bench.word = 0;
    CALL(launch(bench, "add", 3, bench.stream, 5));
    CALL(cuStreamSynchronize(bench.stream));
    CHECK(*bench.word == 15);
    *bench.word = 0;
}

Bench bench_open_warm(void)
{
    Bench bench = bench_open();
    check_adding(bench);
    shortage_begin();
    return bench;
}

static bool is_undeleted(const void *object)
{
    return ((const Object *)object)->type;
}

// The driver lists all its objects, so one that it has lost is no lost block.
static bool is_all_back(CUcontext fresh, size_t default_pools)
{
    enum { FRESH_OBJECTS = 2 }; // the context and its default stream
    size_t available, total;
    CALL(cuMemGetInfo(&available, &total));
    return available == total &&
           heap_count_alike(fresh, is_undeleted) <= FRESH_OBJECTS + default_pools;
}

void bench_close(Bench bench)
{
    CHECK(cuCtxDestroy(bench.context) == CUDA_SUCCESS);
    shortage_end();
    CALL(cuCtxCreate(&bench.context, NULL, 0, 0));
    // A graph that was destroyed while it ran is deleted on another thread.
    for (useconds_t pause = 1000; !is_all_back(bench.context, bench.default_pools); pause *= 2)
        CHECK(pause < 4 * 1000 * 1000 && usleep(pause) == 0);
    CALL(cuCtxDestroy(bench.context));
}

CUresult launch(Bench bench, const char *kernel, unsigned blocks, CUstream stream, uint32_t number)
{
    CUfunction function;
    CUresult status = cuModuleGetFunction(&function, bench.module, kernel);
    void *arguments[] = {&bench.word, &number};
    return status ? status
                  : cuLaunchKernel(function, blocks, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

void warm_up(Bench bench, const char *kernel)
{
    CALL(launch(bench, kernel, 1, NULL, 0));
    CALL(cuCtxSynchronize());
    *bench.word = 0;
}

static void pause_briefly(void *unused)
{
    (void)unused;
    usleep(2000);
}

CUresult delay(CUstream stream)
{
    return cuLaunchHostFunc(stream, pause_briefly, NULL);
}

bool replace_failed_context(void)
{
    unsigned flags;
    CUcontext failed;
    if (cuCtxGetFlags(&flags) != CUDA_ERROR_OUT_OF_MEMORY)
        return false;
    shortage_end();
    recover_if_stuck = NULL;
    CALL(cuCtxGetCurrent(&failed));
    CALL(cuCtxDestroy(failed));
    Bench bench = bench_open();
    check_adding(bench);
    CALL(cuCtxDestroy(bench.context));
    return true;
}

// As with NVIDIA's driver, a failure of cuInit is final.
static void initialization(void)
{
    shortage_begin();
    CUresult status = cuInit(0);
    shortage_end();
    CHECK(cuInit(0) == status);
    if (status == CUDA_ERROR_OUT_OF_MEMORY)
        return;
    Bench bench = bench_open();
    check_adding(bench);
    bench_close(bench);
}

static void contexts(void)
{
    CUcontext primary;
    CUstream stream;
    CALL(cuInit(0));
    shortage_begin();
    CALL(cuDevicePrimaryCtxRetain(&primary, 0));
    CALL(cuCtxSetCurrent(primary));
    CALL(cuDevicePrimaryCtxReset(0));
    CALL(cuStreamCreate(&stream, 0));
    CALL(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    CALL(cuDevicePrimaryCtxRelease(0));
    bench_close(bench_open());
}

static void check_variable(CUmodule module, const char *name, uint32_t expected)
{
    CUdeviceptr address;
    uint32_t value;
    CALL(cuModuleGetGlobal(&address, NULL, module, name));
    CALL(cuMemcpyDtoH(&value, address, sizeof value));
    CHECK(value == expected);
}

static const char *write_kernels(void)
{
    static Arena arena;
    const char *path = arena_printf(&arena, "%s/kernels.ptx", scratch);
    file_write_text(&arena, path, KERNELS);
    return path;
}

static void modules(void)
{
    const char *path = write_kernels();
    Bench bench = bench_open_warm();
    CUmodule module;
    CUfunction function;
    CUlibrary library;
    CUkernel kernel;
    CALL(cuModuleLoad(&module, path));
    CALL(cuModuleGetFunction(&function, module, "meet"));
    check_variable(module, "seven", 7);
    CALL(cuModuleUnload(module));
    CALL(cuLibraryLoadData(&library, KERNELS, NULL, NULL, 0, NULL, NULL, 0));
    CALL(cuLibraryGetKernel(&kernel, library, "add"));
    CALL(cuKernelGetFunction(&function, kernel));
    CALL(cuLibraryGetModule(&module, library));
    check_variable(module, "eight", 8);
    CALL(cuLibraryUnload(library));
    bench_close(bench);
}

static void linking(void)
{
    static char user[] = PTX_HEADER ".extern .global .u32 seven; .visible .global .u64 at = seven;";
    const char *path = write_kernels();
    Bench bench = bench_open_warm();
    CUlinkState link;
    CUmodule module;
    void *image;
    CALL(cuLinkCreate(0, NULL, NULL, &link));
    CALL(cuLinkAddData(link, CU_JIT_INPUT_PTX, user, sizeof user, "user", 0, NULL, NULL));
    CALL(cuLinkAddFile(link, CU_JIT_INPUT_PTX, path, 0, NULL, NULL));
    CALL(cuLinkComplete(link, &image, NULL));
    CALL(cuModuleLoadData(&module, image));
    CALL(cuLinkDestroy(link));
    check_variable(module, "seven", 7);
    bench_close(bench);
}

// A worker finds memory for a kernel's threads after the launch has returned.
static void first_launch(void)
{
    Bench bench = bench_open();
    recover_if_stuck = replace_failed_context;
    shortage_begin();
    check_adding(bench);
    bench_close(bench);
}

static void first_compilation(void)
{
    setenv("HEDDLE_CACHE_DIR", scratch, true);
    first_launch();
}

static void launches(void)
{
    Bench bench = bench_open_warm();
    CUfunction add;
    CALL(launch(bench, "add", 1, NULL, 1));
    CALL(launch(bench, "add", 1, CU_STREAM_PER_THREAD, 2));
    CALL(cuModuleGetFunction(&add, bench.module, "add"));
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    CALL(cuFuncSetBlockShape(add, 1, 1, 1));
    CALL(cuParamSetv(add, 0, (void *)&bench.word, sizeof bench.word));
    CALL(cuParamSeti(add, sizeof bench.word, 4));
    CALL(cuParamSetSize(add, sizeof bench.word + sizeof(uint32_t)));
    CALL(cuLaunch(add));
#pragma GCC diagnostic pop
    CALL(cuCtxSynchronize());
    CHECK(*bench.word == 7);
    bench_close(bench);
}

static void cooperative_launch(void)
{
    Bench bench = bench_open();
    CUfunction meet;
    uint32_t blocks = 4;
    warm_up(bench, "meet");
    CALL(cuModuleGetFunction(&meet, bench.module, "meet"));
    recover_if_stuck = replace_failed_context;
    shortage_begin();
    CALL(cuLaunchCooperativeKernel(meet, blocks, 1, 1, 1, 1, 1, 0, NULL,
                                   (void *[]){&bench.word, &blocks}));
    CALL(cuCtxSynchronize());
    CHECK(*bench.word == blocks);
    bench_close(bench);
}

// The first holds the only worker until the second has run, which takes an extra thread. CUDA does
// not promise that they run together, and here they do not while no thread can be started.
static void kernels_that_meet(void)
{
    Bench bench = bench_open();
    CUstream other;
    warm_up(bench, "meet");
    CALL(cuStreamCreate(&other, 0));
    recover_if_stuck = replace_failed_context;
    shortage_begin();
    CALL(launch(bench, "meet", 1, bench.stream, 2));
    CALL(launch(bench, "meet", 1, other, 2));
    usleep(40 * 1000);
    shortage_end();
    CALL(cuCtxSynchronize());
    CHECK(*bench.word == 2);
    bench_close(bench);
}

static void printing(void)
{
    enum { BLOCKS = 40 };
    Bench bench = bench_open();
    int output = memfd_create("output", 0);
    CHECK(dup2(output, STDOUT_FILENO) == STDOUT_FILENO && close(output) == 0);
    warm_up(bench, "say");
    shortage_begin();
    CALL(launch(bench, "say", BLOCKS, NULL, 7));
    CALL(cuCtxSynchronize());
    CHECK(lseek(STDOUT_FILENO, 0, SEEK_END) == (BLOCKS + 1) * SAID_BYTES);
    for (off_t line = 1; line <= BLOCKS; line++) {
        char end[3];
        CHECK(pread(STDOUT_FILENO, end, 3, (line + 1) * SAID_BYTES - 3) == 3);
        CHECK(memcmp(end, " 7\n", 3) == 0);
    }
    bench_close(bench);
}

static CUresult borrow(Bench bench)
{
    CALL(launch(bench, "borrow", 1, NULL, 9));
    CALL(cuCtxSynchronize());
    CHECK(*bench.word == 1 || *bench.word == 9);
    return *bench.word == 1 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

static void device_heap(void)
{
    Bench bench = bench_open();
    CALL(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, (size_t)1 << 60));
    warm_up(bench, "borrow"); // which finds no room for such a heap
    CALL(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 8 << 20));
    shortage_begin();
    CALL(borrow(bench));
    bench_close(bench);
}

static void double_word(void *word)
{
    *(uint32_t *)word *= 2;
}

static void call_back(CUstream stream, CUresult status, void *word)
{
    (void)stream;
    *(uint32_t *)word += status == CUDA_SUCCESS;
}

// Each step needs the one before, so the answer shows whether the order held.
static void streams(void)
{
    Bench bench = bench_open_warm();
    CUstream sides[3];
    CUevent event;
    CALL(cuEventCreate(&event, 0));
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        CALL(cuStreamCreate(&sides[i], 0));
        CALL(delay(sides[i]));
        CALL(launch(bench, "add", 1, sides[i], 1));
    }
    CALL(cuLaunchHostFunc(NULL, double_word, bench.word));
    CALL(cuStreamAddCallback(sides[0], call_back, bench.word, 0));
    CALL(cuEventRecord(event, sides[0]));
    CALL(cuStreamWaitEvent(sides[1], event, 0));
    CALL(cuLaunchHostFunc(sides[1], double_word, bench.word));
    CALL(cuCtxRecordEvent(bench.context, event));
    CALL(cuCtxWaitEvent(bench.context, event));
    CALL(launch(bench, "add", 1, sides[2], 100));
    CALL(cuStreamSynchronize(NULL));
    CHECK(*bench.word == 114);
    CALL(delay(sides[0]));
    CALL(delay(sides[1]));
    CALL(cuStreamDestroy(sides[0]));
    CALL(cuEventDestroy(event));
    bench_close(bench);
}

// The wait needs a thread of its own, which is looked for when the stream gets there.
static void waiting_for_a_value(void)
{
    Bench bench = bench_open_warm();
    CUstream other;
    CUdeviceptr flag = (CUdeviceptr)(bench.word + 1);
    recover_if_stuck = replace_failed_context;
    CALL(cuStreamCreate(&other, 0));
    CALL(cuStreamWaitValue32(bench.stream, flag, 1, CU_STREAM_WAIT_VALUE_EQ));
    CALL(cuLaunchHostFunc(bench.stream, double_word, bench.word));
    CALL(launch(bench, "add", 1, other, 3));
    CALL(cuStreamWriteValue32(other, flag, 1, 0));
    CALL(cuCtxSynchronize());
    CHECK(*bench.word == 6);
    bench_close(bench);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        SCENARIO(initialization),
        SCENARIO(contexts),
        SCENARIO(modules),
        SCENARIO(linking),
        SCENARIO(first_launch),
        SCENARIO(first_compilation, .is_slow = true),
        SCENARIO(launches),
        SCENARIO(cooperative_launch, .setting = "HEDDLE_THREADS=3"),
        SCENARIO(kernels_that_meet),
        SCENARIO(printing),
        SCENARIO(device_heap),
        SCENARIO(streams),
        SCENARIO(waiting_for_a_value),
        SCENARIO(memory_kinds),
        SCENARIO(copies, .setting = "HEDDLE_THREADS=3"),
        SCENARIO(pools),
        SCENARIO(virtual_memory),
        SCENARIO(exporting),
        SCENARIO(importing),
        SCENARIO(textures),
        SCENARIO(built_graph),
        SCENARIO(captured_graph),
        SCENARIO(graph_memory),
        SCENARIO(conditional_graph),
    };
    return sweep_main(argc, argv, scenarios, COUNT_OF(scenarios));
}
