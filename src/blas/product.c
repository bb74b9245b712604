// Chooses how to multiply two views: with the device's fast product of plain matrices (src/gemm on
// a GPU, OpenBLAS on the CPU), with that on plain copies, or with the general kernel.
#include "blas/openblas.h"
#include "gemm/gemm.h"

extern const KernelFile product_kernels;

static Product transposed(Product job)
{
    job.out.c = matrix_transposed(job.out.c);
    job.out.d = matrix_transposed(job.out.d);
    job.out.bias = matrix_transposed(job.out.bias);
    return (Product){matrix_transposed(job.b), matrix_transposed(job.a), job.out};
}

static bool has_epilogue(const Outcome *out)
{
    return out->bias.data || out->activation;
}

static bool is_column_major(const Matrix *matrix)
{
    PlainForm form = plain_form(matrix);
    return form.is_plain && !form.is_transposed && !matrix->is_conjugated;
}

static CUresult multiply_generally(Work work, Product job)
{
    uint64_t tiles = tile_count(&job.out.d, PRODUCT_TILE, PRODUCT_TILE) * job.out.batch;
    return launch_in_precision(work, &product_kernels, "product", job.out.d.type, tiles,
                               BLOCK_THREADS, &job);
}

// The tuned product of a GPU

static bool describe(const Matrix *matrix, const Gemm *gemm, GemmMatrix *described)
{
    PlainForm form = plain_form(matrix);
    *described = (GemmMatrix){(CUdeviceptr)matrix->data + matrix->offset * type_size(matrix->type),
                              form.leading, matrix->batch_step};
    return form.is_plain && matrix->is_indirect == gemm->has_pointer_arrays &&
           !(matrix->is_indirect && matrix->offset);
}

// CUDA_ERROR_NOT_SUPPORTED if it cannot.
static CUresult multiply_tuned(Work work, const Product *job)
{
    static const GemmActivation activations[] = {[ACTIVATION_NONE] = GEMM_IDENTITY,
                                                 [ACTIVATION_RELU] = GEMM_RELU,
                                                 [ACTIVATION_GELU] = GEMM_GELU};
    const Outcome *out = &job->out;
    const Matrix *c = scalar_is(out->beta, 0) ? &out->d : &out->c;
    unsigned scalar = out->alpha.device           ? out->alpha.type
                      : out->beta.device          ? out->beta.type
                      : out->d.type == CUDA_R_32I ? CUDA_R_32I
                                                  : type_precision(out->d.type);
    Gemm gemm = {.m = out->d.rows,
                 .n = out->d.columns,
                 .k = job->a.columns,
                 .batch = out->batch,
                 .transpose_a = plain_form(&job->a).is_transposed,
                 .transpose_b = plain_form(&job->b).is_transposed,
                 .input = job->a.type,
                 .output = out->d.type,
                 .allow_tf32 = work.allows_tf32,
                 .has_pointer_arrays = out->d.is_indirect,
                 .alpha = {(CUdeviceptr)out->alpha.device, out->alpha.real, scalar},
                 .beta = {(CUdeviceptr)out->beta.device, out->beta.real, scalar},
                 .bias = (CUdeviceptr)out->bias.data,
                 .bias_type = out->bias.type,
                 .bias_stride = out->bias.batch_step,
                 .activation = activations[out->activation]};
    bool fits = describe(&job->a, &gemm, &gemm.a) && describe(&job->b, &gemm, &gemm.b) &&
                describe(c, &gemm, &gemm.c) && describe(&out->d, &gemm, &gemm.d) &&
                is_column_major(c) && is_column_major(&out->d) && c->type == out->d.type &&
                (!out->bias.data || out->bias.column_step == 0);
    return fits ? gemm_launch(work.queue, work.workspace, &gemm) : CUDA_ERROR_NOT_SUPPORTED;
}

// Staging

static CUresult multiply_real(Work work, Product job)
{
    CUresult result = multiply_tuned(work, &job);
    return result == CUDA_ERROR_NOT_SUPPORTED ? multiply_generally(work, job) : result;
}

// A column-major complex matrix, with a row for each part of each of its rows.
static Matrix as_reals(Matrix matrix)
{
    matrix.type = type_real(matrix.type);
    matrix.rows *= 2, matrix.offset *= 2, matrix.column_step *= 2, matrix.batch_step *= 2;
    matrix.row_step = 1;
    matrix.below = matrix.above = ALL_DIAGONALS;
    return matrix;
}

// One real product does it, once each column of A is followed by i times itself: Van Zee's 1m
// method. The scalars are on the host, and beta is real.
static CUresult multiply_complex(Work work, Product job)
{
    SCRATCH(a);
    SCRATCH(b);
    int64_t batch = job.out.batch;
    Matrix wide = {.type = job.a.type, .rows = job.a.rows, .columns = 2 * job.a.columns};
    TRY(temporary_matrix(&work, batch, &a, &wide));
    Matrix alternate = wide;
    alternate.columns /= 2, alternate.column_step *= 2;
    Scalar factor = job.out.alpha;
    for (int part = 0; part < 2; part++, alternate.offset += wide.column_step) {
        TRY(combine(work,
                    (Combination){.a = job.a, .out = update_of(alternate, factor, ZERO, batch)}));
        factor = (Scalar){.real = -factor.imaginary, .imaginary = factor.real};
    }
    if (!is_column_major(&job.b)) {
        Matrix original = job.b;
        TRY(temporary_matrix(&work, batch, &b, &job.b));
        TRY(copy_matrix(work, original, job.b, batch));
    }
    return multiply_real(work, (Product){as_reals(wide), as_reals(job.b),
                                         update_of(as_reals(job.out.d), ONE, job.out.beta, batch)});
}

static bool takes_scalars(Work work, const Outcome *out)
{
    return work.queue.device->is_cpu || !type_is_complex(out->d.type) ||
           (!out->alpha.device && !out->beta.device && out->beta.imaginary == 0);
}

// The matrices are plain, C is D, and there is no epilogue.
static CUresult multiply_plain(Work work, Product job)
{
    return work.queue.device->is_cpu         ? openblas_multiply(work, &job)
           : type_is_complex(job.out.d.type) ? multiply_complex(work, job)
                                             : multiply_real(work, job);
}

static bool is_ready(const Matrix *matrix, unsigned type)
{
    return matrix->type == type && plain_form(matrix).is_plain;
}

// Copies whichever of A and B is not plain, and leaves to another pass what else gemm cannot do.
static CUresult multiply_in_stages(Work work, Product job)
{
    Outcome out = job.out;
    unsigned type = type_precision(out.d.type);
    SCRATCH(a);
    SCRATCH(b);
    SCRATCH(d);
    if (!is_ready(&job.a, type))
        TRY(temporary_copy(&work, type, out.batch, &a, &job.a));
    if (!is_ready(&job.b, type))
        TRY(temporary_copy(&work, type, out.batch, &b, &job.b));

    Matrix result = out.d;
    if (result.type == type && is_column_major(&result) && takes_scalars(work, &out) &&
        (scalar_is(out.beta, 0) || matrix_is_same(&out.c, &result))) {
        job.out = update_of(result, out.alpha, out.beta, out.batch);
        out.alpha = ONE, out.beta = ZERO;
    } else {
        result.type = type;
        TRY(temporary_matrix(&work, out.batch, &d, &result));
        job.out = update_of(result, ONE, ZERO, out.batch);
    }
    TRY(multiply_plain(work, job));
    return d.data || has_epilogue(&out) ? combine(work, (Combination){.a = result, .out = out})
                                        : CUDA_SUCCESS;
}

// On a GPU, to reach the tuned product.
static bool is_worth_copying(Work work, const Product *job)
{
    enum { LEAST_SIDE = 32, LEAST_MULTIPLICATIONS = 1 << 24 };
    const Matrix *d = &job->out.d;
    double multiplications =
        (type_is_complex(d->type) ? 4.0 : 1.0) * d->rows * d->columns * job->a.columns;
    return work.queue.device->capability >= 80 && job->a.type == type_precision(d->type) &&
           !d->is_indirect && d->rows >= LEAST_SIDE && d->columns >= LEAST_SIDE &&
           multiplications >= LEAST_MULTIPLICATIONS;
}

static CUresult multiply_by_nothing(Work work, Outcome out)
{
    if (scalar_is(out.beta, 1) && matrix_is_same(&out.c, &out.d) && !has_epilogue(&out))
        return CUDA_SUCCESS;
    out.alpha = ZERO;
    return combine(work, (Combination){.out = out});
}

static CUresult multiply_column_by_row(Work work, Product job)
{
    Matrix rows = matrix_repeated(matrix_transposed(job.b), job.a.rows);
    return combine(work, (Combination){matrix_repeated(job.a, job.b.columns),
                                       matrix_transposed(rows), job.out, COMBINE_TIMES});
}

CUresult multiply(Work work, Product job)
{
    const Matrix *d = &job.out.d;
    unsigned type = type_precision(d->type);
    if (d->rows == 0 || d->columns == 0 || job.out.batch == 0)
        return CUDA_SUCCESS;
    if (job.a.columns == 0 || scalar_is(job.out.alpha, 0))
        return multiply_by_nothing(work, job.out);
    if (d->columns > 1 && matrix_is_row_major(d))
        job = transposed(job);

    bool has_openblas = work.queue.device->runs_native && openblas_can_multiply(&job);
    if (has_openblas && is_ready(&job.a, type) && is_ready(&job.b, type))
        return multiply_in_stages(work, job);
    if (d->columns == 1 || d->rows == 1)
        return multiply_vector(work, d->columns == 1 ? job : transposed(job));
    if (job.a.columns == 1 && matrix_is_dense(&job.a) && matrix_is_dense(&job.b))
        return multiply_column_by_row(work, job);
    if (has_openblas)
        return multiply_in_stages(work, job);
    if (work.queue.device->is_cpu)
        return multiply_generally(work, job);
    CUresult result = multiply_tuned(work, &job);
    if (result != CUDA_ERROR_NOT_SUPPORTED)
        return result;
    // Copies are only for speed, so a lack of room for them is no failure.
    result =
        is_worth_copying(work, &job) ? multiply_in_stages(work, job) : CUDA_ERROR_OUT_OF_MEMORY;
    return result == CUDA_ERROR_OUT_OF_MEMORY ? multiply_generally(work, job) : result;
}
