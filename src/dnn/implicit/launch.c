// Carries out a plan: the copies of its operands, the product, and the sum over its splits.
#include "dnn/implicit/plan.h"

extern const KernelFile implicit_80_kernels, implicit_90_kernels;

static cudnnStatus_t launch_helper(Queue queue, const char *name, uint32_t x, uint32_t y,
                                   uint32_t z, const void **arguments)
{
    Launch launch = {.grid = {x, y, z}, .block = {LANES, BLOCK_WARPS}};
    return status_of(kernel_launch(queue, &implicit_80_kernels, name, launch, arguments));
}

// A plan gives the target as an offset from `to`.
static cudnnStatus_t pack(Queue queue, Packing packing, char *to)
{
    packing.to.data = to + (uintptr_t)packing.to.data;
    return launch_helper(queue, "dnn_pack", divide_up(packing.places, LANES / 2 * BLOCK_WARPS),
                         divide_up(packing.chunks, PACKED_TOGETHER), 1, ARGUMENTS(&packing));
}

static CUresult map_operands(const ImplicitPlan *plan, GemmTensorMaps *maps)
{
    const ImplicitProduct *product = &plan->product;
    const Unfolding *a = &product->a;
    cuuint64_t bytes = element_bytes(a->array),
               images = a->places / a->h.places.value / a->w.places.value;
    cuuint32_t line = GEMM_SWIZZLE_BYTES / bytes;
    CUtensorMapDataType type =
        a->array.is_half ? CU_TENSOR_MAP_DATA_TYPE_UINT16 : CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
#define AS_BOXES                                                                                   \
    CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, \
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE
    TRY(driver.cuTensorMapEncodeIm2col(
        &maps->a, type, 4, a->array.data, (cuuint64_t[]){a->w.pitch, a->w.size, a->h.size, images},
        (cuuint64_t[]){a->w.pitch * bytes, a->h.pitch * bytes, a->image_pitch * bytes},
        (int[]){-a->w.pad, -a->h.pad}, (int[]){upper_corner(&a->w), upper_corner(&a->h)}, line,
        GEMM_BOX_ROWS, (cuuint32_t[]){1, a->w.stride, a->h.stride, 1}, AS_BOXES));

    const GemmMatrix *b = &product->b.matrix;
    cuuint64_t sizes[] = {product->destination.output.terms, product->destination.output.terms,
                          plan->groups};
    sizes[product->sums_places] = depth_of(product);
    cuuint64_t pitches[] = {b->leading * bytes, (b->stride ? b->stride : b->leading) * bytes};
    return driver.cuTensorMapEncodeTiled(&maps->b, type, COUNT_OF(sizes), (void *)b->address, sizes,
                                         pitches, (cuuint32_t[]){line, GEMM_BOX_ROWS, 1},
                                         (cuuint32_t[]){1, 1, 1}, AS_BOXES);
}

static CUresult multiply(Queue queue, const ImplicitPlan *plan)
{
    const ImplicitKernel *kernel = plan->kernel;
    uint32_t items = plan->product.schedule.items;
    Launch launch = {
        .grid = {items}, .block = {kernel->threads}, .shared_bytes = kernel->shared_bytes};
    if (!kernel->uses_wgmma)
        return kernel_launch(queue, &implicit_80_kernels, kernel->name, launch,
                             ARGUMENTS(&plan->product));
    GemmTensorMaps maps;
    TRY(map_operands(plan, &maps));
    launch.grid[0] = min_u64(items, (uint64_t)queue.device->multiprocessors * kernel->resident);
    return kernel_launch(queue, &implicit_90_kernels, kernel->name, launch,
                         ARGUMENTS(&maps, &plan->product));
}

// A column-major matrix for each split of each group, as an image of one line.
static Destination partial_sums(const Unfolding *output, float *partials)
{
    Divisor one = divisor_of(1);
    Unfolding matrix = {
        .array = {partials, false},
        .h = {one, one, .size = 1},
        .w = {divisor_of(output->places), one, .stride = 1, .size = output->places, .pitch = 1},
        .channels = divisor_of(output->terms),
        .places = output->places,
        .terms = output->terms,
        .channel_pitch = output->places,
        .group_pitch = output->places * output->terms};
    return (Destination){matrix, .blend = OVERWRITE};
}

static cudnnStatus_t run(Queue queue, ImplicitPlan *plan, char *workspace)
{
    enum { SPLITS_PER_THREAD = 8 };
    ImplicitProduct *product = &plan->product;
    if (plan->a.bytes) {
        product->a.array.data = workspace;
        TRY(pack(queue, plan->a.packing, workspace));
        workspace += plan->a.bytes;
    }
    if (plan->b.bytes) {
        product->b.matrix.address = (CUdeviceptr)workspace;
        TRY(pack(queue, plan->b.packing, workspace));
        workspace += plan->b.bytes;
    }
    if (!plan->partial_bytes)
        return status_of(multiply(queue, plan));

    Destination destination = product->destination;
    const Unfolding *output = &destination.output;
    product->destination = partial_sums(output, (float *)workspace);
    TRY(status_of(multiply(queue, plan)));
    uint32_t splits = product->schedule.splits, sharers = 1;
    while (sharers < BLOCK_WARPS && splits > sharers * SPLITS_PER_THREAD)
        sharers *= 2;
    return launch_helper(queue, "dnn_add_splits", divide_up(output->places, LANES),
                         divide_up(output->terms, BLOCK_WARPS / sharers), plan->groups,
                         ARGUMENTS(&destination, &workspace, &splits, &sharers));
}

size_t implicit_workspace_bytes(const Device *device, const Convolution *convolution)
{
    ImplicitPlan plan;
    return plan_convolution(device, convolution, &plan) ? workspace_of(&plan) : 0;
}

cudnnStatus_t implicit_convolve(Queue queue, const Convolution *convolution, Workspace workspace)
{
    ImplicitPlan plan;
    if (!plan_convolution(queue.device, convolution, &plan))
        return DECLINED;
    SCRATCH(scratch);
    // A device whose memory is full can still convolve.
    if (workspace_of(&plan) && scratch_take(queue, &workspace, workspace_of(&plan), &scratch))
        return DECLINED;
    return run(queue, &plan, scratch.data);
}
