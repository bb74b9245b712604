// What only the CPU device has to get right: faults, progress with few cores, and the state that it
// shares with the host's process.
#include "scenario.h"

#include "client/table.h"

#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

// Defines a test that runs its body in a new process, with one worker and then with several.
#define SCENARIO(name, expected_in_log)                                                          \
    static void name##_body(void);                                                               \
    static void name(void **state)                                                               \
    {                                                                                            \
        (void)state;                                                                             \
        assert_non_null(strstr(scenario_run(name##_body, "HEDDLE_THREADS=1"), expected_in_log)); \
        assert_non_null(strstr(scenario_run(name##_body, "HEDDLE_THREADS=3"), expected_in_log)); \
    }                                                                                            \
    static void name##_body(void)

static CUstream new_stream(void)
{
    CUstream stream;
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

// Faults

SCENARIO(fault_is_sticky_and_stops_spinning_kernels,
         "kernel await_but_last_strays used an illegal address, 0x8")
{
    CUcontext context;
    CUdeviceptr address;
    open_device();
    uint32_t *words = new_words(2);
    CUstream stream = new_stream();
    OK(launch("add", 1, stream, words, 0));
    OK(launch("await", 1, new_stream(), words, 1));
    OK(launch("await_but_last_strays", 8, stream, words, 7));
    launch("add", 1, stream, words + 1, 1);
    CHECK(cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS);
    CHECK(cuMemAlloc(&address, 4) == CUDA_ERROR_ILLEGAL_ADDRESS && words[1] == 0);

    OK(cuCtxGetCurrent(&context));
    OK(cuCtxDestroy(context));
    CHECK(cuStreamQuery(stream) == CUDA_ERROR_INVALID_HANDLE);
    open_device();
    OK(launch("add", 5, NULL, words = new_words(1), 2));
    CHECK(cuCtxSynchronize() == CUDA_SUCCESS && *words == 10);
}

SCENARIO(memory_is_guarded, "kernel add used an illegal address")
{
    const struct {
        int64_t offset;
        bool is_freed, faults;
    } cases[] = {{-4096, false, false},           {(8 << 20) + 4096, false, false},
                 {9 << 20, false, true},          {-(1 << 20), false, true},
                 {INT64_C(4) << 30, false, true}, {0, true, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CUdeviceptr address;
        open_device();
        OK(cuMemAlloc(&address, 8 << 20));
        if (cases[i].is_freed)
            OK(cuMemFree(address));
        OK(launch("add", 1, NULL, (void *)(address + cases[i].offset), 1));
        CHECK(cuCtxSynchronize() == (cases[i].faults ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS));
    }
}

static void read_nowhere(const void *arguments, uint64_t part)
{
    (void)*(const volatile char *)(*(const uintptr_t *)arguments + part);
}

static void fault_in_native_task(const char *name)
{
    const uintptr_t nowhere = 16;
    NativeTask task = {name, read_nowhere, 1, NULL, &nowhere, sizeof nowhere};
    open_device();
    OK(__heddle_launch_native(&task, NULL));
    CHECK(cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void fault_at_exit(void)
{
    fault_in_native_task("late");
}

static void fault_now_and_at_exit(void)
{
    atexit(fault_at_exit);
    fault_in_native_task("early");
}

static void native_faults_are_reported_until_exit(void **state)
{
    (void)state;
    const char *log = scenario_run(fault_now_and_at_exit, NULL);
    assert_non_null(strstr(log, "kernel early used an illegal address"));
    assert_null(strstr(log, "late"));
}

static void leave_with_42(int number)
{
    (void)number;
    _Exit(42);
}

static void crash_the_host(void)
{
    open_device();
    OK(launch("add", 1, NULL, NULL, 1));
    CHECK(cuCtxSynchronize() == CUDA_ERROR_ILLEGAL_ADDRESS);
    int *volatile nowhere = (int *)16;
    *nowhere = 0;
}

static void crash_the_host_with_a_handler(void)
{
    signal(SIGSEGV, leave_with_42);
    crash_the_host();
}

static void faults_of_the_host_are_the_hosts(void **state)
{
    (void)state;
    scenario_finish(scenario_start(crash_the_host, NULL), 128 + SIGSEGV);
    scenario_finish(scenario_start(crash_the_host_with_a_handler, NULL), 42);
}

// Progress

SCENARIO(kernels_may_wait_for_other_streams, "")
{
    open_device();
    uint32_t *word = new_words(1);
    for (int i = 0; i < 4; i++)
        OK(launch("await", 2, new_stream(), word, 6));
    OK(launch("add", 3, new_stream(), word, 2));
    OK(cuCtxSynchronize());
}

SCENARIO(work_runs_while_the_host_does_not_wait, "")
{
    open_device();
    volatile uint32_t *word = new_words(1);
    for (uint32_t round = 1; round <= 50; round++) {
        OK(launch("add", 100, NULL, (void *)word, 1));
        while (*word != 100 * round)
            sched_yield();
    }
}

static CUcontext shared_context;

static void *use_streams(void *word)
{
    CUevent event;
    OK(cuCtxSetCurrent(shared_context));
    OK(cuEventCreate(&event, 0));
    for (uint32_t round = 1; round <= 40; round++) {
        CUstream stream = new_stream();
        OK(launch("add", 7, stream, word, 1));
        OK(cuEventRecord(event, stream));
        OK(cuStreamDestroy(stream));
        OK(cuStreamWaitEvent(CU_STREAM_PER_THREAD, event, 0));
        OK(launch("add", 3, CU_STREAM_PER_THREAD, word, 1));
        OK(round % 8 ? cuStreamSynchronize(CU_STREAM_PER_THREAD) : cuCtxSynchronize());
        CHECK(*(uint32_t *)word == 10 * round);
    }
    return NULL;
}

SCENARIO(many_host_threads_share_the_device, "")
{
    pthread_t threads[64];
    open_device();
    OK(cuCtxGetCurrent(&shared_context));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, use_streams, new_words(1)) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

// The host's process

SCENARIO(kernels_have_their_own_rounding, "")
{
    open_device();
    float *value = (float *)new_words(1);
    CHECK(fesetround(FE_DOWNWARD) == 0);
    for (int i = 0; i < 100; i++) { // some run on a worker, and some on this thread
        *value = 1;
        OK(launch("third", 1, NULL, value, 0));
        OK(cuCtxSynchronize());
        CHECK(*value == 0x1.555556p-2f && fegetround() == FE_DOWNWARD);
    }
}

static void churn(uint32_t *word, int rounds)
{
    for (int i = 0; i < 200 * rounds; i++)
        OK(launch("add", 1, NULL, word, 1));
    for (int i = 0; i < rounds; i++) {
        CUmodule module;
        CUdeviceptr address;
        OK(load_kernels(&module));
        OK(cuModuleUnload(module));
        OK(cuStreamDestroy(new_stream()));
        OK(cuMemAlloc(&address, 1 + i * 4099));
        OK(cuMemFree(address));
    }
}

SCENARIO(memory_stays_flat, "")
{
    size_t free_before, free_after;
    open_device();
    uint32_t *word = new_words(1);
    churn(word, 100);
    size_t before = mallinfo2().uordblks;
    OK(cuMemGetInfo(&free_before, NULL));
    churn(word, 1000);
    OK(cuMemGetInfo(&free_after, NULL));
    CHECK(mallinfo2().uordblks < before + 50000 && free_after == free_before);
    CHECK(*word == 220000);
}

// Several devices

static void use_two_devices(void)
{
    int count, value;
    CUcontext first, second;
    CUdeviceptr here, there, managed;
    open_device();
    OK(cuDeviceGetCount(&count));
    CHECK(count == 2);
    OK(cuCtxGetCurrent(&first));
    OK(cuMemAlloc(&here, 4));
    OK(cuMemsetD32(here, 5, 1));
    OK(launch("add", 1000, NULL, (void *)here, 1));

    OK(cuCtxCreate(&second, NULL, 0, 1));
    OK(cuMemAlloc(&there, 4));
    OK(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, there));
    CHECK(value == 1);
    CHECK(launch("add", 1, NULL, (void *)there, 1) == CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxEnablePeerAccess(first, 0));
    CHECK(cuCtxEnablePeerAccess(first, 0) == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    OK(cuMemcpyPeer(there, second, here, first, 4));
    OK(cuMemcpyDtoH(&value, there, 4));
    CHECK(value == 1005);

    int users[3];
    CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
    OK(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    CHECK(cuMemAdvise(there, 4, CU_MEM_ADVISE_SET_ACCESSED_BY, location) ==
          CUDA_ERROR_INVALID_VALUE);
    OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_ACCESSED_BY, location));
    OK(cuMemRangeGetAttribute(users, sizeof users, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed,
                              64));
    CHECK(users[0] == 1 && users[1] == CU_DEVICE_INVALID);
}

static void share_managed_variables(void)
{
    CUlibrary library;
    CUcontext context;
    CUdeviceptr managed[2], plain[2];
    OK(cuInit(0));
    OK(cuLibraryLoadData(
        &library,
        ".version 7.0\n.target sm_70\n.address_size 64\n"
        ".visible .global .attribute(.managed) .u32 managed = 5; .visible .global .u32 plain;",
        NULL, NULL, 0, NULL, NULL, 0));
    for (int device = 0; device < 2; device++) {
        OK(cuCtxCreate(&context, NULL, 0, device));
        OK(cuLibraryGetManaged(&managed[device], NULL, library, "managed"));
        OK(cuLibraryGetGlobal(&plain[device], NULL, library, "plain"));
        ++*(int *)managed[device];
    }
    OK(cuCtxDestroy(context));
    CHECK(managed[0] == managed[1] && plain[0] != plain[1] && *(int *)managed[0] == 7);
    OK(cuLibraryUnload(library));
}

static void fail_to_start(void)
{
    CHECK(cuInit(0) == CUDA_ERROR_INVALID_VALUE);
}

static void settings_are_obeyed_or_refused(void **state)
{
    (void)state;
    scenario_run(use_two_devices, "HEDDLE_CPU_DEVICES=2");
    scenario_run(share_managed_variables, "HEDDLE_CPU_DEVICES=2");
    assert_non_null(strstr(scenario_run(fail_to_start, "HEDDLE_CPU_DEVICES=17"), "from 1 to 16"));
    assert_non_null(
        strstr(scenario_run(fail_to_start, "HEDDLE_THREADS=4x"), "HEDDLE_THREADS is '4x'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fault_is_sticky_and_stops_spinning_kernels),
        cmocka_unit_test(memory_is_guarded),
        cmocka_unit_test(native_faults_are_reported_until_exit),
        cmocka_unit_test(faults_of_the_host_are_the_hosts),
        cmocka_unit_test(kernels_may_wait_for_other_streams),
        cmocka_unit_test(work_runs_while_the_host_does_not_wait),
        cmocka_unit_test(many_host_threads_share_the_device),
        cmocka_unit_test(kernels_have_their_own_rounding),
        cmocka_unit_test(memory_stays_flat),
        cmocka_unit_test(settings_are_obeyed_or_refused),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
