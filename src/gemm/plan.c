// Lists the plans for a product: each kernel that can take it, with the copies that the kernel
// needs, and with k split so as to fill the device.
#include "gemm/plan.h"

#include "gemm/estimate.h"

#include <math.h>

#define QUOTED(name) #name
#define NAME_OF(name) QUOTED(name)

#define STAGED(math_, layout_, m, n, depth, warp_m, warp_n, stages, resident_, rate_, lone) \
    {.name = NAME_OF(STAGED_NAME(math_, layout_, m, n, depth, warp_m, warp_n, stages)),     \
     .target = TARGET,                                                                      \
     .math = GEMM_##math_,                                                                  \
     .layout = GEMM_LAYOUT_##layout_,                                                       \
     .tile_m = (m),                                                                         \
     .tile_n = (n),                                                                         \
     .step_bytes = (depth) * GEMM_ELEMENT_BYTES(GEMM_##math_),                              \
     .threads = (m) / (warp_m) * (n) / (warp_n) * 32,                                       \
     .shared_bytes =                                                                        \
         (stages) *                                                                         \
         (GEMM_TILE_BYTES(GEMM_##math_, m, depth, GEMM_LAYOUT_##layout_ & GEMM_A_K_MAJOR) + \
          GEMM_TILE_BYTES(GEMM_##math_, n, depth, GEMM_LAYOUT_##layout_ & GEMM_B_K_MAJOR)), \
     .resident = (resident_),                                                               \
     .rate = (rate_),                                                                       \
     .lone_rate = (lone)},

#define WARPGROUP(family, m, n, stages, resident_, rate_, lone) \
    {.name = NAME_OF(WARPGROUP_NAME(family, m, n, stages)),     \
     .target = TARGET,                                          \
     .uses_wgmma = true,                                        \
     .math = GEMM_##family,                                     \
     .tile_m = (m),                                             \
     .tile_n = (n),                                             \
     .step_bytes = GEMM_SWIZZLE_BYTES,                          \
     .threads = GEMM_WARPGROUP_BLOCK_THREADS(n),                \
     .shared_bytes = GEMM_WARPGROUP_BLOCK_BYTES(m, n, stages),  \
     .resident = (resident_),                                   \
     .rate = (rate_),                                           \
     .lone_rate = (lone)},

const GemmKernel GEMM_KERNELS[] = {
#define TARGET 80
#include "gemm/kernels.def"
#undef TARGET
#define TARGET 90
#include "gemm/kernels.def"
};

const size_t GEMM_KERNEL_COUNT = COUNT_OF(GEMM_KERNELS);

enum {
    LARGEST_SIZE = INT32_MAX - 4096, // leaves room for the overhang of the last tiles
    MOST_WORKSPACE = 128 << 20,      // which is what the pool of scratch memory keeps
};

static const struct {
    cudaDataType input, output, scalar;
    GemmMath math;
} TYPES[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, GEMM_F32},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, GEMM_F64},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, GEMM_F16},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, GEMM_F16},
    {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, GEMM_F16},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, GEMM_BF16},
    {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, GEMM_BF16},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, GEMM_I8},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32F, GEMM_I8},
    {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, GEMM_I8},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, GEMM_I8},
};

// The plans so far, for one product.
typedef struct {
    const Device *device;
    const Gemm *gemm;
    GemmMath math;
    int64_t k; // zero if A and B are known not to be read
    GemmPlan *plans;
    size_t count;
} Planner;

static bool find_math(const Device *device, const Gemm *gemm, GemmMath *math)
{
    bool rounds = gemm->allow_tf32 && !device->forbids_tf32;
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (TYPES[i].input == gemm->input && TYPES[i].output == gemm->output &&
            TYPES[i].scalar == gemm->alpha.type) {
            *math = TYPES[i].math == GEMM_F32 && rounds ? GEMM_TF32 : TYPES[i].math;
            return true;
        }
    return false;
}

static bool is_in_range(int64_t size, int64_t least)
{
    return size >= least && size <= LARGEST_SIZE;
}

static bool is_accepted(const Gemm *gemm)
{
    bool computes_in_float = gemm->alpha.type == CUDA_R_32F || gemm->alpha.type == CUDA_R_16F;
    return is_in_range(gemm->m, 1) && is_in_range(gemm->n, 1) && is_in_range(gemm->k, 0) &&
           is_in_range(gemm->batch, 1) && (gemm->activation != GEMM_GELU || computes_in_float) &&
           (!gemm->bias || gemm->bias_type == gemm->output || gemm->bias_type == gemm->alpha.type);
}

static bool can_multiply(const Planner *planner, const GemmKernel *kernel)
{
    GemmMath math = planner->math;
    if (kernel->uses_wgmma)
        return planner->k > 0 &&
               (kernel->math == GEMM_I8 ? math == GEMM_I8 : math >= GEMM_TF32 && math != GEMM_I8);
    const Gemm *gemm = planner->gemm;
    unsigned layout = gemm->transpose_a * GEMM_A_K_MAJOR | !gemm->transpose_b * GEMM_B_K_MAJOR;
    return kernel->math == math && (kernel->layout == layout || kernel->layout & GEMM_TRANSPOSES);
}

// Whether every line of every matrix is known to begin a chunk. Tensor maps also limit the steps.
static bool is_aligned(const Planner *planner, const GemmMatrix *matrix)
{
    uint64_t bytes = GEMM_ELEMENT_BYTES(planner->math);
    uint64_t stride = planner->gemm->batch > 1 ? matrix->stride : 0;
    uint64_t steps = matrix->leading * bytes | stride * bytes;
    return !planner->gemm->has_pointer_arrays &&
           (matrix->address | steps) % GEMM_CHUNK_BYTES == 0 && steps >> 40 == 0;
}

// The form that the fast loaders take: aligned, and k-major unless the elements have 16 bits.
static GemmPlannedOperand fast_form(const Planner *planner, const GemmMatrix *matrix, int64_t rows,
                                    bool is_k_major)
{
    unsigned bytes = GEMM_ELEMENT_BYTES(planner->math);
    GemmPlannedOperand form = {.is_k_major = is_k_major || bytes != 2};
    if (form.is_k_major == is_k_major && is_aligned(planner, matrix))
        return form;
    int64_t length = form.is_k_major ? planner->k : rows;
    int64_t lines = form.is_k_major ? rows : planner->k;
    double size = (double)gemm_padded(length, bytes) * bytes * lines *
                  gemm_distinct_matrices(planner->gemm, matrix);
    form.packed_bytes = align_up(fmin(size, MOST_WORKSPACE + 1), SCRATCH_ALIGNMENT);
    return form;
}

static void add_plan(Planner *planner, GemmPlan plan)
{
    if (gemm_workspace_bytes(&plan) > MOST_WORKSPACE || planner->count == GEMM_MOST_PLANS)
        return;
    plan.microseconds = gemm_estimate(planner->device, planner->gemm, &plan);
    planner->plans[planner->count++] = plan;
}

// With k whole, and split so that there are about so many quarters of an item to a multiprocessor.
static void add_splits(Planner *planner, GemmPlan plan)
{
    static const unsigned QUARTERS[] = {0, 1, 2, 4, 8, 12, 16, 32};
    const Gemm *gemm = planner->gemm;
    const GemmKernel *kernel = plan.kernel;
    GemmSchedule *schedule = &plan.schedule;
    schedule->tiles_m = divide_up(gemm->m, kernel->tile_m);
    schedule->tiles_n = divide_up(gemm->n, kernel->tile_n);
    schedule->steps = divide_up(planner->k * GEMM_ELEMENT_BYTES(plan.math), kernel->step_bytes);
    if ((double)schedule->tiles_m * schedule->tiles_n * gemm->batch > LARGEST_SIZE)
        return;

    uint32_t tiles = schedule->tiles_m * schedule->tiles_n * gemm->batch;
    uint32_t places = planner->device->multiprocessors;
    unsigned sum_bytes = gemm_sum_bytes(plan.math);
    for (size_t i = 0; i < COUNT_OF(QUARTERS); i++) {
        uint32_t wanted = max_u64(QUARTERS[i] * places / 4 / tiles, 1);
        uint32_t steps = divide_up(schedule->steps, wanted);
        uint32_t splits = steps ? divide_up(schedule->steps, steps) : 1;
        if (splits == schedule->splits)
            continue;
        schedule->steps_per_split = steps;
        schedule->splits = splits;
        schedule->items = tiles * splits;
        if (splits > 1)
            plan.partial_bytes =
                gemm_partial_leading(gemm) * sum_bytes * gemm->n * gemm->batch * splits;
        add_plan(planner, plan);
    }
}

size_t gemm_plans(const Device *device, const Gemm *gemm, GemmPlan plans[GEMM_MOST_PLANS])
{
    Planner planner = {.device = device, .gemm = gemm, .plans = plans};
    if (!find_math(device, gemm, &planner.math) || !is_accepted(gemm))
        return 0;
    planner.k = gemm->alpha.address || gemm->alpha.value != 0 ? gemm->k : 0;

    GemmPlan in_place = {.math = planner.math,
                         .a.is_k_major = gemm->transpose_a,
                         .b.is_k_major = !gemm->transpose_b};
    GemmPlan fast = {.math = planner.math,
                     .a = fast_form(&planner, &gemm->a, gemm->m, in_place.a.is_k_major),
                     .b = fast_form(&planner, &gemm->b, gemm->n, in_place.b.is_k_major)};
    // A staged kernel copies wider elements asynchronously, however they lie.
    bool staging_gains = GEMM_ELEMENT_BYTES(planner.math) < 4 && gemm_workspace_bytes(&fast) > 0;

    for (const GemmKernel *kernel = GEMM_KERNELS; kernel < GEMM_KERNELS + GEMM_KERNEL_COUNT;
         kernel++) {
        if (!can_multiply(&planner, kernel) || !gemm_kernel_runs_on(kernel, device))
            continue;
        in_place.kernel = fast.kernel = kernel;
        if (!kernel->uses_wgmma)
            add_splits(&planner, in_place);
        if (kernel->uses_wgmma || staging_gains)
            add_splits(&planner, fast);
    }
    return planner.count;
}

const GemmPlan *gemm_fastest_plan(const GemmPlan *plans, size_t count, uint64_t workspace_bytes)
{
    const GemmPlan *best = NULL;
    for (const GemmPlan *plan = plans; plan < plans + count; plan++)
        if (gemm_workspace_bytes(plan) <= workspace_bytes &&
            (!best || plan->microseconds < best->microseconds))
            best = plan;
    return best;
}
