// Level 2: a matrix and vectors.
#include "blas/call.h"

static bool is_square(const Call *call)
{
    return call->traits & (SYMMETRIC | HERMITIAN);
}

// OpenBLAS 0.3.21 misplaces a backward vector in its complex symv, syr and syr2.
static bool suits_openblas(Call *call)
{
    bool is_backward = call->incx < 0 || call->incy < 0;
    return !(is_backward && call->traits & SYMMETRIC && type_is_complex(call->A.type)) &&
           openblas_has(call);
}

static Matrix general_matrix_of(Call *call)
{
    return call->traits & BANDED
               ? banded_matrix_of(call, &call->A, call->m, call->n, call->kl, call->ku)
               : matrix_of(call, &call->A, CUBLAS_OP_N, call->m, call->n);
}

// y = alpha * op(A) * x + beta * y
Status blas_gemv(Call *call)
{
    Matrix a = is_square(call) ? triangle_of(call, &call->A, call->traits, call->n)
                               : matrix_under(call->trans, general_matrix_of(call));
    Matrix x = vector_of(call, &call->x, a.columns), y = vector_of(call, &call->y, a.rows);
    TRY(call_begin(call));
    if (a.rows == 0 || a.columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    Outcome out =
        update_of(y, scalar_of(call, &call->alpha), scalar_of(call, &call->beta), call->batchCount);
    if (!suits_openblas(call))
        return status_of(multiply(call->work, (Product){a, x, out}));

    Forwarding whole = {.uses = {{&call->A, a, READS, a.row_step},
                                 {&call->x, x, READS, 0},
                                 {&call->y, y, usage_under(out.beta), y.row_step}}};
    const int64_t *rows = call->trans ? &call->n : &call->m;
    return openblas_forward(
        call, call->traits ? whole : split(call, rows, (double)a.rows * a.columns / 2, whole));
}

// x = op(A) * x, or the same with A's inverse
Status blas_trmv(Call *call)
{
    Matrix a = matrix_under(call->trans, triangle_of(call, &call->A, call->traits, call->n));
    Matrix x = vector_of(call, &call->x, call->n), old_x = x;
    TRY(call_begin(call));
    if (call->n == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (openblas_has(call))
        return openblas_forward(
            call, (Forwarding){.uses = {{&call->A, a, READS, 0}, {&call->x, x, UPDATES, 0}}});
    if (call->traits & INVERSE)
        return status_of(solve(call->work, a, x, 1));
    SCRATCH(copy);
    TRY(status_of(temporary_copy(&call->work, x.type, 1, &copy, &old_x)));
    return status_of(multiply(call->work, (Product){a, old_x, update_of(x, ONE, ZERO, 1)}));
}

// A += alpha * x * y', and its kin
Status blas_ger(Call *call)
{
    Matrix a = is_square(call) ? triangle_of(call, &call->A, call->traits, call->n)
                               : general_matrix_of(call);
    const Operand *second = call->traits & TWO_FACTORS ? &call->y : &call->x;
    Matrix x = vector_of(call, &call->x, a.rows), y = vector_of(call, second, a.columns);
    TRY(call_begin(call));
    if (a.rows == 0 || a.columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (!suits_openblas(call)) {
        Outcome out = update_of(a, scalar_of(call, &call->alpha), ONE, 1);
        return status_of(
            update_by_factors(call, x, y, out, (Span){0, a.rows}, (Span){0, a.columns}));
    }
    Forwarding whole = {.uses = {{&call->A, a, UPDATES, a.column_step},
                                 {&call->x, x, READS, 0},
                                 {second, y, READS, y.row_step}}};
    return openblas_forward(
        call, is_square(call) ? whole : split(call, &call->n, (double)a.rows * a.columns, whole));
}
