// Level 3: matrices. Also the routines that only rearrange or scale them.
#include "blas/call.h"
#include "blas/types.h"

static Outcome outcome_for(Call *call, Matrix c)
{
    call->work.allows_tf32 = call->has_tensor_math;
    return update_of(c, scalar_of(call, &call->alpha), scalar_of(call, &call->beta),
                     call->batchCount);
}

static double cost_of(const Matrix *result, int64_t terms)
{
    return (double)result->rows * result->columns * terms / MULTIPLICATIONS_PER_READ;
}

// C = alpha * op(A) * op(B) + beta * C
Status blas_gemm(Call *call)
{
    Matrix a = matrix_of(call, &call->A, call->transa, call->m, call->k);
    Matrix b = matrix_of(call, &call->B, call->transb, call->k, call->n);
    Matrix c = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->n);
    TRY(call_begin(call));
    unsigned scalar = call->alpha.type;
    if (scalar == TYPE_NONE)
        scalar = call->alpha.type = call->beta.type = scalar_type_for(call->computeType, c.type);
    if (a.type != b.type || !is_product_of(a.type, c.type, scalar))
        return call_refuse_types(call);
    Outcome out = outcome_for(call, c);
    call->work.allows_tf32 = compute_allows_tf32(call->computeType, call->has_tensor_math);
    return status_of(multiply(call->work, (Product){a, b, out}));
}

// These have A on one side of B, so that B's columns or its rows are independent.

static Matrix side_matrix_of(Call *call)
{
    int64_t order = call->side == CUBLAS_SIDE_LEFT ? call->m : call->n;
    return matrix_under(call->trans, triangle_of(call, &call->A, call->traits, order));
}

static Product product_by_side(const Call *call, Matrix a, Matrix b, Outcome out)
{
    return call->side == CUBLAS_SIDE_LEFT ? (Product){a, b, out} : (Product){b, a, out};
}

// The uses after the first are shared out.
static Status forward_by_side(Call *call, Forwarding whole)
{
    bool is_left = call->side == CUBLAS_SIDE_LEFT;
    for (Use *use = whole.uses + 1; use < whole.uses + MAX_USES; use++)
        use->advance = is_left ? use->matrix.column_step : use->matrix.row_step;
    double cost = cost_of(&whole.uses[1].matrix, whole.uses[0].matrix.rows);
    return openblas_forward(call, split(call, is_left ? &call->n : &call->m, cost, whole));
}

static bool is_empty(const Call *call)
{
    return call->m == 0 || call->n == 0 || call->batchCount == 0;
}

Status blas_symm(Call *call)
{
    Matrix a = side_matrix_of(call), b = matrix_of(call, &call->B, CUBLAS_OP_N, call->m, call->n);
    Matrix c = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->n);
    TRY(call_begin(call));
    Outcome out = outcome_for(call, c);
    if (is_empty(call) || !openblas_has(call))
        return status_of(multiply(call->work, product_by_side(call, a, b, out)));
    return forward_by_side(call, (Forwarding){.uses = {{&call->A, a, READS, 0},
                                                       {&call->B, b, READS, 0},
                                                       {&call->C, c, usage_under(out.beta), 0}}});
}

// C = alpha * op(A) * B, where C may be B
Status blas_trmm(Call *call)
{
    Matrix a = side_matrix_of(call), b = matrix_of(call, &call->B, CUBLAS_OP_N, call->m, call->n);
    Matrix c = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->n);
    TRY(call_begin(call));
    Outcome out = update_of(c, scalar_of(call, &call->alpha), ZERO, 1);
    bool needs_b = !is_empty(call) && !scalar_is(out.alpha, 0);
    if (needs_b && openblas_has(call)) {
        if (!matrix_is_same(&b, &c))
            TRY(status_of(copy_matrix(call->work, b, c, 1)));
        call->B = call->C;
        return forward_by_side(
            call, (Forwarding){.uses = {{&call->A, a, READS, 0}, {&call->B, c, UPDATES, 0}}});
    }
    SCRATCH(copy);
    if (needs_b && b.data == c.data)
        TRY(status_of(temporary_copy(&call->work, b.type, 1, &copy, &b)));
    return status_of(multiply(call->work, product_by_side(call, a, b, out)));
}

// B = alpha * inverse(op(A)) * B
Status blas_trsm(Call *call)
{
    Matrix a = side_matrix_of(call), b = matrix_of(call, &call->B, CUBLAS_OP_N, call->m, call->n);
    TRY(call_begin(call));
    if (is_empty(call))
        return CUBLAS_STATUS_SUCCESS;
    if (openblas_has(call))
        return forward_by_side(
            call, (Forwarding){.uses = {{&call->A, a, READS, 0}, {&call->B, b, UPDATES, 0}}});
    Scalar alpha = scalar_of(call, &call->alpha);
    if (!scalar_is(alpha, 1))
        TRY(status_of(combine(call->work,
                              (Combination){.out = update_of(b, ZERO, alpha, call->batchCount)})));
    if (scalar_is(alpha, 0))
        return CUBLAS_STATUS_SUCCESS;
    if (call->side == CUBLAS_SIDE_RIGHT)
        a = matrix_transposed(a), b = matrix_transposed(b);
    return status_of(solve(call->work, a, b, call->batchCount));
}

// Updates of a triangle

CUresult update_by_factors(const Call *call, Matrix x, Matrix y, Outcome out, Span rows,
                           Span columns)
{
    int64_t op = call->traits & (HERMITIAN | CONJUGATE) ? CUBLAS_OP_C : CUBLAS_OP_T;
    out.c = out.d = matrix_block(out.d, rows, columns);
    TRY(multiply(call->work,
                 (Product){matrix_rows(x, rows), matrix_under(op, matrix_rows(y, columns)), out}));
    if (!(call->traits & TWO_TERMS))
        return CUDA_SUCCESS;
    out.alpha = op == CUBLAS_OP_C ? scalar_conjugate(out.alpha) : out.alpha;
    out.beta = ONE;
    return multiply(call->work, (Product){matrix_rows(y, rows),
                                          matrix_under(op, matrix_rows(x, columns)), out});
}

// OpenBLAS's routine does the blocks on the diagonal, and its gemm the strips beside them.
static Status update_with_openblas(Call *call, Use x, Use y, Outcome out)
{
    enum { MOST_BLOCKS = 8 }; // more would make the strips narrow
    Use c = {&call->C, out.d, usage_under(out.beta), call->ldc + 1};
    Forwarding blocks =
        split(call, &call->n, cost_of(&out.d, call->k), (Forwarding){.uses = {c, x, y}});
    int64_t length = blocks.part_length =
        max_u64(blocks.part_length, divide_up(call->n, MOST_BLOCKS));
    TRY(openblas_forward(call, blocks));
    for (int64_t first = length; first < call->n; first += length) {
        Span block = {first, min_u64(first + length, call->n)}, before = {0, first};
        bool is_lower = call->uplo == CUBLAS_FILL_MODE_LOWER;
        TRY(status_of(update_by_factors(call, x.matrix, y.matrix, out, is_lower ? block : before,
                                        is_lower ? before : block)));
    }
    return CUBLAS_STATUS_SUCCESS;
}

// C = alpha * op(A) * op(B)' + beta * C, and its kin
Status blas_syrk(Call *call)
{
    bool is_complex = type_is_complex(call->routine->scalar);
    call_check(call, &call->trans,
               !is_complex ||
                   call->trans != (call->traits & HERMITIAN ? CUBLAS_OP_T : CUBLAS_OP_C));
    const Operand *second = call->traits & TWO_FACTORS ? &call->B : &call->A;
    Matrix x = matrix_of(call, &call->A, call->trans, call->n, call->k);
    Matrix y = matrix_of(call, second, call->trans, call->n, call->k);
    Matrix c = triangle_of(call, &call->C, call->traits, call->n);
    TRY(call_begin(call));
    if (!is_product_of(x.type, c.type, call->routine->scalar))
        return call_refuse_types(call);
    Outcome out = outcome_for(call, c);
    if (call->n && call->k && openblas_has(call))
        return update_with_openblas(call, (Use){&call->A, x, READS, x.row_step},
                                    (Use){second, y, READS, y.row_step}, out);
    Span all = {0, call->n};
    return status_of(update_by_factors(call, x, y, out, all, all));
}

// Element by element

// C = alpha * op(A) + beta * op(B), where C may be an input that is not transposed
Status blas_geam(Call *call)
{
    Matrix a = matrix_of(call, &call->A, call->transa, call->m, call->n);
    Matrix b = matrix_of(call, &call->B, call->transb, call->m, call->n);
    Matrix c = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->n);
    call_check(call, &call->transa, !c.data || a.data != c.data || !call->transa);
    call_check(call, &call->transb, !c.data || b.data != c.data || !call->transb);
    call_check(call, &call->lda, !c.data || a.data != c.data || call->lda == call->ldc);
    call_check(call, &call->ldb, !c.data || b.data != c.data || call->ldb == call->ldc);
    TRY(call_begin(call));
    Combination job = {.a = a, .out = outcome_for(call, c)};
    job.out.c = b;
    return status_of(combine(call->work, job));
}

// C = diagonal(x) * A, or A * diagonal(x)
Status blas_dgmm(Call *call)
{
    Matrix a = matrix_of(call, &call->A, CUBLAS_OP_N, call->m, call->n);
    Matrix c = matrix_of(call, &call->C, CUBLAS_OP_N, call->m, call->n);
    Matrix factors =
        call->side == CUBLAS_SIDE_LEFT
            ? matrix_repeated(vector_of(call, &call->x, call->m), call->n)
            : matrix_transposed(matrix_repeated(vector_of(call, &call->x, call->n), call->m));
    TRY(call_begin(call));
    return status_of(
        combine(call->work, (Combination){a, factors, update_of(c, ONE, ZERO, 1), COMBINE_TIMES}));
}

// From the packed B to the full A, or back
Status blas_tpttr(Call *call)
{
    Matrix full = triangle_of(call, &call->A, 0, call->n),
           packed = triangle_of(call, &call->B, PACKED, call->n);
    TRY(call_begin(call));
    return status_of(call->traits & INVERSE ? copy_matrix(call->work, full, packed, 1)
                                            : copy_matrix(call->work, packed, full, 1));
}
