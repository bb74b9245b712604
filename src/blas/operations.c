// Scalars, temporary memory, and the operations that need little planning.
#include "blas/operations.h"

#include <limits.h>
#include <math.h>
#include <string.h>

extern const KernelFile combine_kernels, pair_kernels, reduce_kernels;

// Scalars

static double half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

Scalar scalar_at(const void *address, unsigned type)
{
    union {
        ScalarBytes wide;
        uint16_t narrow;
    } value = {.wide.doubles = {0, 0}};
    memcpy(&value, address, type_size(type));
    switch (type) {
    case CUDA_R_16F: return (Scalar){.real = half_value(value.narrow)};
    case CUDA_R_16BF:
        return (Scalar){.real = (ScalarBytes){.integer = (uint32_t)value.narrow << 16}.floats[0]};
    case CUDA_R_32I: return (Scalar){.real = value.wide.integer};
    case CUDA_R_32F:
    case CUDA_C_32F:
        return (Scalar){.real = value.wide.floats[0], .imaginary = value.wide.floats[1]};
    default: return (Scalar){.real = value.wide.doubles[0], .imaginary = value.wide.doubles[1]};
    }
}

ScalarBytes scalar_bytes(Scalar scalar, unsigned type)
{
    if (scalar.device) {
        Scalar value = scalar_at(scalar.device, scalar.type);
        scalar = scalar.is_conjugated ? scalar_conjugate(value) : value;
    }
    switch (type_real(type)) {
    case CUDA_R_32I: return (ScalarBytes){.integer = scalar.real};
    case CUDA_R_32F: return (ScalarBytes){.floats = {scalar.real, scalar.imaginary}};
    default: return (ScalarBytes){.doubles = {scalar.real, scalar.imaginary}};
    }
}

// Temporary memory

CUresult temporary_matrix(Work *work, int64_t batch, Scratch *scratch, Matrix *matrix)
{
    unsigned size = type_size(matrix->type);
    int64_t leading = align_up(matrix->rows, PACK_BYTES / size), each, bytes;
    if (__builtin_mul_overflow(leading, matrix->columns, &each) ||
        __builtin_mul_overflow(each, batch * size, &bytes))
        return CUDA_ERROR_OUT_OF_MEMORY;
    TRY(temporary_take(work, bytes, scratch));
    *matrix = matrix_dense(scratch->data, matrix->type, matrix->rows, matrix->columns, leading);
    matrix->batch_step = batch > 1 ? each : 0;
    return CUDA_SUCCESS;
}

CUresult temporary_copy(Work *work, unsigned type, int64_t batch, Scratch *scratch, Matrix *matrix)
{
    if (!matrix->is_indirect && !matrix->batch_step)
        batch = 1;
    // The copy lies as the original does, so that making it transposes nothing.
    bool is_turned = matrix->columns > 1 && matrix_is_row_major(matrix);
    Matrix from = is_turned ? matrix_transposed(*matrix) : *matrix, to = from;
    to.type = type;
    TRY(temporary_matrix(work, batch, scratch, &to));
    *matrix = is_turned ? matrix_transposed(to) : to;
    return copy_matrix(*work, from, to, batch);
}

// Launches

char precision_letter(unsigned type)
{
    static const char letters[] = {
        [CUDA_R_32F] = 's', [CUDA_R_64F] = 'd', [CUDA_C_32F] = 'c', [CUDA_C_64F] = 'z'};
    return letters[type_precision(type)];
}

CUresult launch_in_precision(Work work, const KernelFile *file, const char *stem, unsigned type,
                             uint64_t blocks, unsigned threads, const void *job)
{
    if (blocks > INT_MAX) {
        complain("cuBLAS cannot run a problem of more than 2^31 tiles");
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    char name[32];
    memcpy(stpcpy(name, stem), (char[]){'_', precision_letter(type), 0}, 3);
    return kernel_launch(work.queue, file, name, (Launch){.grid = {blocks}, .block = {threads}},
                         ARGUMENTS(job));
}

bool has_packs(const Matrix *matrix)
{
    uint64_t steps =
        matrix->offset | matrix->batch_step | (matrix->columns > 1 ? matrix->column_step : 0);
    return matrix->type == type_precision(matrix->type) && matrix->row_step == 1 &&
           !matrix->is_indirect &&
           ((uintptr_t)matrix->data | steps * type_size(matrix->type)) % PACK_BYTES == 0;
}

PlainForm plain_form(const Matrix *matrix)
{
    if (!matrix_is_dense(matrix))
        return (PlainForm){0};
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        Matrix stored = is_transposed ? matrix_transposed(*matrix) : *matrix;
        if (stored.rows > 1 && stored.row_step != 1)
            continue;
        if (stored.column_step >= stored.rows || stored.columns == 1)
            return (PlainForm){true, is_transposed,
                               stored.columns > 1 ? stored.column_step : stored.rows};
    }
    return (PlainForm){0};
}

// Operations

// One that is not given has no rows.
static bool runs_down(const Matrix *matrix)
{
    return matrix->rows == 0 || (matrix_is_dense(matrix) && matrix->row_step == 1);
}

CUresult combine(Work work, Combination job)
{
    // Whole tiles of C are read, and a mirror would lead into those that other blocks write.
    job.out.c.mirror = MIRROR_ZERO;
    const Matrix *d = &job.out.d;
    if (runs_down(&job.a) && (job.how == COMBINE_FIRST || matrix_is_dense(&job.b)) &&
        runs_down(&job.out.c) && runs_down(d) && runs_down(&job.out.bias))
        return launch_in_precision(
            work, &combine_kernels, "combine_plain", d->type,
            tile_count(d, BLOCK_THREADS, COMBINE_PLAIN_WIDTH) * job.out.batch, BLOCK_THREADS, &job);
    return launch_in_precision(work, &combine_kernels, "combine", d->type,
                               tile_count(d, COMBINE_TILE, COMBINE_TILE) * job.out.batch,
                               BLOCK_THREADS, &job);
}

CUresult copy_matrix(Work work, Matrix from, Matrix to, int64_t batch)
{
    return combine(work, (Combination){.a = from, .out = update_of(to, ONE, ZERO, batch)});
}

static unsigned elements_at_once(bool in_packs, const Matrix *vector)
{
    return in_packs ? PACK_BYTES / type_size(vector->type) : 1;
}

CUresult change_pair(Work work, Pair job)
{
    job.has_packs = has_packs(&job.x) && (job.how == PAIR_SCALE || has_packs(&job.y));
    uint64_t blocks =
        divide_up(job.x.rows, BLOCK_THREADS * elements_at_once(job.has_packs, &job.x));
    return launch_in_precision(work, &pair_kernels, "pair", job.x.type, blocks, BLOCK_THREADS,
                               &job);
}

CUresult reduce(Work work, Reduction job)
{
    // Below a few loads for each thread, a second launch costs more than it saves.
    enum { LEAST_LOADS = 8, BLOCKS_FOR_MULTIPROCESSOR = 4 };
    static const char *const stems[] = {[REDUCE_DOT] = "dot",
                                        [REDUCE_NORM] = "norm",
                                        [REDUCE_MAGNITUDES] = "magnitudes",
                                        [REDUCE_LARGEST] = "extreme",
                                        [REDUCE_SMALLEST] = "extreme"};
    job.has_packs = has_packs(&job.x) && (job.how != REDUCE_DOT || has_packs(&job.y));
    uint64_t loads = divide_up(job.x.rows, elements_at_once(job.has_packs, &job.x));
    unsigned blocks = min_u64(divide_up(loads, LEAST_LOADS * BLOCK_THREADS),
                              BLOCKS_FOR_MULTIPROCESSOR * work.queue.device->multiprocessors);
    SCRATCH(partials);
    if (blocks > 1) {
        TRY(temporary_take(&work, blocks * PARTIAL_BYTES, &partials));
        job.partials = partials.data;
        TRY(launch_in_precision(work, &reduce_kernels, stems[job.how], job.x.type, blocks,
                                BLOCK_THREADS, &job));
        job.partial_count = blocks;
    }
    return launch_in_precision(work, &reduce_kernels, stems[job.how], job.x.type, 1, BLOCK_THREADS,
                               &job);
}
