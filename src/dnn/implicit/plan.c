// Chooses the kernel and the splits that should take least time.
#include "dnn/implicit/plan.h"

#include <math.h>

#define STAGED_TILE_BYTES(math, rows, sums_places)  \
    GEMM_TILE_BYTES(math, rows, STAGED_DEPTH(math), \
                    STAGED_LAYOUT(math, sums_places) & GEMM_A_K_MAJOR)

#define STAGED(math, summed, n, resident, cycles)                                    \
    {"dnn_" #math "_" #summed "_" #n,                                                \
     false,                                                                          \
     GEMM_##math,                                                                    \
     SUMS_##summed,                                                                  \
     STAGED_TILE_M,                                                                  \
     n,                                                                              \
     STAGED_STEP_BYTES,                                                              \
     STAGED_THREADS,                                                                 \
     STAGED_STAGES * (STAGED_TILE_BYTES(GEMM_##math, STAGED_TILE_M, SUMS_##summed) + \
                      STAGED_TILE_BYTES(GEMM_##math, n, SUMS_##summed)),             \
     resident,                                                                       \
     cycles},

#define WARPGROUP(m, n, stages, resident, cycles) \
    {"dnn_wgmma_" #m "x" #n,                      \
     true,                                        \
     GEMM_F16,                                    \
     false,                                       \
     m,                                           \
     n,                                           \
     GEMM_SWIZZLE_BYTES,                          \
     GEMM_WARPGROUP_BLOCK_THREADS(n),             \
     GEMM_WARPGROUP_BLOCK_BYTES(m, n, stages),    \
     resident,                                    \
     cycles},

static const ImplicitKernel KERNELS[] = {
#define TARGET 80
#include "dnn/implicit/kernels.def"
#undef TARGET
#define TARGET 90
#include "dnn/implicit/kernels.def"
};

// In cycles of an H100.
static const struct {
    float round, output; // of a multiprocessor's resident items, and of each sum that it writes
    float helper, copied_byte, partial_byte;
} COST = {
    .round = 2000, .output = 0.2F, .helper = 5000, .copied_byte = 1.6e-3F, .partial_byte = 1e-3F};

enum { MOST_PARTIAL_BYTES = 64 << 20 };

static bool suits_products(const Convolution *convolution)
{
    enum { LEAST_PAIRS = 8, LARGEST_EXTENT = 1 << 24, LARGEST_STRIDE = 64 };
    const ConvolutionJob *job = &convolution->job;
    const Window *window = &job->window;
    for (int axis = 1; axis < SPATIAL_RANK; axis++) {
        bool folds = convolution->direction == BACKWARD_DATA && window->strides[axis] > 1;
        if ((folds && (window->dilations[axis] > 1 || window->strides[axis] > LARGEST_STRIDE)) ||
            job->x.sizes[2 + axis] + 2 * window->pads[axis] > LARGEST_EXTENT)
            return false;
    }
    // A group of very few channels would fill a tile with padding.
    int64_t pairs = (int64_t)job->w.sizes[1] * (job->w.sizes[0] / job->groups);
    bool is_flat = job->x.sizes[2] == 1 && window->pads[0] == 0;
    return is_flat && job->groups <= UINT16_MAX && (job->groups == 1 || pairs >= LEAST_PAIRS);
}

// The limits of cuTensorMapEncodeIm2col and of its instruction.
static bool engine_unfolds_axis(const Axis *axis)
{
    return abs(axis->pad) <= INT8_MAX && abs(upper_corner(axis)) <= INT8_MAX && axis->stride <= 8 &&
           (axis->taps.value - 1) * axis->dilation <= UINT8_MAX;
}

static bool can_compute(const ImplicitKernel *kernel, const Device *device,
                        const ImplicitProduct *product, GemmMath math)
{
    // Some drivers make faulty maps of smaller images, which have little to gain.
    enum { LEAST_MAPPED_BYTES = 128 << 10 };
    const Unfolding *a = &product->a;
    if (kernel->shared_bytes > device->shared_bytes)
        return false;
    if (!kernel->uses_wgmma)
        return kernel->math == math && kernel->sums_places == product->sums_places;
    uint64_t images = a->places / a->h.places.value / a->w.places.value;
    return (math == GEMM_F16 || (math == GEMM_TF32 && !product->sums_places)) &&
           engine_unfolds_axis(&a->h) && engine_unfolds_axis(&a->w) &&
           images * a->image_pitch * element_bytes(a->array) >= LEAST_MAPPED_BYTES;
}

static float estimate(const Device *device, const ImplicitPlan *plan)
{
    const ImplicitKernel *kernel = plan->kernel;
    const GemmSchedule *schedule = &plan->product.schedule;
    uint64_t items = divide_up(schedule->items, device->multiprocessors);
    uint64_t rounds = divide_up(items, kernel->resident);
    // A round that is not full hides less latency, so each empty place costs part of an item.
    float paid = items + 0.4F * (rounds * kernel->resident - items);
    float item = (float)schedule->steps_per_split * kernel->cycles +
                 COST.output * kernel->tile_m * kernel->tile_n;
    int helpers = !!plan->a.bytes + !!plan->b.bytes + !!plan->partial_bytes;
    return paid * item + rounds * COST.round + helpers * COST.helper +
           (plan->a.bytes + plan->b.bytes) * COST.copied_byte +
           plan->partial_bytes * COST.partial_byte;
}

// Tries the numbers of splits that just fill the device one or a few times.
static void consider(const Device *device, const ImplicitKernel *kernel, ImplicitPlan plan,
                     ImplicitPlan *best)
{
    enum { MOST_FILLS = 6 };
    const Unfolding *output = &plan.product.destination.output;
    uint32_t tiles_m = divide_up(output->places, kernel->tile_m),
             tiles_n = divide_up(output->terms, kernel->tile_n);
    uint64_t tiles = (uint64_t)tiles_m * tiles_n * plan.groups;
    uint32_t steps =
        divide_up(depth_of(&plan.product), kernel->step_bytes / element_bytes(output->array));
    plan.kernel = kernel;
    for (unsigned fills = 0; fills <= MOST_FILLS; fills++) {
        uint32_t length = divide_up(steps, max_u64(fills * device->multiprocessors / tiles, 1));
        uint32_t splits = divide_up(steps, length);
        plan.partial_bytes =
            splits > 1 ? sizeof(float) * splits * plan.groups * output->places * output->terms : 0;
        if (plan.partial_bytes > MOST_PARTIAL_BYTES || (splits > 1 && output->terms > UINT16_MAX))
            return;
        plan.product.schedule = (GemmSchedule){.tiles_m = tiles_m,
                                               .tiles_n = tiles_n,
                                               .splits = splits,
                                               .items = tiles * splits,
                                               .steps = steps,
                                               .steps_per_split = length};
        plan.cycles = estimate(device, &plan);
        if (plan.cycles < best->cycles)
            *best = plan;
    }
}

bool plan_convolution(const Device *device, const Convolution *convolution, ImplicitPlan *plan)
{
    if (device->capability < 80 || !suits_products(convolution))
        return false;
    GemmMath math = convolution->job.x.array.is_half ? GEMM_F16
                    : convolution->allows_tf32       ? GEMM_TF32
                                                     : GEMM_F32;
    plan->cycles = INFINITY;
    for (int uses_wgmma = 0; uses_wgmma <= (device->capability == 90); uses_wgmma++) {
        ImplicitPlan lowered;
        if (!lower_convolution(convolution, uses_wgmma ? GEMM_SWIZZLE_BYTES : GEMM_CHUNK_BYTES,
                               &lowered))
            continue;
        for (const ImplicitKernel *kernel = KERNELS; kernel < KERNELS + COUNT_OF(KERNELS); kernel++)
            if (kernel->uses_wgmma == uses_wgmma &&
                can_compute(kernel, device, &lowered.product, math))
                consider(device, kernel, lowered, plan);
    }
    return plan->cycles < INFINITY;
}
