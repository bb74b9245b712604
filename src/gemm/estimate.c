// The model is an H100's, fitted to the times of every plan for some 500 shapes, as
// tests/gemm/survey.c measures them. Other cards enter only by their multiprocessors.
#include "gemm/estimate.h"

#include <math.h>

// One multiprocessor's multiply-adds in a cycle, at best.
static const float PEAKS[] = {[GEMM_F32] = 128,  [GEMM_F64] = 128,   [GEMM_TF32] = 1024,
                              [GEMM_F16] = 2048, [GEMM_BF16] = 2048, [GEMM_I8] = 4096};
static const float CYCLES_PER_MICROSECOND = 1980;

// In microseconds. Those of a helper kernel include one for the host, which takes scratch memory.
static const struct {
    float launch, round, memory_byte;
    float element_by_registers, element_by_itself; // of an operand that has no whole chunks
    float output_byte, output_element_by_itself;
    float packing, packed_byte;
    float reduction, reduced_split, reduced_element;
} COST = {
    .launch = 2.3F,
    .round = 1.0F,
    .memory_byte = 3.4e-7F,
    .element_by_registers = 4.0e-4F,
    .element_by_itself = 2.9e-5F,
    .output_byte = 2.6e-5F,
    .output_element_by_itself = 1.6e-4F,
    .packing = 2.8F,
    .packed_byte = 7.6e-7F,
    .reduction = 2.3F,
    .reduced_split = 2.9e-2F,
    .reduced_element = 9.5e-6F,
};

// An array of pointers is taken to hold aligned ones.
static bool is_read_in_chunks(const Gemm *gemm, const GemmPlan *plan, const GemmMatrix *matrix,
                              GemmPlannedOperand form, bool tile_is_k_major)
{
    uint64_t starts = matrix->leading * GEMM_ELEMENT_BYTES(plan->math) |
                      (gemm->has_pointer_arrays ? 0 : matrix->address);
    return form.packed_bytes || plan->kernel->uses_wgmma ||
           (form.is_k_major == tile_is_k_major && starts % GEMM_CHUNK_BYTES == 0);
}

static float output_bytes(const Gemm *gemm, const GemmPlan *plan)
{
    if (plan->partial_bytes || gemm->output != gemm->input)
        return gemm_sum_bytes(plan->math);
    return GEMM_ELEMENT_BYTES(plan->math);
}

// What the busiest multiprocessor takes. It runs its items in rounds of as many as are resident.
static float computing_time(const Device *device, const Gemm *gemm, const GemmPlan *plan)
{
    const GemmKernel *kernel = plan->kernel;
    unsigned element_bytes = GEMM_ELEMENT_BYTES(plan->math);
    float depth = (float)plan->schedule.steps_per_split * kernel->step_bytes / element_bytes;
    float at_peak =
        depth * kernel->tile_m * kernel->tile_n / PEAKS[plan->math] / CYCLES_PER_MICROSECOND;

    // A round of one item multiplies at the lone rate, and a full one at the full rate.
    float alone = at_peak * 100 / kernel->lone_rate;
    float full = at_peak * 100 / kernel->rate * kernel->resident;
    float per_item = kernel->resident > 1 ? (full - alone) / (kernel->resident - 1) : alone;
    float per_round = COST.round + alone - per_item;

    unsigned slow_rows = 0;
    if (!is_read_in_chunks(gemm, plan, &gemm->a, plan->a, kernel->layout & GEMM_A_K_MAJOR))
        slow_rows += kernel->tile_m;
    if (!is_read_in_chunks(gemm, plan, &gemm->b, plan->b, kernel->layout & GEMM_B_K_MAJOR))
        slow_rows += kernel->tile_n;
    if (element_bytes < 4)
        per_round += depth * slow_rows * COST.element_by_registers; // the items wait together
    else
        per_item += depth * slow_rows * COST.element_by_itself;

    bool writes_vectors = plan->partial_bytes || gemm->d.leading % 4 == 0;
    per_item += min_u64(gemm->m, kernel->tile_m) * min_u64(gemm->n, kernel->tile_n) *
                (output_bytes(gemm, plan) * COST.output_byte +
                 (writes_vectors ? 0 : COST.output_element_by_itself));

    uint64_t items = divide_up(plan->schedule.items, device->multiprocessors);
    return items * per_item + divide_up(items, kernel->resident) * per_round;
}

float gemm_estimate(const Device *device, const Gemm *gemm, const GemmPlan *plan)
{
    float outputs = (float)gemm->m * gemm->n * gemm->batch, splits = plan->schedule.splits;
    float inputs = (float)(gemm->m + gemm->n) * gemm->k * gemm->batch;
    float moving = COST.memory_byte * (inputs * GEMM_ELEMENT_BYTES(plan->math) +
                                       outputs * splits * output_bytes(gemm, plan));
    float computing = computing_time(device, gemm, plan);

    // The two overlap, but not wholly.
    float time = COST.launch + cbrtf(computing * computing * computing + moving * moving * moving);
    if (plan->a.packed_bytes || plan->b.packed_bytes)
        time += COST.packing + (plan->a.packed_bytes + plan->b.packed_bytes) * COST.packed_byte;
    if (plan->partial_bytes)
        time += COST.reduction + splits * COST.reduced_split + outputs * COST.reduced_element;
    return time;
}
