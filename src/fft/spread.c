// Where the parts of a spread array lie, and copies between them.
#include "fft/spread.h"

// The first devices take one more where the count does not divide.
static Band deal(uint64_t count, unsigned device_count, unsigned device)
{
    uint64_t each = count / device_count, extra = count % device_count;
    uint64_t first = device * each + min_u64(device, extra);
    return (Band){first, first + each + (device < extra)};
}

// A batch has a row for each transform. Only a batch has arrays that are not laid out for use in
// place.
Matrix matrix_of(const Problem *problem, cufftXtSubFormat format)
{
    const uint64_t *lengths = problem->lengths;
    unsigned real = real_bytes(problem->is_double), rank = problem->rank;
    Problem in_place = problem_in_place(*problem);
    if (is_batch(problem)) {
        const Problem *layout = format < CUFFT_XT_FORMAT_INPLACE ? problem : &in_place;
        End end = format == CUFFT_XT_FORMAT_OUTPUT ? OUT : IN;
        return (Matrix){lengths[BATCH], 1, layout->strides[end][BATCH] * real};
    }
    if (rank == 1) {
        uint64_t rows = UINT64_C(1) << trailing_zeros(lengths[0]) / 2;
        return (Matrix){rows, lengths[0] / rows, 2 * real};
    }
    End spectrum = end_is_real(problem, IN) ? OUT : IN;
    return (Matrix){lengths[rank - 1], stored_length(problem, spectrum, rank - 2),
                    problem->strides[spectrum][rank - 2] * real};
}

static uint64_t matrix_bytes(Matrix matrix)
{
    return matrix.rows * matrix.columns * matrix.cell_bytes;
}

cufftResult spread_check(const Problem *problem, unsigned device_count)
{
    if (!problem->is_packed)
        return refuse_feature("advanced layouts on several devices");
    if (is_batch(problem) || problem->rank > 1)
        return CUFFT_SUCCESS;
    if (problem->kind != COMPLEX_TO_COMPLEX)
        return refuse_feature("a single real 1-D transform on several devices");
    // cufftXt1dFactors can describe nothing else.
    uint64_t length = problem->lengths[0];
    bool divides = (length & (length - 1)) == 0 &&
                   matrix_of(problem, CUFFT_XT_FORMAT_INPLACE).columns % device_count == 0;
    return divides ? CUFFT_SUCCESS : CUFFT_INVALID_SIZE;
}

Share spread_share(const Problem *problem, unsigned device_count, unsigned device)
{
    Share share = {*problem, 0};
    Band band = deal(problem->lengths[BATCH], device_count, device);
    share.problem.lengths[BATCH] = band.end - band.first;
    if (!is_batch(problem) && device == 0)
        share.gathered_bytes =
            align_up(matrix_bytes(matrix_of(problem, CUFFT_XT_FORMAT_INPLACE)), SCRATCH_ALIGNMENT);
    return share;
}

// Rectangles

static uint64_t width(Band band)
{
    return band.end - band.first;
}

uint64_t rectangle_bytes(Rectangle rectangle)
{
    return width(rectangle.rows) * width(rectangle.bytes);
}

static Rectangle all_of(Matrix matrix)
{
    return (Rectangle){.rows = {0, matrix.rows}, .bytes = {0, matrix.columns * matrix.cell_bytes}};
}

Rectangle part_of(const Plan *plan, cufftXtSubFormat format, unsigned device)
{
    Matrix matrix = matrix_of(&plan->problem, format);
    Rectangle part = all_of(matrix);
    if (format != CUFFT_XT_FORMAT_INPLACE_SHUFFLED || is_batch(&plan->problem)) {
        part.rows = deal(matrix.rows, plan->member_count, device);
    } else {
        Band columns = deal(matrix.columns, plan->member_count, device);
        part.bytes = (Band){columns.first * matrix.cell_bytes, columns.end * matrix.cell_bytes};
    }
    return part;
}

Array whole_array(const Plan *plan, cufftXtSubFormat format, void *memory)
{
    Array array = {{all_of(matrix_of(&plan->problem, format))}, .count = 1};
    array.parts[0].memory = memory;
    return array;
}

cufftResult check_format(const Plan *plan, cufftXtSubFormat format)
{
    const Problem *problem = &plan->problem;
    bool is_long = problem->rank == 1 && !is_batch(problem);
    if (format > (is_long ? CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED : CUFFT_XT_FORMAT_INPLACE_SHUFFLED))
        return CUFFT_INVALID_VALUE;
    if (format < CUFFT_XT_FORMAT_INPLACE && !is_batch(problem) &&
        problem->kind != COMPLEX_TO_COMPLEX)
        return refuse_feature("a single real transform out of place on several devices");
    return CUFFT_SUCCESS;
}

cufftResult described_array(const Plan *plan, const cudaLibXtDesc *descriptor,
                            cufftXtSubFormat format, Array *array)
{
    const cudaXtDesc *memory = descriptor->descriptor;
    if (!memory || memory->nGPUs != (int)plan->member_count)
        return CUFFT_INVALID_VALUE;
    TRY(check_format(plan, format));
    array->count = plan->member_count;
    array->is_transposed = format == CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;
    for (unsigned i = 0; i < array->count; i++) {
        array->parts[i] = part_of(plan, format, i);
        array->parts[i].memory = memory->data[i];
        if (memory->GPUs[i] != plan->members[i].queue.device->ordinal)
            return CUFFT_INVALID_DEVICE;
        if (memory->size[i] < rectangle_bytes(array->parts[i]))
            return CUFFT_INVALID_VALUE;
    }
    return CUFFT_SUCCESS;
}

static Band overlap(Band a, Band b)
{
    uint64_t first = max_u64(a.first, b.first);
    return (Band){first, max_u64(first, min_u64(a.end, b.end))};
}

static char *corner_in(Rectangle outer, Rectangle inner)
{
    return outer.memory + (inner.rows.first - outer.rows.first) * width(outer.bytes) +
           (inner.bytes.first - outer.bytes.first);
}

static CUresult copy_overlap(Rectangle to, Rectangle from, CUstream stream)
{
    Rectangle both = {overlap(to.rows, from.rows), overlap(to.bytes, from.bytes), NULL};
    if (rectangle_bytes(both) == 0)
        return CUDA_SUCCESS;
    return copy_runs(stream, corner_in(to, both), width(to.bytes), corner_in(from, both),
                     width(from.bytes), width(both.bytes), width(both.rows));
}

// Between a part of a transposed array and the whole of a plain one.
static CUresult copy_transposed(Rectangle part, Rectangle whole, bool is_to_part, uint64_t cell,
                                CUstream stream)
{
    uint64_t pitch = width(whole.rows) * cell, count = width(part.bytes) / cell;
    for (uint64_t row = part.rows.first; row < part.rows.end; row++) {
        char *packed = corner_in(part, (Rectangle){.rows.first = row});
        char *spaced = whole.memory + row * cell;
        TRY(is_to_part ? copy_runs(stream, packed, cell, spaced, pitch, cell, count)
                       : copy_runs(stream, spaced, pitch, packed, cell, cell, count));
    }
    return CUDA_SUCCESS;
}

static CUresult copy_parts(const Array *to, const Array *from, uint64_t cell, CUstream stream)
{
    for (const Rectangle *a = to->parts; a < to->parts + to->count; a++)
        for (const Rectangle *b = from->parts; b < from->parts + from->count; b++)
            if (to->is_transposed == from->is_transposed)
                TRY(copy_overlap(*a, *b, stream));
            else if (to->is_transposed)
                TRY(copy_transposed(*a, *b, true, cell, stream));
            else
                TRY(copy_transposed(*b, *a, false, cell, stream));
    return CUDA_SUCCESS;
}

cufftResult copy_array(const Plan *plan, const Array *to, const Array *from)
{
    if (to->is_transposed != from->is_transposed && to->count == from->count)
        return refuse_feature(
            "copies between CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED and another format");
    TRY(member_enter(&plan->members[0]));
    CUresult result =
        copy_parts(to, from, complex_bytes(plan->problem.is_double), plan->members[0].queue.stream);
    context_pop();
    return status_of(result, CUFFT_EXEC_FAILED);
}
