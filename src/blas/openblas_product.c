// Runs OpenBLAS's matrix product on the device's workers.
#include "blas/openblas.h"

#include <limits.h>
#include <stdlib.h>

// D is cut into a grid of tiles.
typedef struct TiledProduct {
    Product product;
    int64_t height, width;
} TiledProduct;

typedef struct Factor {
    char *data, operation;
    int leading;
} Factor;

// OpenBLAS has a fourth operation, R, which only conjugates.
static Factor factor_at(const Matrix *matrix, int64_t batch, int64_t row, int64_t column)
{
    PlainForm form = plain_form(matrix);
    return (Factor){matrix_base(matrix, batch) +
                        matrix_index(matrix, row, column) * type_size(matrix->type),
                    "NTRC"[form.is_transposed + 2 * matrix->is_conjugated], form.leading};
}

static void multiply_tile(const void *arguments, uint64_t part)
{
    const TiledProduct *job = arguments;
    const Outcome *out = &job->product.out;
    uint64_t down = divide_up(out->d.rows, job->height),
             across = divide_up(out->d.columns, job->width);
    int64_t row = part % down * job->height, column = part / down % across * job->width;
    int64_t batch = part / down / across;
    int m = min_u64(job->height, out->d.rows - row),
        n = min_u64(job->width, out->d.columns - column);
    ScalarBytes alpha = scalar_bytes(out->alpha, out->d.type),
                beta = scalar_bytes(out->beta, out->d.type);
    int k = scalar_is(scalar_at(&alpha, out->d.type), 0) ? 0 : job->product.a.columns;
    Factor a = factor_at(&job->product.a, batch, row, 0),
           b = factor_at(&job->product.b, batch, 0, column);
    Factor d = factor_at(&out->d, batch, row, column);
    openblas_gemm(out->d.type)(&a.operation, &b.operation, &m, &n, &k, &alpha, a.data, &a.leading,
                               b.data, &b.leading, &beta, d.data, &d.leading, NULL);
}

static void list_product(const void *arguments, NativeVisitor *visit, void *state)
{
    const Product *job = arguments;
    const Outcome *out = &job->out;
    if (list_scalar(out->alpha, visit, state) && list_scalar(out->beta, visit, state) &&
        list_matrix(&job->a, out->batch, READS, visit, state) &&
        list_matrix(&job->b, out->batch, READS, visit, state))
        list_matrix(&out->d, out->batch, usage_under(out->beta), visit, state);
}

static bool fits_ints(const Matrix *matrix)
{
    return (matrix->rows | matrix->columns | llabs(matrix->row_step) | llabs(matrix->column_step)) <
           INT_MAX - PACK_BYTES;
}

bool openblas_can_multiply(const Product *job)
{
    return openblas_gemm(job->out.d.type) && fits_ints(&job->a) && fits_ints(&job->b) &&
           fits_ints(&job->out.d);
}

// Each tile packs its own rows of A and columns of B, so the squarest repeat the least work.
static void cut(TiledProduct *job, uint64_t count)
{
    enum { GRAIN = 16 }; // about the side of OpenBLAS's kernels
    const Matrix *d = &job->product.out.d;
    job->height = d->rows, job->width = d->columns;
    for (uint64_t down = 1; down <= count; down++) {
        if (count % down)
            continue;
        int64_t height = min_u64(align_up(divide_up(d->rows, down), GRAIN), d->rows);
        int64_t width = min_u64(align_up(divide_up(d->columns, count / down), GRAIN), d->columns);
        if (height + width < job->height + job->width)
            job->height = height, job->width = width;
    }
}

CUresult openblas_multiply(Work work, const Product *job)
{
    const Matrix *d = &job->out.d;
    int64_t batch = job->out.batch;
    double outputs = (double)d->rows * d->columns, terms = job->a.columns;
    double cost = outputs * terms / MULTIPLICATIONS_PER_READ + (d->rows + d->columns) * terms / 4;
    // A batch of a few is cut too, so that it divides evenly among the workers.
    uint64_t count = parts_worth(work, cost), threads = work.queue.device->multiprocessors;
    if (batch % threads == 0 || batch >= 8 * (int64_t)threads)
        count = 1;
    TiledProduct tiled = {.product = *job};
    cut(&tiled, count);
    return native_launch(
        work.queue, &(NativeTask){.name = "gemm of OpenBLAS",
                                  .run = multiply_tile,
                                  .part_count = tile_count(d, tiled.height, tiled.width) * batch,
                                  .list_ranges = list_product,
                                  .arguments = &tiled,
                                  .argument_size = sizeof tiled});
}
