// Chooses the kernel for a matrix times a vector, and how its threads share the work.
#include "blas/operations.h"

extern const KernelFile mirrored_kernels, vector_product_kernels;

typedef enum Access { ACCESS_ANY, ACCESS_DENSE, ACCESS_PACKS } Access;

static const char *const STEMS[2][3] = {{"across_any", "across_dense", "across_packs"},
                                        {"down_any", "down_dense", "down_packs"}};

enum {
    LINE_BYTES = 128, // what neighbouring threads should read together
    SHORT_ROW = 4096,
    BLOCKS_FOR_MULTIPROCESSOR = 4, // enough loads in flight to use the whole bandwidth
    LEAST_LOADS = 4,               // of a thread, to make up for joining its sum with others
    LEAST_SLICE_LOADS = 32,        // ... and for a second launch
};

static Access best_access(const Product *job, bool is_down)
{
    const Matrix *a = &job->a, *x = &job->b;
    unsigned type = type_precision(job->out.d.type);
    if (!matrix_is_dense(a) || !matrix_is_dense(x) || a->type != type || x->type != type ||
        x->is_conjugated)
        return ACCESS_ANY;
    Matrix stored = is_down ? *a : matrix_transposed(*a);
    bool fits = stored.rows * type_size(type) % PACK_BYTES == 0;
    return fits && has_packs(&stored) && (is_down || has_packs(x)) ? ACCESS_PACKS : ACCESS_DENSE;
}

// The most terms that a row has.
static int64_t row_length(const Matrix *a)
{
    return min_u64(a->columns, (a->below + a->above) * (a->mirror ? 2 : 1) + 1);
}

// Whether it is a whole triangle with its mirror image, and large enough for two launches.
static bool is_mirrored(const Matrix *a)
{
    return a->mirror && a->rows >= 4 * MIRRORED_TILE && a->below + a->above >= a->rows - 1 &&
           a->row_step == 1 && !a->row_growth;
}

// Adds up the columns of `sums`, which hold alpha already.
static CUresult join_slices(Work work, Matrix sums, Outcome out)
{
    out.alpha = ONE;
    return multiply_vector(work, (Product){sums, matrix_ones(sums.columns, 1), out});
}

static CUresult multiply_mirrored(Work work, Product job)
{
    SCRATCH(memory);
    int64_t order = job.a.rows, batch = job.out.batch;
    Matrix sums = {.type = job.a.type, .rows = order, .columns = divide_up(order, MIRRORED_TILE)};
    TRY(temporary_matrix(&work, batch, &memory, &sums));
    TRY(launch_in_precision(work, &mirrored_kernels, "mirrored", sums.type,
                            sums.columns * sums.columns * batch, BLOCK_THREADS,
                            &(Product){job.a, job.b, update_of(sums, job.out.alpha, ZERO, batch)}));
    return join_slices(work, sums, job.out);
}

CUresult multiply_vector(Work work, Product job)
{
    const Matrix *a = &job.a;
    if (is_mirrored(a))
        return multiply_mirrored(work, job);
    bool is_down = !matrix_is_row_major(a) && (a->rows > 1 || a->column_step != 1);
    Access access = best_access(&job, is_down);
    unsigned type = type_precision(job.out.d.type);
    unsigned width = access == ACCESS_PACKS ? PACK_BYTES / type_size(type) : 1;
    uint64_t strips = is_down ? a->rows / width : a->rows;
    uint64_t loads = is_down ? row_length(a) : row_length(a) / width;
    unsigned multiprocessors = work.queue.device->multiprocessors;
    uint64_t enough = (uint64_t)BLOCKS_FOR_MULTIPROCESSOR * multiprocessors;

    // Rows get more lanes until there are enough blocks, unless that would leave a warp's loads too
    // short or a thread too few. Half lines do for narrow loads, and to fill the device in one
    // pass.
    unsigned line = LINE_BYTES / (width * type_size(type));
    bool is_short = strips * job.out.batch < (uint64_t)line * multiprocessors && loads <= SHORT_ROW;
    unsigned run = access != ACCESS_PACKS || is_short ? line / 2 : line;
    unsigned most = is_down ? BLOCK_THREADS / min_u64(run, strips) : BLOCK_THREADS, lanes = 1;
    uint64_t blocks;
    for (;; lanes *= 2) {
        blocks = divide_up(strips, BLOCK_THREADS / lanes) * job.out.batch;
        bool wants_more = blocks < 2 * enough || (!is_down && lanes < WARP_LANES);
        if (!wants_more || 2 * lanes > most || loads < 2 * lanes * LEAST_LOADS)
            break;
    }

    // If there are still too few, each sums a slice of the terms.
    VectorProduct sliced = {job, a->columns, trailing_zeros(lanes)};
    uint64_t slices = min_u64(enough / blocks, loads / (lanes * LEAST_SLICE_LOADS));
    const char *stem = STEMS[is_down][access];
    if (slices <= (access == ACCESS_PACKS ? 2 : 1) || job.b.type == TYPE_ONES)
        return launch_in_precision(work, &vector_product_kernels, stem, type, blocks, BLOCK_THREADS,
                                   &sliced);
    sliced.slice_length = align_up(divide_up(a->columns, slices), lanes * width);
    slices = divide_up(a->columns, sliced.slice_length);

    SCRATCH(memory);
    Matrix sums = {.type = type, .rows = a->rows, .columns = slices};
    TRY(temporary_matrix(&work, job.out.batch, &memory, &sums));
    sliced.product.out = update_of(sums, job.out.alpha, ZERO, job.out.batch);
    TRY(launch_in_precision(work, &vector_product_kernels, stem, type, blocks * slices,
                            BLOCK_THREADS, &sliced));
    return join_slices(work, sums, job.out);
}
