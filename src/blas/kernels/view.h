// Reading and writing the elements of a Matrix.
#pragma once

#include "blas/kernels/number.h"

// One matrix of a batch.
template <class T> struct View : Matrix {
    DEVICE View(const Matrix &matrix, int64_t batch) : Matrix(matrix)
    {
        data = matrix_base(&matrix, batch);
    }

    // For a dense matrix whose type is T.
    DEVICE T *start() const { return (T *)data + offset; }
    DEVICE T &operator()(int64_t row, int64_t column) const
    {
        return start()[row * row_step + column * column_step];
    }

    // Zero beyond the edges.
    DEVICE T at(int64_t row, int64_t column) const
    {
        if (row >= rows || column >= columns)
            return {};
        int64_t index = offset + row * row_step + column * column_step;
        bool is_mirrored = false;
        if (!matrix_is_dense(this)) {
            if (has_unit_diagonal && row == column)
                return number<T>(1);
            is_mirrored = !matrix_stores(this, row, column);
            if (is_mirrored && !(mirror && matrix_stores(this, column, row)))
                return {};
            index = matrix_index(this, is_mirrored ? column : row, is_mirrored ? row : column);
        }
        T value = tidied(load<T>(data, index, type), row, column);
        return conjugate(value, is_conjugated != (is_mirrored && mirror == MIRROR_HERMITIAN));
    }

    DEVICE bool holds(int64_t row, int64_t column) const
    {
        return row < rows && column < columns && matrix_stores(this, row, column);
    }

    DEVICE void set(int64_t row, int64_t column, T value) const
    {
        store(data, matrix_index(this, row, column), type, tidied(value, row, column));
    }

    // A Hermitian matrix's diagonal is real, whatever lies in memory.
    DEVICE T tidied(T value, int64_t row, int64_t column) const
    {
        return mirror == MIRROR_HERMITIAN && row == column ? number<T>(real_part(value)) : value;
    }
};

// GELU in its usual approximation is x / (1 + exp(-2u)), where u = LINEAR * x + CUBIC * x^3.
constexpr float GELU_LINEAR = 0.7978845608f, GELU_CUBIC = 0.044715f * GELU_LINEAR;

DEVICE float gelu_gate(float x)
{
    return 1 / (1 + expf(-2 * x * (GELU_LINEAR + GELU_CUBIC * x * x)));
}

DEVICE float gelu_slope(float x)
{
    float gate = gelu_gate(x);
    return gate + 2 * x * gate * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x);
}

// Carries out an Outcome for one matrix of its batch.
template <class T> struct Writer {
    const Outcome &out;
    int64_t batch;
    T alpha = value_of<T>(out.alpha), beta = value_of<T>(out.beta);
    View<T> d{out.d, batch};

    DEVICE bool needs_value() const { return !is_zero(alpha); }
    DEVICE bool needs_c() const { return !is_zero(beta); }

    DEVICE void write(int64_t row, int64_t column, T value, T c) const
    {
        value = needs_value() ? scaled(alpha, value) : T{};
        if (needs_c())
            value = needs_value() ? value + scaled(beta, c) : scaled(beta, c);
        if constexpr (!IS_COMPLEX<T>) {
            if (out.bias.data)
                value +=
                    load<T>(matrix_base(&out.bias, batch),
                            row * out.bias.row_step + column * out.bias.column_step, out.bias.type);
            if (out.activation == ACTIVATION_RELU)
                value = value < 0 ? 0 : value; // which keeps a NaN
            if (out.activation == ACTIVATION_GELU)
                value *= gelu_gate(value);
        }
        d.set(row, column, value);
    }

    DEVICE void write(int64_t row, int64_t column, T value) const
    {
        if (d.holds(row, column))
            write(row, column, value, needs_c() ? View<T>(out.c, batch).at(row, column) : T{});
    }
};

// The blocks of a grid run down each matrix's tiles, then across, then through the batch.
struct Place {
    int64_t row, column, batch = 0;

    DEVICE Place(const Matrix &matrix, unsigned height, unsigned width)
    {
        unsigned down = tile_count(matrix.rows, height), across = tile_count(matrix.columns, width);
        unsigned stripe = 0;
        if (blockIdx.x >= down)
            stripe = blockIdx.x / down;
        if (stripe >= across)
            batch = stripe / across;
        row = (int64_t)(blockIdx.x - stripe * down) * height;
        column = (stripe - batch * across) * width;
    }

    // `size` is a power of two.
    static DEVICE unsigned tile_count(int64_t length, unsigned size)
    {
        return (length + size - 1) >> (__ffs(size) - 1);
    }
};

// Brings HEIGHT x WIDTH elements to shared memory, with neighbouring threads on neighbouring
// addresses whichever way the matrix lies. The block must synchronize before it reads them.
template <int HEIGHT, int WIDTH, class T, int PITCH>
DEVICE void load_tile(T (&tile)[WIDTH][PITCH], const View<T> &view, int64_t row, int64_t column)
{
    bool is_row_major = matrix_is_row_major(&view);
    auto each_element = [&](auto action) {
        for (unsigned turn = 0; turn < HEIGHT * WIDTH / BLOCK_THREADS; turn++) {
            unsigned index = turn * BLOCK_THREADS + threadIdx.x;
            action(is_row_major ? index / WIDTH : index % HEIGHT,
                   is_row_major ? index % WIDTH : index / HEIGHT);
        }
    };
    if (matrix_is_dense(&view) && view.type == TYPE_OF<T>) {
        each_element([&](unsigned i, unsigned j) {
            bool is_inside = row + i < view.rows && column + j < view.columns;
            tile[j][i] = is_inside ? conjugate(view(row + i, column + j), view.is_conjugated) : T{};
        });
    } else {
        each_element([&](unsigned i, unsigned j) { tile[j][i] = view.at(row + i, column + j); });
    }
}
