// Carries out a plan, in up to three launches: packing, the product, and the sum over its splits.
#include "gemm/plan.h"

extern const KernelFile gemm_80_kernels, gemm_90_kernels;

static CUresult launch_for(Queue queue, unsigned target, const char *name, Launch launch,
                           const void **arguments)
{
    // Hopper's kernels wait for the one before them by themselves.
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = true};
    launch.attributes = &early;
    launch.attribute_count = target == 90;
    return kernel_launch(queue, target == 90 ? &gemm_90_kernels : &gemm_80_kernels, name, launch,
                         arguments);
}

static CUresult launch_helper(Queue queue, const char *name, uint32_t blocks, const void *argument)
{
    Launch launch = {.grid = {blocks}, .block = {GEMM_HELPER_THREADS}};
    return launch_for(queue, queue.device->capability == 90 ? 90 : 80, name, launch,
                      ARGUMENTS(argument));
}

static GemmOperand operand_of(const Gemm *gemm, GemmMatrix matrix, bool is_k_major)
{
    if (gemm->batch == 1)
        matrix.stride = 0;
    return (GemmOperand){matrix, gemm->has_pointer_arrays, is_k_major};
}

// If the plan packs this operand, says how, and turns `operand` into the copy at `to`.
static GemmPacking packing_of(const Gemm *gemm, unsigned element_bytes, GemmPlannedOperand form,
                              int64_t rows, CUdeviceptr to, GemmOperand *operand)
{
    if (!form.packed_bytes)
        return (GemmPacking){0};
    GemmPacking packing = {.from = *operand,
                           .to = to,
                           .length = form.is_k_major ? gemm->k : rows,
                           .lines = form.is_k_major ? rows : gemm->k,
                           .transposes = form.is_k_major != operand->is_k_major};
    uint64_t matrices = gemm_distinct_matrices(gemm, &operand->matrix);
    int64_t leading = gemm_padded(packing.length, element_bytes);
    packing.chunks = leading * element_bytes / GEMM_CHUNK_BYTES;
    packing.blocks_per_matrix =
        divide_up(align_up(packing.chunks, 2) * packing.lines, GEMM_HELPER_THREADS);
    packing.blocks = packing.blocks_per_matrix * matrices;
    *operand = (GemmOperand){.matrix = {to, leading, matrices > 1 ? leading * packing.lines : 0},
                             .is_k_major = form.is_k_major};
    return packing;
}

static CUresult pack(Queue queue, const Gemm *gemm, const GemmPlan *plan, CUdeviceptr workspace,
                     GemmProduct *product)
{
    unsigned bytes = GEMM_ELEMENT_BYTES(plan->math);
    GemmPackings packings = {
        packing_of(gemm, bytes, plan->a, gemm->m, workspace, &product->a),
        packing_of(gemm, bytes, plan->b, gemm->n, workspace + plan->a.packed_bytes, &product->b),
        bytes,
    };
    return launch_helper(queue, "gemm_pack", packings.a.blocks + packings.b.blocks, &packings);
}

// The copy engine rounds floats to tf32 as it moves them.
static CUresult map_operand(CUtensorMap *map, const Gemm *gemm, GemmMath math,
                            const GemmOperand *operand, int64_t rows)
{
    unsigned bytes = GEMM_ELEMENT_BYTES(math);
    CUtensorMapDataType type = bytes == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                               : bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                            : CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
    const GemmMatrix *matrix = &operand->matrix;
    cuuint64_t sizes[] = {operand->is_k_major ? gemm->k : rows,
                          operand->is_k_major ? rows : gemm->k, matrix->stride ? gemm->batch : 1};
    cuuint64_t steps[] = {matrix->leading * bytes,
                          (matrix->stride ? matrix->stride : matrix->leading) * bytes};
    cuuint32_t box[] = {GEMM_SWIZZLE_BYTES / bytes, GEMM_BOX_ROWS, 1}, every[] = {1, 1, 1};
    return driver.cuTensorMapEncodeTiled(
        map, type, COUNT_OF(sizes), (void *)matrix->address, sizes, steps, box, every,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
        CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

static CUresult multiply(Queue queue, const Gemm *gemm, const GemmKernel *kernel,
                         const GemmProduct *product)
{
    Launch launch = {.grid = {product->schedule.items},
                     .block = {kernel->threads},
                     .shared_bytes = kernel->shared_bytes};
    if (!kernel->uses_wgmma)
        return launch_for(queue, kernel->target, kernel->name, launch, ARGUMENTS(product));

    GemmTensorMaps maps;
    TRY(map_operand(&maps.a, gemm, product->math, &product->a, gemm->m));
    TRY(map_operand(&maps.b, gemm, product->math, &product->b, gemm->n));
    unsigned places = queue.device->multiprocessors * kernel->resident;
    launch.grid[0] = min_u64(product->schedule.items, places);
    return launch_for(queue, kernel->target, kernel->name, launch, ARGUMENTS(&maps, product));
}

static GemmOutput output_of(const Gemm *gemm)
{
    GemmMatrix bias = {.address = gemm->bias, .stride = gemm->bias ? gemm->bias_stride : 0};
    return (GemmOutput){.m = gemm->m,
                        .n = gemm->n,
                        .alpha = gemm->alpha,
                        .beta = gemm->beta,
                        .c = operand_of(gemm, gemm->c, false),
                        .d = operand_of(gemm, gemm->d, false),
                        .bias = {.matrix = bias},
                        .type = gemm->output,
                        .bias_type = gemm->bias_type,
                        .activation = gemm->activation};
}

// Each split is a product of its own, whose output is the bare sums.
static CUresult multiply_in_splits(Queue queue, const Gemm *gemm, const GemmPlan *plan,
                                   CUdeviceptr partials, GemmProduct *product)
{
    bool is_double = plan->math == GEMM_F64, is_int = plan->math == GEMM_I8;
    cudaDataType type = is_double ? CUDA_R_64F : is_int ? CUDA_R_32I : CUDA_R_32F;
    int64_t leading = gemm_partial_leading(gemm);
    GemmReduction reduction = {
        .partials = {.matrix = {partials, leading, leading * gemm->n}},
        .splits = plan->schedule.splits,
        .blocks_per_product = divide_up(gemm->m * gemm->n, GEMM_HELPER_THREADS),
        .output = product->output,
    };
    product->output = (GemmOutput){.m = gemm->m,
                                   .n = gemm->n,
                                   .alpha = {.value = 1, .type = type},
                                   .d = reduction.partials,
                                   .type = type};
    TRY(multiply(queue, gemm, plan->kernel, product));
    const char *name = is_double ? "gemm_reduce_double"
                       : is_int  ? "gemm_reduce_int"
                                 : "gemm_reduce_float";
    return launch_helper(queue, name, reduction.blocks_per_product * gemm->batch, &reduction);
}

CUresult gemm_run(Queue queue, const Gemm *gemm, const GemmPlan *plan, CUdeviceptr workspace)
{
    GemmProduct product = {.schedule = plan->schedule,
                           .a = operand_of(gemm, gemm->a, gemm->transpose_a),
                           .b = operand_of(gemm, gemm->b, !gemm->transpose_b),
                           .k = gemm->k,
                           .math = plan->math,
                           .alpha = gemm->alpha,
                           .output = output_of(gemm)};
    TRY(pack(queue, gemm, plan, workspace, &product));
    if (plan->schedule.splits == 1)
        return multiply(queue, gemm, plan->kernel, &product);
    CUdeviceptr partials = workspace + plan->a.packed_bytes + plan->b.packed_bytes;
    return multiply_in_splits(queue, gemm, plan, partials, &product);
}

CUresult gemm_launch(Queue queue, Workspace workspace, const Gemm *gemm)
{
    GemmPlan plans[GEMM_MOST_PLANS];
    size_t count = gemm_plans(queue.device, gemm, plans);
    const GemmPlan *plan = gemm_fastest_plan(plans, count, UINT64_MAX);
    SCRATCH(scratch);
    if (plan && gemm_workspace_bytes(plan) > workspace.bytes) {
        if (scratch_take(queue, NULL, gemm_workspace_bytes(plan), &scratch) == CUDA_SUCCESS)
            return gemm_run(queue, gemm, plan, (CUdeviceptr)scratch.data);
        // A device whose memory is full can still multiply.
        plan = gemm_fastest_plan(plans, count, workspace.bytes);
    }
    return plan ? gemm_run(queue, gemm, plan, (CUdeviceptr)workspace.memory)
                : CUDA_ERROR_NOT_SUPPORTED;
}
