// The kernel's own limits on a process. They also reach what the sweep cannot refuse: the loader's
// mappings and descriptors, threads' stacks, and the process that generates code.
#include "../cpu/scenario.h"
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEBIBYTES(count) ((rlim_t)(count) << 20)

static int resource;
static rlim_t limit;

static void set_limit(rlim_t value)
{
    struct rlimit both;
    CHECK(getrlimit(resource, &both) == 0);
    both.rlim_cur = min_u64(value, both.rlim_max);
    CHECK(setrlimit(resource, &both) == 0);
}

#define TRY(call)                 \
    do {                          \
        CUresult status = (call); \
        if (status)               \
            return status;        \
    } while (0)

static CUresult start(const char *kernel, CUfunction *function, uint32_t **word)
{
    CUcontext context;
    CUmodule module;
    TRY(cuInit(0));
    TRY(cuCtxCreate(&context, NULL, 0, 0));
    TRY(cuModuleLoadData(&module, KERNELS));
    TRY(cuMemAllocHost((void **)word, 2 * sizeof **word));
    (*word)[0] = (*word)[1] = 0;
    return cuModuleGetFunction(function, module, kernel);
}

static CUresult add(void)
{
    CUfunction function;
    uint32_t *word, number = 5;
    TRY(start("add", &function, &word));
    TRY(cuLaunchKernel(function, 3, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&word, &number}, NULL));
    TRY(cuCtxSynchronize());
    CHECK(*word == 15);
    return CUDA_SUCCESS;
}

// Its last words tell the test how it went.
static void add_under_limit(void)
{
    set_limit(limit);
    CUresult status = add();
    set_limit(RLIM_INFINITY);
    fprintf(stderr, "status %d.", status);
    CHECK(status == CUDA_SUCCESS || status == CUDA_ERROR_OUT_OF_MEMORY);
    if (status && cuInit(0) == CUDA_SUCCESS)
        OK(add());
}

static bool is_enough(int which, rlim_t value, const char *setting)
{
    resource = which;
    limit = value;
    return strstr(scenario_run(add_under_limit, setting), "status 0.");
}

// Raises a limit from too little until it is enough.
static void raise_limit(int which, rlim_t first, rlim_t step, const char *setting)
{
    assert_false(is_enough(which, first, setting));
    for (rlim_t value = first + step; !is_enough(which, value, setting); value += step)
        assert_true(value < first + 100 * step);
}

#define NO_CACHE "HEDDLE_CACHE_DIR=/dev/null"

static void few_addresses(void **state)
{
    (void)state;
    assert_true(is_enough(RLIMIT_AS, RLIM_INFINITY, NULL));
    raise_limit(RLIMIT_AS, MEBIBYTES(8), MEBIBYTES(24), NULL);
    raise_limit(RLIMIT_AS, MEBIBYTES(128), MEBIBYTES(64), NO_CACHE);
}

static void little_data(void **state)
{
    (void)state;
    raise_limit(RLIMIT_DATA, MEBIBYTES(4), MEBIBYTES(4), NULL);
}

static void few_descriptors(void **state)
{
    (void)state;
    raise_limit(RLIMIT_NOFILE, 3, 1, NULL);
    raise_limit(RLIMIT_NOFILE, 3, 1, NO_CACHE);
}

static void allocate_what_is_offered(void)
{
    CUfunction function;
    uint32_t *word;
    size_t available, total;
    CUdeviceptr all;
    set_limit(limit);
    OK(start("add", &function, &word));
    OK(cuMemGetInfo(&available, &total));
    CHECK(total > limit / 4 && total < limit);
    OK(cuMemAlloc(&all, available));
    CHECK(cuMemAlloc(&all, MEBIBYTES(2)) == CUDA_ERROR_OUT_OF_MEMORY);
}

static void device_offers_no_more_than_the_limit(void **state)
{
    (void)state;
    limit = MEBIBYTES(1024);
    resource = RLIMIT_AS;
    scenario_run(allocate_what_is_offered, NULL);
    resource = RLIMIT_DATA;
    scenario_run(allocate_what_is_offered, NULL);
}

// The limit does not bind root.
static void forbid_threads(void)
{
    enum { NOBODY = 65534 };
    CHECK(geteuid() != 0 || setuid(NOBODY) == 0);
    resource = RLIMIT_NPROC;
    set_limit(1);
}

static void start_without_threads(void)
{
    forbid_threads();
    CHECK(cuInit(0) == CUDA_ERROR_OUT_OF_MEMORY);
}

static void increment(void *word)
{
    ++*(uint32_t *)word;
}

// Only the worker that cuInit starts exists.
static void work_without_more_threads(void)
{
    CUfunction meet;
    uint32_t *word, blocks = 1;
    void *arguments[] = {&word, &blocks};
    int resident;
    OK(start("meet", &meet, &word));
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, meet, 1, 0));
    OK(cuLaunchKernel(meet, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    OK(cuCtxSynchronize());
    forbid_threads();
    OK(cuLaunchKernel(meet, 100, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    OK(cuLaunchHostFunc(NULL, increment, word));
    OK(cuCtxSynchronize());
    CHECK(*word == 102);

    // A new shape needs a process, and the largest cooperative grid needs every worker.
    blocks = 4 * resident;
    *word = 0;
    CHECK(cuLaunchKernel(meet, 1, 1, 1, 2, 1, 1, 0, NULL, arguments, NULL) ==
          CUDA_ERROR_OUT_OF_MEMORY);
    CHECK(cuLaunchCooperativeKernel(meet, blocks, 1, 1, 1, 1, 1, 0, NULL, arguments) ==
          CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuStreamWaitValue32(NULL, (CUdeviceptr)word, 1, CU_STREAM_WAIT_VALUE_EQ));
    CHECK(cuCtxSynchronize() == CUDA_ERROR_OUT_OF_MEMORY);
}

static void no_threads(void **state)
{
    (void)state;
    scenario_run(start_without_threads, NULL);
    assert_non_null(strstr(scenario_run(work_without_more_threads, "HEDDLE_THREADS=4"),
                           "cannot start a thread"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_addresses),   cmocka_unit_test(little_data),
        cmocka_unit_test(few_descriptors), cmocka_unit_test(device_offers_no_more_than_the_limit),
        cmocka_unit_test(no_threads),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
