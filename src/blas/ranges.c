// Turns views into ranges of memory.
#include "blas/ranges.h"

#include <stdlib.h>

static bool list_one(const Matrix *matrix, const char *base, NativeRange range,
                     NativeVisitor *visit, void *state)
{
    size_t size = type_size(matrix->type);
    if (matrix_is_dense(matrix) && matrix->row_step == 1) {
        range.start = base + matrix->offset * size;
        range.width = matrix->rows * size;
        range.count = matrix->columns;
        range.pitch = matrix->column_step * size;
        return visit(state, range);
    }
    for (int64_t column = 0; column < matrix->columns; column++) {
        int64_t unit = matrix->has_unit_diagonal;
        Span band = {column - matrix->above + (matrix->above ? 0 : unit),
                     column + matrix->below + 1 - (matrix->below ? 0 : unit)};
        Span rows = span_common(band, (Span){0, matrix->rows});
        if (rows.end <= rows.first)
            continue;
        int64_t lowest = matrix->row_step < 0 ? rows.end - 1 : rows.first;
        bool is_adjacent = llabs(matrix->row_step) == 1;
        range.start = base + matrix_index(matrix, lowest, column) * size;
        range.width = is_adjacent ? (rows.end - rows.first) * size : size;
        range.count = is_adjacent ? 1 : rows.end - rows.first;
        range.pitch = llabs(matrix->row_step) * size;
        if (!visit(state, range))
            return false;
    }
    return true;
}

static NativeRange run_of(const void *start, size_t bytes, Usage usage)
{
    return (NativeRange){start, bytes, 1, bytes, usage & READS, usage & WRITES};
}

bool list_matrix(const Matrix *matrix, int64_t batch, Usage usage, NativeVisitor *visit,
                 void *state)
{
    Matrix stored = matrix_is_row_major(matrix) ? matrix_transposed(*matrix) : *matrix;
    if (!matrix->rows || !matrix->columns)
        return true;
    if (matrix->is_indirect && !visit(state, run_of(matrix->data, batch * sizeof(void *), READS)))
        return false;
    for (int64_t i = 0; i < batch; i++)
        if (!list_one(&stored, matrix_base(matrix, i), run_of(NULL, 0, usage), visit, state))
            return false;
    return true;
}

bool list_scalar(Scalar scalar, NativeVisitor *visit, void *state)
{
    return !scalar.device || visit(state, run_of(scalar.device, type_size(scalar.type), READS));
}
