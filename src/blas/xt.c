// cuBLASXt. The tiles of C are dealt out to the devices, each of which copies in what a tile needs,
// a block at a time.
#include "blas/call.h"

#pragma GCC visibility push(default)
#include <cublasXt.h>
#pragma GCC visibility pop

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64, DEFAULT_BLOCK = 1024 };

#define LIVE_XT_HANDLE (LIVE_HANDLE + 1)

struct cublasXtContext {
    uint64_t mark;
    const Device *devices[MAX_DEVICES];
    int device_count, block;
    cublasXtPinnedMemMode_t pinning; // a hint
};

static bool is_xt_handle(cublasXtHandle_t handle)
{
    return handle && handle->mark == LIVE_XT_HANDLE;
}

Status cublasXtCreate(cublasXtHandle_t *handle)
{
    const Device *first;
    REQUIRE(handle, INVALID_VALUE);
    TRY(status_of_start(device_get(0, &first)));
    REQUIRE(*handle = malloc(sizeof **handle), ALLOC_FAILED);
    **handle = (struct cublasXtContext){.mark = LIVE_XT_HANDLE, .block = DEFAULT_BLOCK};
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasXtDestroy(cublasXtHandle_t handle)
{
    REQUIRE(is_xt_handle(handle), NOT_INITIALIZED);
    explicit_bzero(handle, sizeof *handle);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[])
{
    REQUIRE(is_xt_handle(handle), NOT_INITIALIZED);
    REQUIRE(count > 0 && count <= MAX_DEVICES && devices, INVALID_VALUE);
    struct cublasXtContext changed = *handle;
    for (changed.device_count = 0; changed.device_count < count; changed.device_count++)
        REQUIRE(!device_get(*devices++, &changed.devices[changed.device_count]), INVALID_VALUE);
    *handle = changed;
    return CUBLAS_STATUS_SUCCESS;
}

#define XT_SETTING(name, Type, value, member, is_valid)               \
    Status cublasXtSet##name(cublasXtHandle_t handle, Type value)     \
    {                                                                 \
        REQUIRE(is_xt_handle(handle), NOT_INITIALIZED);               \
        REQUIRE(is_valid, INVALID_VALUE);                             \
        handle->member = value;                                       \
        return CUBLAS_STATUS_SUCCESS;                                 \
    }                                                                 \
    Status cublasXtGet##name(cublasXtHandle_t handle, Type(*(value))) \
    {                                                                 \
        REQUIRE(is_xt_handle(handle), NOT_INITIALIZED);               \
        REQUIRE(value, INVALID_VALUE);                                \
        *(value) = handle->member;                                    \
        return CUBLAS_STATUS_SUCCESS;                                 \
    }

XT_SETTING(BlockDim, int, size, block, size > 0)
XT_SETTING(PinningMemMode, cublasXtPinnedMemMode_t, mode, pinning, mode <= CUBLASXT_PINNING_ENABLED)

// Between a view anywhere and a temporary one that lies the same way.
static CUresult transfer(Work work, Matrix from, Matrix to)
{
    if (matrix_is_row_major(&from) || matrix_is_row_major(&to))
        from = matrix_transposed(from), to = matrix_transposed(to);
    size_t size = type_size(from.type);
    return copy_runs(work.queue.stream, (char *)to.data + to.offset * size, to.column_step * size,
                     (char *)from.data + from.offset * size, from.column_step * size,
                     from.rows * size, from.columns);
}

// Replaces a view by one on the device.
static CUresult bring(Work *work, bool is_read, Scratch *scratch, Matrix *matrix)
{
    bool is_turned = matrix_is_row_major(matrix);
    Matrix original = *matrix, stored = is_turned ? matrix_transposed(original) : original;
    TRY(temporary_matrix(work, 1, scratch, &stored));
    *matrix = is_turned ? matrix_transposed(stored) : stored;
    matrix->is_conjugated = original.is_conjugated;
    return is_read ? transfer(*work, original, *matrix) : CUDA_SUCCESS;
}

static CUresult multiply_tile(Work work, Product tile, int64_t block)
{
    SCRATCH(c);
    Matrix sum = tile.out.d;
    TRY(bring(&work, !scalar_is(tile.out.beta, 0), &c, &sum));
    Outcome out = update_of(sum, tile.out.alpha, tile.out.beta, 1);
    int64_t length = scalar_is(out.alpha, 0) ? 0 : tile.a.columns;
    for (int64_t first = 0; first == 0 || first < length; first += block, out.beta = ONE) {
        SCRATCH(a);
        SCRATCH(b);
        Span terms = {first, min_u64(first + block, length)};
        Product step = {matrix_columns(tile.a, terms), matrix_rows(tile.b, terms), out};
        TRY(bring(&work, length > 0, &a, &step.a));
        TRY(bring(&work, length > 0, &b, &step.b));
        TRY(multiply(work, step));
    }
    return transfer(work, sum, tile.out.d);
}

// A device's share of the work. A copy to pageable memory waits, so each has a thread.
typedef struct Share {
    cublasXtHandle_t handle;
    const Product *job;
    int index;
    CUresult result;
} Share;

static CUresult multiply_tiles(const Share *share)
{
    Work work = {.queue.device = share->handle->devices[share->index]};
    const Matrix *c = &share->job->out.d;
    int64_t block = share->handle->block, down = divide_up(c->rows, block);
    for (int64_t i = share->index; i < (int64_t)tile_count(c, block, block);
         i += share->handle->device_count) {
        Span rows = {i % down * block, min_u64((i % down + 1) * block, c->rows)};
        Span columns = {i / down * block, min_u64((i / down + 1) * block, c->columns)};
        Product tile = {matrix_rows(share->job->a, rows), matrix_columns(share->job->b, columns),
                        share->job->out};
        tile.out.d = matrix_block(*c, rows, columns);
        TRY(multiply_tile(work, tile, block));
    }
    return CUDA_SUCCESS;
}

static void *run_share(void *argument)
{
    Share *share = argument;
    if ((share->result = device_push(share->handle->devices[share->index])))
        return NULL;
    CUresult queued = multiply_tiles(share), finished = driver.cuStreamSynchronize(NULL);
    share->result = queued ? queued : finished;
    context_pop();
    return NULL;
}

static Status run_shares(cublasXtHandle_t handle, const Product *job)
{
    Share shares[MAX_DEVICES];
    pthread_t threads[MAX_DEVICES];
    bool has_thread[MAX_DEVICES] = {0};
    for (int i = 0; i < handle->device_count; i++) {
        shares[i] = (Share){handle, job, i, CUDA_SUCCESS};
        has_thread[i] = i > 0 && !pthread_create(&threads[i], NULL, run_share, &shares[i]);
    }
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < handle->device_count; i++) {
        if (has_thread[i])
            pthread_join(threads[i], NULL);
        else
            run_share(&shares[i]);
        result = result ? result : shares[i].result;
    }
    return status_of(result);
}

static bool view(cublasOperation_t op, const void *data, unsigned type, int64_t rows,
                 int64_t columns, int64_t leading, Matrix *matrix)
{
    Matrix stored = matrix_dense(data, type, op ? columns : rows, op ? rows : columns, leading);
    *matrix = matrix_under(op, stored);
    return op <= CUBLAS_OP_C && rows >= 0 && columns >= 0 && leading >= stored.rows && leading > 0;
}

static Status gemm(unsigned type, __BLAS_XT_GEMM(void))
{
    REQUIRE(is_xt_handle(handle) && handle->device_count, NOT_INITIALIZED);
    Matrix a, b, c;
    REQUIRE(view(transa, A, type, m, k, lda, &a) && view(transb, B, type, k, n, ldb, &b) &&
                view(CUBLAS_OP_N, C, type, m, n, ldc, &c) && alpha && beta,
            INVALID_VALUE);
    return run_shares(
        handle, &(Product){a, b, update_of(c, scalar_at(alpha, type), scalar_at(beta, type), 1)});
}

#define GEMM(name, Type, type)                                                                   \
    Status name(__BLAS_XT_GEMM(Type))                                                            \
    {                                                                                            \
        return gemm(type, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc); \
    }

GEMM(cublasXtSgemm, float, CUDA_R_32F)
GEMM(cublasXtDgemm, double, CUDA_R_64F)
GEMM(cublasXtCgemm, cuComplex, CUDA_C_32F)
GEMM(cublasXtZgemm, cuDoubleComplex, CUDA_C_64F)
