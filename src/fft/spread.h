// Plans over several devices. The transforms of a batch are dealt out, and each runs where it lies.
// A single transform is gathered on the first device, done there, and dealt out again.
#pragma once

#include "fft/plan.h"

// What one of the devices does.
typedef struct Share {
    Problem problem;       // whose batch may be empty
    size_t gathered_bytes; // at the start of its work area
} Share;

cufftResult spread_check(const Problem *problem, unsigned device_count);
Share spread_share(const Problem *problem, unsigned device_count, unsigned device);

static inline bool is_batch(const Problem *problem)
{
    return problem->lengths[BATCH] > 1;
}

// The host's array is read as a matrix of bytes. In natural order each device holds a band of its
// rows, and in shuffled order a band of its columns. Every copy is then between rectangles.

typedef struct Band {
    uint64_t first, end;
} Band;

typedef struct Matrix {
    uint64_t rows, columns, cell_bytes;
} Matrix;

// Packed, row after row.
typedef struct Rectangle {
    Band rows, bytes;
    char *memory;
} Rectangle;

typedef struct Array {
    Rectangle parts[MAX_CUDA_DESCRIPTOR_GPUS];
    unsigned count;
    bool is_transposed; // the host's array fills the matrix column by column
} Array;

Matrix matrix_of(const Problem *problem, cufftXtSubFormat format);
uint64_t rectangle_bytes(Rectangle rectangle);

// The format has been checked, and the part has no memory yet.
Rectangle part_of(const Plan *plan, cufftXtSubFormat format, unsigned device);
cufftResult check_format(const Plan *plan, cufftXtSubFormat format);

// In one piece, as on the host.
Array whole_array(const Plan *plan, cufftXtSubFormat format, void *memory);

// What the descriptor holds, or would hold in this format.
cufftResult described_array(const Plan *plan, const cudaLibXtDesc *descriptor,
                            cufftXtSubFormat format, Array *array);

// On the first member's stream.
cufftResult copy_array(const Plan *plan, const Array *to, const Array *from);
