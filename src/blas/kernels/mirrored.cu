// A symmetric or Hermitian matrix times a vector, reading each stored element once. A block takes a
// stored tile, which also stands for its mirror image, and so gives sums for two runs of rows. D
// has a column for each column of tiles.
#include "blas/kernels/view.h"

constexpr int ROWS = MIRRORED_TILE / WARP_LANES, COLUMNS = MIRRORED_TILE / BLOCK_WARPS;

template <class T> struct TileSums {
    T of_rows[BLOCK_WARPS][MIRRORED_TILE], of_columns[MIRRORED_TILE];
};

// An inner tile is whole and off the diagonal, so it has nothing to test.
template <bool IS_INNER, class T>
DEVICE void sum_tile(const Product &job, Place place, int height, int width, TileSums<T> &sums)
{
    View<T> a(job.a, place.batch), x(job.b, place.batch);
    int lane = threadIdx.x % WARP_LANES, warp = threadIdx.x / WARP_LANES, left = warp * COLUMNS;
    bool is_on_diagonal = !IS_INNER && place.row == place.column, is_lower = a.above == 0;
    auto holds = [&](int i, int j) {
        return IS_INNER ||
               (i < height && j < width && (!is_on_diagonal || (is_lower ? i >= j : i <= j)));
    };

    // All the loads come first, so that they are in flight together.
    T elements[COLUMNS][ROWS] = {}, by_row[ROWS] = {}, by_column[COLUMNS] = {};
    const T *column = (const T *)a.data + matrix_index(&a, place.row, place.column + left);
    int64_t step = a.column_step + a.column_growth * (place.column + left);
#pragma unroll
    for (int j = 0; j < COLUMNS; j++, column += step, step += a.column_growth) {
        for (int i = 0; i < ROWS; i++)
            if (holds(lane + i * WARP_LANES, left + j))
                elements[j][i] = column[lane + i * WARP_LANES];
        if (IS_INNER || left + j < width)
            by_column[j] = x(place.column + left + j, 0);
    }
    for (int i = 0; i < ROWS; i++)
        if (IS_INNER || lane + i * WARP_LANES < height)
            by_row[i] = x(place.row + lane + i * WARP_LANES, 0);

    T row_sums[ROWS] = {};
#pragma unroll
    for (int j = 0; j < COLUMNS; j++) {
        T sum = {};
        for (int i = 0; i < ROWS; i++) {
            int row = lane + i * WARP_LANES;
            T value = conjugate(elements[j][i], a.is_conjugated);
            if (is_on_diagonal && row == left + j)
                value = a.tidied(value, row, row);
            else if (holds(row, left + j))
                sum = multiply_add(conjugate(value, a.mirror == MIRROR_HERMITIAN), by_row[i], sum);
            if (holds(row, left + j))
                row_sums[i] = multiply_add(value, by_column[j], row_sums[i]);
        }
        sum = across_warp(sum, [](T p, T q) { return p + q; });
        if (lane == 0)
            sums.of_columns[left + j] = sum;
    }
    for (int i = 0; i < ROWS; i++)
        sums.of_rows[warp][lane + i * WARP_LANES] = row_sums[i];
}

template <class T> DEVICE void mirrored(const Product &job)
{
    __shared__ TileSums<T> sums;
    Place place(job.a, MIRRORED_TILE, MIRRORED_TILE);
    if (!matrix_stores(&job.a, place.row, place.column))
        return;
    int64_t side = is_zero(value_of<T>(job.out.alpha)) ? 0 : MIRRORED_TILE; // of what is read
    int height = min(job.a.rows - place.row, side), width = min(job.a.columns - place.column, side);
    bool is_on_diagonal = place.row == place.column;
    if (height == MIRRORED_TILE && width == MIRRORED_TILE && !is_on_diagonal)
        sum_tile<true>(job, place, height, width, sums);
    else
        sum_tile<false>(job, place, height, width, sums);
    __syncthreads();

    int i = threadIdx.x % MIRRORED_TILE;
    bool takes_rows = threadIdx.x < MIRRORED_TILE;
    if (threadIdx.x >= (is_on_diagonal ? 1 : 2) * MIRRORED_TILE)
        return;
    T sum = takes_rows && !is_on_diagonal ? T{} : sums.of_columns[i];
    for (int other = 0; takes_rows && other < BLOCK_WARPS; other++)
        sum = sum + sums.of_rows[other][i];
    Writer<T>{job.out, place.batch}.write((takes_rows ? place.row : place.column) + i,
                                          (takes_rows ? place.column : place.row) / MIRRORED_TILE,
                                          sum);
}

KERNELS(mirrored, Product, mirrored<T>)
