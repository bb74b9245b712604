// LU and QR factors of a batch of small matrices, and what is solved with them.
#include "blas/call.h"

extern const KernelFile factor_kernels;

// A block for each matrix, with about as many threads as one step can use.
static CUresult run_kernel(const Call *call, const char *stem, Factoring job)
{
    unsigned threads = job.a.rows * job.a.columns <= 256 ? WARP_LANES : BLOCK_THREADS;
    return launch_in_precision(call->work, &factor_kernels, stem, job.a.type, call->batchCount,
                               threads, &job);
}

static Matrix square_of(Call *call, const Operand *operand)
{
    return matrix_of(call, operand, CUBLAS_OP_N, call->n, call->n);
}

// One of LU's or QR's triangles.
static Matrix triangle(Matrix factors, cublasFillMode_t which)
{
    factors.has_unit_diagonal = which == CUBLAS_FILL_MODE_LOWER;
    *(factors.has_unit_diagonal ? &factors.above : &factors.below) = 0;
    return factors;
}

// `length` integers for each matrix.
static Use integers_of(const Operand *operand, int64_t length, Usage usage)
{
    Matrix integers = matrix_dense(operand->data, CUDA_R_32I, length, 1, length);
    integers.batch_step = length;
    return (Use){operand, integers, usage, 0};
}

// For the routines that also tell the host which parameter is illegal, as LAPACK does.
static Status begin_and_inform(Call *call)
{
    int *info = call->info.data;
    call_check(call, &call->info, info);
    if (info)
        *info = call->illegal ? call->routine->parameters - call->illegal - 1 : 0;
    return call_begin(call);
}

static CUresult solve_factored(const Call *call, int64_t op, Matrix lu, int *pivots, Matrix b)
{
    Matrix lower = matrix_under(op, triangle(lu, CUBLAS_FILL_MODE_LOWER));
    Matrix upper = matrix_under(op, triangle(lu, CUBLAS_FILL_MODE_UPPER));
    Factoring exchange = {.a = b, .pivots = pivots, .undoes_pivots = op};
    if (pivots && !op)
        TRY(run_kernel(call, "permute", exchange));
    TRY(solve(call->work, op ? upper : lower, b, call->batchCount));
    TRY(solve(call->work, op ? lower : upper, b, call->batchCount));
    return pivots && op ? run_kernel(call, "permute", exchange) : CUDA_SUCCESS;
}

static CUresult invert_factored(const Call *call, Matrix lu, int *pivots, Matrix inverse)
{
    Matrix identity = matrix_ones(call->n, call->n);
    identity.below = identity.above = 0;
    TRY(copy_matrix(call->work, identity, inverse, call->batchCount));
    return solve_factored(call, CUBLAS_OP_N, lu, pivots, inverse);
}

// Without pivots it exchanges no rows.
Status blas_getrf(Call *call)
{
    Factoring job = {
        .a = square_of(call, &call->A), .pivots = call->pivots.data, .infos = call->infos.data};
    call_check(call, &call->infos, job.infos || !job.pivots);
    TRY(call_begin(call));
    if (call->n == 0 || !job.pivots || !openblas_has(call))
        return status_of(run_kernel(call, "factor_lu", job));
    return openblas_forward(call, (Forwarding){.uses = {{&call->A, job.a, UPDATES, 0},
                                                        integers_of(&call->pivots, call->n, WRITES),
                                                        integers_of(&call->infos, 1, WRITES)},
                                               .repeats_size = true});
}

Status blas_getrs(Call *call)
{
    Matrix lu = square_of(call, &call->A),
           b = matrix_of(call, &call->B, CUBLAS_OP_N, call->n, call->nrhs);
    TRY(begin_and_inform(call));
    if (call->n == 0 || call->nrhs == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (!call->pivots.data || !openblas_has(call))
        return status_of(solve_factored(call, call->trans, lu, call->pivots.data, b));
    return openblas_forward(call, (Forwarding){.uses = {{&call->A, lu, READS, 0},
                                                        integers_of(&call->pivots, call->n, READS),
                                                        {&call->B, b, UPDATES, 0}}});
}

Status blas_getri(Call *call)
{
    Matrix lu = square_of(call, &call->A), inverse = square_of(call, &call->C);
    call_check(call, &call->infos, call->infos.data);
    TRY(call_begin(call));
    TRY(status_of(run_kernel(call, "find_zero", (Factoring){.a = lu, .infos = call->infos.data})));
    return status_of(invert_factored(call, lu, call->pivots.data, inverse));
}

Status blas_matinv(Call *call)
{
    Matrix lu = square_of(call, &call->A), inverse = square_of(call, &call->C);
    call_check(call, &call->infos, call->infos.data);
    TRY(call_begin(call));
    SCRATCH(factors);
    SCRATCH(pivots);
    TRY(status_of(temporary_copy(&call->work, lu.type, call->batchCount, &factors, &lu)));
    TRY(status_of(temporary_take(&call->work, call->n * call->batchCount * sizeof(int), &pivots)));
    TRY(status_of(
        run_kernel(call, "factor_lu",
                   (Factoring){.a = lu, .pivots = pivots.data, .infos = call->infos.data})));
    return status_of(invert_factored(call, lu, pivots.data, inverse));
}

Status blas_geqrf(Call *call)
{
    call->tau.step = 1;
    Factoring job = {.a = matrix_of(call, &call->A, CUBLAS_OP_N, call->m, call->n),
                     .tau = vector_of(call, &call->tau, min_u64(call->m, call->n))};
    TRY(begin_and_inform(call));
    return status_of(run_kernel(call, "factor_qr", job));
}

// The least-squares solutions replace the first rows of C.
Status blas_gels(Call *call)
{
    Factoring job = {.a = matrix_of(call, &call->A, CUBLAS_OP_N, call->m, call->n),
                     .b = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->nrhs),
                     .infos = call->infos.data};
    TRY(begin_and_inform(call));
    if (call->trans != CUBLAS_OP_N || call->m < call->n)
        return refuse_feature(call->routine->name, "a transposed or underdetermined system");
    TRY(status_of(run_kernel(call, "factor_qr", job)));
    if (job.infos)
        TRY(status_of(run_kernel(call, "find_zero", job)));
    Span top = {0, call->n};
    return status_of(solve(call->work, triangle(matrix_rows(job.a, top), CUBLAS_FILL_MODE_UPPER),
                           matrix_rows(job.b, top), call->batchCount));
}
