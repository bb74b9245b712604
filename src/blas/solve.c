// Solves triangular systems.
#include "blas/operations.h"

extern const KernelFile chain_kernels, substitute_kernels;

enum { LEAST_CHAINED = 3 * SOLVE_LEAF }; // rows; fewer take hardly more launches without

static CUresult solve_in_a_chain(Work work, Substitution system)
{
    uint64_t blocks = divide_up(system.a.rows, SOLVE_LEAF);
    size_t words = blocks * SOLVE_LEAF * type_size(system.b.type) / sizeof(uint32_t);
    size_t bytes = sizeof(Progress) + words * sizeof(uint64_t);
    SCRATCH(progress);
    TRY(temporary_take(&work, bytes, &progress));
    TRY(driver.cuMemsetD8Async((CUdeviceptr)progress.data, 0, bytes, work.queue.stream));
    return launch_in_precision(work, &chain_kernels, "chain", system.b.type, blocks, BLOCK_THREADS,
                               &(Chain){system, progress.data});
}

// Halving puts nearly all the work into a few large products.
CUresult solve(Work work, Matrix a, Matrix b, int64_t batch)
{
    int64_t order = a.rows;
    bool is_lower = a.above == 0;
    if (order <= SOLVE_LEAF)
        return launch_in_precision(work, &substitute_kernels, "substitute", b.type,
                                   tile_count(&b, SOLVE_LEAF, SOLVE_COLUMNS) * batch, BLOCK_THREADS,
                                   &(Substitution){a, b, is_lower});
    if (b.columns == 1 && batch == 1 && order >= LEAST_CHAINED && order <= CHAIN_ORDER)
        return solve_in_a_chain(work, (Substitution){a, b, is_lower});

    int64_t middle = align_up(order / 2, SOLVE_LEAF), band = is_lower ? a.below : a.above;
    Span top = {0, middle}, bottom = {middle, order}, near = {middle - band, middle + band};
    Span first = is_lower ? top : bottom, second = is_lower ? bottom : top;
    Span known = span_common(first, near), affected = span_common(second, near);
    TRY(solve(work, matrix_block(a, first, first), matrix_rows(b, first), batch));
    TRY(multiply(work,
                 (Product){matrix_block(a, affected, known), matrix_rows(b, known),
                           update_of(matrix_rows(b, affected), (Scalar){.real = -1}, ONE, batch)}));
    return solve(work, matrix_block(a, second, second), matrix_rows(b, second), batch);
}
