// The kernels of src/gemm against plain loops, in every plan that uses them.
//
//     gemm-kernels [PATTERN...]
//
// runs the tests whose names match a pattern, or all. Each kernel that the device runs has a test
// of its own name.
#include "problem.h"

#include <fnmatch.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, CUDA_SUCCESS)

static const struct {
    cudaDataType input, output, scalar;
    bool allow_tf32;
} TYPES[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, false},   {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, true},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, false},   {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, false},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, false},   {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, false},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, false}, {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, false},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, false},    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32F, false},
    {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, false},    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, false},
};

static Queue queue;

static bool has_plan(Gemm shape, const GemmKernel *kernel)
{
    GemmPlan plans[GEMM_MOST_PLANS];
    shape.alpha.value = 1;
    size_t count = gemm_plans(queue.device, &shape, plans);
    while (count > 0 && plans[count - 1].kernel != kernel)
        count--;
    return count > 0;
}

// Types and transposes that the kernel takes.
static Gemm random_kind(const GemmKernel *kernel)
{
    for (int attempt = 0; attempt < 10000; attempt++) {
        size_t row = random_below(COUNT_OF(TYPES));
        Gemm shape = {.m = 1,
                      .n = 1,
                      .k = 1,
                      .batch = 1,
                      .input = TYPES[row].input,
                      .output = TYPES[row].output,
                      .alpha.type = TYPES[row].scalar,
                      .allow_tf32 = TYPES[row].allow_tf32};
        shape.transpose_a = random_below(2);
        shape.transpose_b = random_below(2);
        if (has_plan(shape, kernel))
            return shape;
    }
    fail_msg("no plan uses %s", kernel->name);
    return (Gemm){0};
}

// Up to `tiles` tiles: a sliver, a whole number of them, or anything.
static int64_t random_size(uint32_t tile, uint32_t tiles)
{
    switch (random_below(4)) {
    case 0: return 1 + random_below(9);
    case 1: return tile * (1 + random_below(tiles));
    default: return 1 + random_below(tile * tiles);
    }
}

static bool all_plans_solve(Gemm shape, const GemmKernel *kernel)
{
    Problem problem;
    GemmPlan plans[GEMM_MOST_PLANS];
    bool solved = true;
    problem_make(&problem, shape);
    size_t count = gemm_plans(queue.device, &problem.gemm, plans);
    for (const GemmPlan *plan = plans; plan < plans + count; plan++) {
        if (plan->kernel != kernel)
            continue;
        char name[200];
        snprintf(name, sizeof name, "%s in %u splits, packing %lu and %lu bytes", kernel->name,
                 plan->schedule.splits, plan->a.packed_bytes, plan->b.packed_bytes);
        CUdeviceptr workspace;
        OK(driver.cuMemAlloc(&workspace, gemm_workspace_bytes(plan) + 1));
        OK(driver.cuMemsetD8(workspace, 0xff, gemm_workspace_bytes(plan)));
        problem_reset(&problem);
        OK(gemm_run(queue, &problem.gemm, plan, workspace));
        solved &= problem_is_solved(&problem, name);
        OK(driver.cuMemFree(workspace));
    }
    problem_free(&problem);
    return solved;
}

static void kernel_agrees_with_loops(void **state)
{
    const GemmKernel *kernel = *state;
    int cases = queue.device->is_cpu ? 16 : kernel->uses_wgmma ? 100 : 40, wrong = 0;
    random_seed(kernel - GEMM_KERNELS);
    for (int i = 0; i < cases && wrong < 5; i++) {
        Gemm shape = random_kind(kernel);
        unsigned step = kernel->step_bytes / GEMM_ELEMENT_BYTES(kernel->math);
        shape.m = random_size(kernel->tile_m, 2);
        shape.n = random_size(kernel->tile_n, 3);
        shape.k = i == 1 ? 0 : random_size(step, 8);
        shape.batch = random_below(3) ? 1 : 3;
        // More than one band of tiles, and on a GPU several items for a block that persists.
        if (i % 50 == 0) {
            shape.m = kernel->tile_m + 8;
            shape.n = 2048 + 2 * kernel->tile_n + 5;
            shape.k = queue.device->is_cpu ? 3 : 70;
            shape.batch = queue.device->is_cpu || !kernel->uses_wgmma ? 1 : 6;
        }
        wrong += !all_plans_solve(shape, kernel);
    }
    assert_int_equal(wrong, 0);
}

static Gemm plain_product(cudaDataType type, int64_t m, int64_t n, int64_t k)
{
    return (Gemm){.m = m,
                  .n = n,
                  .k = k,
                  .batch = 1,
                  .input = type,
                  .output = type,
                  .a = {.leading = m},
                  .b = {.leading = k},
                  .c = {.leading = m},
                  .d = {.leading = m},
                  .alpha = {.value = 1, .type = CUDA_R_32F},
                  .beta.type = CUDA_R_32F};
}

// The CPU device takes seconds to compile a kernel, so there it keeps to the smallest.
static void check_each_plan(const Gemm *gemm, const void *expected, size_t bytes)
{
    GemmPlan plans[GEMM_MOST_PLANS];
    CUdeviceptr workspace;
    size_t count = gemm_plans(queue.device, gemm, plans), checked = 0;
    OK(driver.cuMemAlloc(&workspace, 1 << 16));
    for (const GemmPlan *plan = plans; plan < plans + count; plan++) {
        if (queue.device->is_cpu && plan->kernel->tile_m > 64)
            continue;
        char got[16];
        OK(driver.cuMemsetD8(gemm->d.address, 0xff, bytes));
        OK(gemm_run(queue, gemm, plan, workspace));
        OK(driver.cuMemcpyDtoH(got, gemm->d.address, bytes));
        assert_memory_equal(got, expected, bytes);
        checked++;
    }
    assert_true(checked > 0);
    OK(driver.cuMemFree(workspace));
}

static void tf32_rounds_to_nearest(void **unused)
{
    (void)unused;
    const float a[] = {1 + 0x3p-12F, 1 + 0x1p-12F, -1 - 0x3p-12F, 0x1p-100F}, b = 1 + 0x3p-12F;
    const float up = 1 + 0x1p-10F, expected[] = {up * up, up, -up * up, 0x1p-100F * up};
    Gemm gemm = plain_product(CUDA_R_32F, 4, 1, 1);
    gemm.allow_tf32 = true;
    OK(driver.cuMemAlloc(&gemm.a.address, 3 * sizeof a));
    gemm.b.address = gemm.a.address + sizeof a;
    gemm.d.address = gemm.b.address + sizeof a;
    OK(driver.cuMemcpyHtoD(gemm.a.address, a, sizeof a));
    OK(driver.cuMemcpyHtoD(gemm.b.address, &b, sizeof b));
    check_each_plan(&gemm, expected, sizeof expected);
    OK(driver.cuMemFree(gemm.a.address));
}

static void tf32_may_be_forbidden(void **unused)
{
    (void)unused;
    Device device = *queue.device;
    Gemm gemm = plain_product(CUDA_R_32F, 512, 512, 512);
    GemmPlan plans[GEMM_MOST_PLANS];
    gemm.allow_tf32 = device.forbids_tf32 = true;
    assert_true(gemm_plans(&device, &gemm, plans) > 0);
    assert_int_equal(plans[0].math, GEMM_F32);
}

// A, B and D each have two elements in each of two columns, and share one allocation.
static void columns_may_lie_4_gib_apart(void **unused)
{
    (void)unused;
    const int64_t leading = (INT64_C(1) << 31) + 8;
    const _Float16 columns[2][16] = {{1, 2, [8] = 5, 6}, {3, 4, [8] = 7, 8}};
    const _Float16 first[] = {19, 43}, second[] = {22, 50};
    _Float16 got[2];
    CUdeviceptr memory;
    OK(driver.cuMemAlloc(&memory, (leading + 32) * sizeof *got));
    for (int i = 0; i < 2; i++)
        OK(driver.cuMemcpyHtoD(memory + i * leading * sizeof *got, columns[i], sizeof columns[i]));
    Gemm gemm = plain_product(CUDA_R_16F, 2, 2, 2);
    gemm.transpose_a = gemm.transpose_b = true;
    gemm.a = (GemmMatrix){.address = memory, .leading = leading};
    gemm.b = (GemmMatrix){.address = memory + sizeof columns[0] / 2, .leading = leading};
    gemm.d = (GemmMatrix){.address = memory + sizeof columns[0], .leading = leading};
    check_each_plan(&gemm, first, sizeof first);
    OK(driver.cuMemcpyDtoH(got, gemm.d.address + leading * sizeof *got, sizeof got));
    assert_memory_equal(got, second, sizeof second);
    OK(driver.cuMemFree(memory));
}

static void launch_in_graph(Workspace workspace, const Gemm *gemm)
{
    Queue capturing = queue;
    CUgraph graph;
    CUgraphExec exec;
    OK(driver.cuStreamCreate(&capturing.stream, CU_STREAM_DEFAULT));
    OK(driver.cuStreamBeginCapture(capturing.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(gemm_launch(capturing, workspace, gemm));
    OK(driver.cuStreamEndCapture(capturing.stream, &graph));
    OK(driver.cuGraphInstantiateWithFlags(&exec, graph, 0));
    OK(driver.cuGraphLaunch(exec, capturing.stream));
    OK(driver.cuStreamSynchronize(capturing.stream));
    OK(driver.cuGraphExecDestroy(exec));
    OK(driver.cuGraphDestroy(graph));
    OK(driver.cuStreamDestroy(capturing.stream));
}

// One tile over a long k wants a workspace: scratch memory, or the caller's.
static void launch_finds_a_workspace_also_in_a_graph(void **unused)
{
    (void)unused;
    random_seed(1);
    Gemm shape = plain_product(CUDA_R_16F, 9, 7, 20001);
    shape.transpose_a = shape.transpose_b = true;
    Problem problem;
    GemmPlan plans[GEMM_MOST_PLANS];
    problem_make(&problem, shape);
    size_t count = gemm_plans(queue.device, &problem.gemm, plans);
    uint64_t wanted = gemm_workspace_bytes(gemm_fastest_plan(plans, count, UINT64_MAX));
    assert_true(wanted > 0);
    CUdeviceptr memory;
    OK(driver.cuMemAlloc(&memory, wanted));
    for (size_t given = 0; given <= wanted; given += wanted) {
        Workspace workspace = {(char *)memory, given};
        problem_reset(&problem);
        OK(gemm_launch(queue, workspace, &problem.gemm));
        assert_true(problem_is_solved(&problem, "a launch"));
        problem_reset(&problem);
        launch_in_graph(workspace, &problem.gemm);
        assert_true(problem_is_solved(&problem, "a graph"));
    }
    OK(driver.cuMemFree(memory));
    problem_free(&problem);
}

static void launch_declines_what_it_lacks(void **unused)
{
    (void)unused;
    Gemm gemms[6];
    for (size_t i = 0; i < COUNT_OF(gemms); i++)
        gemms[i] = plain_product(CUDA_R_32F, 8, 8, 8);
    Device turing = *queue.device;
    turing.capability = 75;
    assert_int_equal(gemm_launch((Queue){.device = &turing}, (Workspace){0}, gemms),
                     CUDA_ERROR_NOT_SUPPORTED);

    gemms[0].input = gemms[0].output = gemms[0].alpha.type = CUDA_C_32F;
    gemms[1].output = CUDA_R_16F;
    gemms[2].m = INT64_C(1) << 31;
    gemms[3].m = gemms[3].n = gemms[3].batch = 1 << 20;
    gemms[4].n = 0;
    gemms[5].bias = 256, gemms[5].bias_type = CUDA_R_64F;
    for (size_t i = 0; i < COUNT_OF(gemms); i++)
        assert_int_equal(gemm_launch(queue, (Workspace){0}, &gemms[i]), CUDA_ERROR_NOT_SUPPORTED);
}

static GemmPlan choice_on_h100(Gemm gemm)
{
    static const Device H100 = {
        .capability = 90, .multiprocessors = 132, .shared_bytes = 227 << 10, .l2_bytes = 50 << 20};
    GemmPlan plans[GEMM_MOST_PLANS];
    size_t count = gemm_plans(&H100, &gemm, plans);
    assert_in_range(count, 1, GEMM_MOST_PLANS - 1);
    return *gemm_fastest_plan(plans, count, UINT64_MAX);
}

static void choices_suit_the_shape(void **unused)
{
    (void)unused;
    GemmPlan large = choice_on_h100(plain_product(CUDA_R_16F, 4096, 4096, 4096));
    assert_true(large.kernel->uses_wgmma && large.kernel->tile_m == 256);
    assert_int_equal(gemm_workspace_bytes(&large), 0);

    GemmPlan odd = choice_on_h100(plain_product(CUDA_R_16F, 1023, 1025, 1027));
    assert_true(odd.kernel->uses_wgmma && odd.a.packed_bytes && odd.b.packed_bytes);

    GemmPlan deep = choice_on_h100(plain_product(CUDA_R_32F, 64, 64, 65536));
    assert_true(deep.schedule.items >= 100);

    GemmPlan small = choice_on_h100(plain_product(CUDA_R_32F, 64, 64, 64));
    assert_int_equal(gemm_workspace_bytes(&small), 0);
}

static bool is_chosen(const char *name, char **patterns)
{
    for (char **pattern = patterns; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return !*patterns;
}

int main(int count, char **arguments)
{
    (void)count;
    if (queue_enter(&queue) != CUDA_SUCCESS)
        return 1;
    const struct CMUnitTest others[] = {
        cmocka_unit_test(tf32_rounds_to_nearest),
        cmocka_unit_test(tf32_may_be_forbidden),
        cmocka_unit_test(columns_may_lie_4_gib_apart),
        cmocka_unit_test(launch_finds_a_workspace_also_in_a_graph),
        cmocka_unit_test(launch_declines_what_it_lacks),
        cmocka_unit_test(choices_suit_the_shape),
    };
    struct CMUnitTest tests[GEMM_KERNEL_COUNT + COUNT_OF(others)];
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (is_chosen(others[i].name, arguments + 1))
            tests[chosen++] = others[i];
    for (const GemmKernel *kernel = GEMM_KERNELS; kernel < GEMM_KERNELS + GEMM_KERNEL_COUNT;
         kernel++)
        if (gemm_kernel_runs_on(kernel, queue.device) && is_chosen(kernel->name, arguments + 1))
            tests[chosen++] = (struct CMUnitTest){.name = kernel->name,
                                                  .test_func = kernel_agrees_with_loops,
                                                  .initial_state = (void *)kernel};
    return chosen ? _cmocka_run_group_tests("gemm", tests, chosen, NULL, NULL) : 1;
}
