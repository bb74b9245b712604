// Times every plan for a product on a GPU, beside its estimate, in microseconds. The rates of
// kernels.def and the costs of estimate.c are fitted to such times.
//
//     gemm-survey float|double|tf32|half|int8 NN|NT|TN|TT M N K BATCH
#include "gemm/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS = 8, DELAY_BYTES = 700 << 20 };

static const struct {
    const char *name;
    cudaDataType input, output, scalar;
} TYPES[] = {
    {"float", CUDA_R_32F, CUDA_R_32F, CUDA_R_32F}, {"double", CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {"tf32", CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},  {"half", CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {"int8", CUDA_R_8I, CUDA_R_32I, CUDA_R_32F},
};

// Random bits, with one of each byte clear so that every number is finite. Zeros run faster.
static CUresult allocate(const Gemm *gemm, int64_t rows, int64_t columns, GemmMatrix *matrix)
{
    *matrix = (GemmMatrix){.leading = rows, .stride = rows * columns};
    size_t size = matrix->stride * gemm->batch * sizeof(double);
    TRY(driver.cuMemAlloc(&matrix->address, size));
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < size; i++)
        bytes[i] = lrand48() & ~0x40;
    CUresult result = driver.cuMemcpyHtoD(matrix->address, bytes, size);
    free(bytes);
    return result;
}

// The calls are queued behind a long fill, so that the time holds nothing of the host's.
static CUresult time_plan(Queue queue, const Gemm *gemm, const GemmPlan *plan, float *ms)
{
    CUdeviceptr workspace;
    CUevent began, ended;
    TRY(driver.cuMemAlloc(&workspace, DELAY_BYTES));
    TRY(driver.cuEventCreate(&began, 0));
    TRY(driver.cuEventCreate(&ended, 0));
    TRY(gemm_run(queue, gemm, plan, workspace));
    TRY(driver.cuMemsetD8Async(workspace, 0, DELAY_BYTES, queue.stream));
    TRY(gemm_run(queue, gemm, plan, workspace));
    TRY(driver.cuEventRecord(began, queue.stream));
    for (int call = 0; call < CALLS; call++)
        TRY(gemm_run(queue, gemm, plan, workspace));
    TRY(driver.cuEventRecord(ended, queue.stream));
    TRY(driver.cuEventSynchronize(ended));
    TRY(driver.cuEventElapsedTime(ms, began, ended));
    *ms /= CALLS;
    TRY(driver.cuEventDestroy(began));
    TRY(driver.cuEventDestroy(ended));
    return driver.cuMemFree(workspace);
}

static CUresult survey(Gemm gemm)
{
    Queue queue = {0};
    TRY(queue_enter(&queue));
    bool turn_a = gemm.transpose_a, turn_b = gemm.transpose_b;
    TRY(allocate(&gemm, turn_a ? gemm.k : gemm.m, turn_a ? gemm.m : gemm.k, &gemm.a));
    TRY(allocate(&gemm, turn_b ? gemm.n : gemm.k, turn_b ? gemm.k : gemm.n, &gemm.b));
    TRY(allocate(&gemm, gemm.m, gemm.n, &gemm.d));
    GemmPlan plans[GEMM_MOST_PLANS];
    size_t count = gemm_plans(queue.device, &gemm, plans);
    printf("%-40s %6s %10s %10s %10s\n", "kernel", "splits", "packed", "estimate", "time");
    for (const GemmPlan *plan = plans; plan < plans + count; plan++) {
        float ms;
        TRY(time_plan(queue, &gemm, plan, &ms));
        printf("%-40s %6u %10lu %10.1f %10.1f\n", plan->kernel->name, plan->schedule.splits,
               plan->a.packed_bytes + plan->b.packed_bytes, plan->microseconds, 1000 * ms);
    }
    return count ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

int main(int count, char **words)
{
    for (size_t i = 0; count == 7 && strlen(words[2]) == 2 && i < COUNT_OF(TYPES); i++) {
        if (strcmp(words[1], TYPES[i].name) != 0)
            continue;
        CUresult result = survey((Gemm){
            .m = strtol(words[3], NULL, 10),
            .n = strtol(words[4], NULL, 10),
            .k = strtol(words[5], NULL, 10),
            .batch = strtol(words[6], NULL, 10),
            .transpose_a = words[2][0] == 'T',
            .transpose_b = words[2][1] == 'T',
            .input = TYPES[i].input,
            .output = TYPES[i].output,
            .allow_tf32 = strcmp(words[1], "tf32") == 0,
            .alpha = {.value = 1, .type = TYPES[i].scalar},
            .beta.type = TYPES[i].scalar,
        });
        if (result != CUDA_SUCCESS)
            fprintf(stderr, "gemm-survey: CUDA error %d\n", result);
        return result != CUDA_SUCCESS;
    }
    fputs("usage: gemm-survey float|double|tf32|half|int8 NN|NT|TN|TT M N K BATCH\n", stderr);
    return 2;
}
