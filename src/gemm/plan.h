// The ways to compute a product, and the time that each should take.
#pragma once

#include "gemm/arguments.h"
#include "library/library.h"

// A row of kernels.def.
typedef struct {
    const char *name;
    unsigned target;
    bool uses_wgmma;
    GemmMath math;
    unsigned layout;
    unsigned tile_m, tile_n, step_bytes;
    unsigned threads, shared_bytes;
    unsigned resident, rate, lone_rate;
} GemmKernel;

extern const GemmKernel GEMM_KERNELS[];
extern const size_t GEMM_KERNEL_COUNT;

// One operand of a plan. The kernel reads it in `is_k_major` form.
typedef struct {
    bool is_k_major;
    uint64_t packed_bytes; // of its copy in the workspace; zero if it is read in place
} GemmPlannedOperand;

typedef struct {
    const GemmKernel *kernel;
    GemmSchedule schedule;
    GemmPlannedOperand a, b;
    uint64_t partial_bytes;
    GemmMath math;
    float microseconds;
} GemmPlan;

enum { GEMM_MOST_PLANS = 128 };

// Lists the plans for a product, of which there are none if it is to be declined.
size_t gemm_plans(const Device *device, const Gemm *gemm, GemmPlan plans[GEMM_MOST_PLANS]);

// Of those that need no more workspace than this; NULL if there is none.
const GemmPlan *gemm_fastest_plan(const GemmPlan *plans, size_t count, uint64_t workspace_bytes);

// `workspace` is aligned, and has room for the plan.
CUresult gemm_run(Queue queue, const Gemm *gemm, const GemmPlan *plan, CUdeviceptr workspace);

static inline uint64_t gemm_workspace_bytes(const GemmPlan *plan)
{
    return plan->a.packed_bytes + plan->b.packed_bytes + plan->partial_bytes;
}

static inline bool gemm_kernel_runs_on(const GemmKernel *kernel, const Device *device)
{
    return kernel->shared_bytes <= device->shared_bytes &&
           (kernel->target == 90 ? device->capability == 90 : device->capability >= kernel->target);
}

static inline unsigned gemm_sum_bytes(GemmMath math)
{
    return math == GEMM_F64 ? sizeof(double) : sizeof(float);
}

// A batch whose matrices are all the same one has only that to read.
static inline uint64_t gemm_distinct_matrices(const Gemm *gemm, const GemmMatrix *matrix)
{
    return gemm->has_pointer_arrays || matrix->stride ? gemm->batch : 1;
}

// The leading dimension of partial sums, which lets the epilogue write vectors.
static inline uint64_t gemm_partial_leading(const Gemm *gemm)
{
    return align_up(gemm->m, 4);
}

// The leading dimension of a packed operand.
static inline uint64_t gemm_padded(uint64_t length, unsigned element_bytes)
{
    return align_up(length, GEMM_CHUNK_BYTES / element_bytes);
}
