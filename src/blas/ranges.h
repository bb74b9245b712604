// Tells a checker what a native task uses. Like its visitor, these return false on a bad range.
#pragma once

#include "blas/operations.h"

typedef enum Usage { IGNORES = 0, READS = 1, WRITES = 2, UPDATES = READS | WRITES } Usage;

// Of an output that is first multiplied by beta. It may hold anything if that turns out to be zero.
static inline Usage usage_under(Scalar beta)
{
    return beta.device || scalar_is(beta, 0) ? WRITES : UPDATES;
}

bool list_matrix(const Matrix *matrix, int64_t batch, Usage usage, NativeVisitor *visit,
                 void *state);
bool list_scalar(Scalar scalar, NativeVisitor *visit, void *state);
