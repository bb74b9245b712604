// What the libraries share, on whichever device answers.
#include "library/library.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, CUDA_SUCCESS)

extern const KernelFile probe_kernels;

// Through scratch memory, and more shared memory than a kernel has unasked.
static CUresult queue_probe(Queue queue, int *target)
{
    SCRATCH(scratch);
    int last = 15000;
    Launch launch = {.grid = {1}, .block = {1}, .shared_bytes = (last + 1) * sizeof(int)};
    TRY(scratch_take(queue, NULL, sizeof *target, &scratch));
    TRY(kernel_launch(queue, &probe_kernels, "report_target", launch,
                      ARGUMENTS(&scratch.data, &last)));
    return driver.cuMemcpyDtoHAsync(target, (CUdeviceptr)scratch.data, sizeof *target,
                                    queue.stream);
}

static int best_target(const Device *device)
{
    return device->capability == 90 ? 900 : device->capability >= 80 ? 800 : 700;
}

static bool probe_works(Queue *queue)
{
    int target = 0;
    return !queue_enter(queue) && !queue_probe(*queue, &target) && !driver.cuCtxSynchronize() &&
           target == best_target(queue->device);
}

static Queue begin_capture(void)
{
    Queue queue = {0};
    OK(queue_enter(&queue));
    OK(driver.cuStreamCreate(&queue.stream, CU_STREAM_NON_BLOCKING));
    OK(driver.cuStreamBeginCapture(queue.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    return queue;
}

static void end_capture_and_launch_twice(Queue queue)
{
    CUgraph graph;
    CUgraphExec exec;
    OK(driver.cuStreamEndCapture(queue.stream, &graph));
    OK(driver.cuGraphInstantiateWithFlags(&exec, graph, 0));
    OK(driver.cuGraphDestroy(graph));
    OK(driver.cuGraphLaunch(exec, queue.stream));
    OK(driver.cuGraphLaunch(exec, queue.stream));
    OK(driver.cuStreamSynchronize(queue.stream));
    OK(driver.cuGraphExecDestroy(exec));
}

static void first_use_may_be_captured(void **unused)
{
    (void)unused;
    int *target;
    OK(queue_enter(&(Queue){0}));
    OK(driver.cuMemAllocHost((void **)&target, sizeof *target));
    Queue queue = begin_capture();
    OK(queue_probe(queue, target));
    *target = 0;
    end_capture_and_launch_twice(queue);
    assert_int_equal(*target, best_target(queue.device));
}

// In the global mode, a capture forbids some calls to every thread.
static void other_streams_work_during_a_capture(void **unused)
{
    (void)unused;
    int *target;
    Queue capturing = begin_capture(), other = capturing;
    {
        BESIDE_CAPTURE;
        OK(driver.cuMemAllocHost((void **)&target, sizeof *target));
    }
    OK(driver.cuStreamCreate(&other.stream, CU_STREAM_NON_BLOCKING));
    OK(queue_probe(other, target));
    end_capture_and_launch_twice(capturing);
    OK(driver.cuStreamSynchronize(other.stream));
    assert_int_equal(*target, best_target(other.device));
}

static void a_workspace_is_used_while_it_lasts(void **unused)
{
    (void)unused;
    Queue queue = {0};
    OK(queue_enter(&queue));
    SCRATCH(lent);
    OK(scratch_take(queue, NULL, 1024, &lent));
    char *start = lent.data;
    Workspace workspace = workspace_at(start + 4, 900);
    SCRATCH(first);
    SCRATCH(large);
    SCRATCH(rest);
    OK(scratch_take(queue, &workspace, 1, &first));
    OK(scratch_take(queue, &workspace, 393, &large));
    OK(scratch_take(queue, &workspace, 392, &rest));
    assert_ptr_equal(first.data, start + 256);
    assert_not_in_range((uintptr_t)large.data, (uintptr_t)start, (uintptr_t)start + 1023);
    assert_ptr_equal(rest.data, start + 512);
    assert_int_equal(workspace.bytes, 0);
}

static void *probe_on(void *device)
{
    Queue queue = {.device = device};
    return probe_works(&queue) ? (void *)queue.device : NULL;
}

static void new_threads_get_their_handle_s_device(void **unused)
{
    (void)unused;
    pthread_t threads[8];
    const Device *devices[COUNT_OF(threads)];
    int count;
    OK(driver.cuDeviceGetCount(&count));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        OK(device_get(i % count, &devices[i]));
        pthread_create(&threads[i], NULL, probe_on, (void *)devices[i]);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *used;
        pthread_join(threads[i], &used);
        assert_ptr_equal(used, devices[i]);
    }
    assert_int_equal(device_get(count, devices), CUDA_ERROR_INVALID_DEVICE);
}

static void a_reset_keeps_the_thread_on_its_device(void **unused)
{
    (void)unused;
    const Device *last;
    int count;
    OK(driver.cuDeviceGetCount(&count));
    OK(device_get(count - 1, &last));
    OK(device_push(last));
    for (int round = 0; round < 3; round++) {
        Queue queue = {0};
        assert_true(probe_works(&queue));
        assert_ptr_equal(queue.device, last);
        OK(driver.cuDevicePrimaryCtxReset(last->ordinal));
    }
}

typedef struct Counting {
    int *counts, step;
} Counting;

static void count_part(const void *arguments, uint64_t part)
{
    const Counting *counting = arguments;
    counting->counts[part] += counting->step;
}

static void native_tasks_are_captured(void **unused)
{
    (void)unused;
    Queue queue = {0};
    OK(queue_enter(&queue));
    if (!queue.device->is_cpu)
        skip();
    int counts[1000] = {0};
    Counting counting = {counts, 1};
    NativeTask task = {"count", count_part, COUNT_OF(counts), NULL, &counting, sizeof counting};
    OK(native_launch(queue, &task));
    OK(driver.cuCtxSynchronize());

    queue = begin_capture();
    counting.step = 10;
    OK(native_launch(queue, &task));
    counting.counts = NULL; // the graph has its own copy
    end_capture_and_launch_twice(queue);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(counts[i], 21);
}

static void the_environment_forbids_tf32(void **unused)
{
    (void)unused;
    const Device *device;
    OK(device_get(0, &device));
    assert_true(device->forbids_tf32);
}

int main(void)
{
    setenv("NVIDIA_TF32_OVERRIDE", "0", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_use_may_be_captured),
        cmocka_unit_test(other_streams_work_during_a_capture),
        cmocka_unit_test(a_workspace_is_used_while_it_lasts),
        cmocka_unit_test(new_threads_get_their_handle_s_device),
        cmocka_unit_test(a_reset_keeps_the_thread_on_its_device),
        cmocka_unit_test(native_tasks_are_captured),
        cmocka_unit_test(the_environment_forbids_tf32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
