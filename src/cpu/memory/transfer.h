// Copies and fills of a box of bytes. A large one is shared among the seats.
#pragma once

#include "cpu/entry.h"
#include "cpu/queue/task.h"

typedef struct Pitched {
    char *start;
    size_t row_pitch, slice_pitch;
} Pitched;

typedef struct Transfer {
    Pitched to, from;            // `from.start` is NULL for a fill
    size_t width, height, depth; // the width in bytes
    uint32_t pattern;            // of a fill, with a narrower element repeated
} Transfer;

// Up to this size, handing a transfer to another thread costs more than doing it.
enum { SMALL_TRANSFER_BYTES = 128 << 10 };

static inline size_t transfer_size(const Transfer *transfer)
{
    return transfer->width * transfer->height * transfer->depth;
}

void transfer_now(const Transfer *transfer);

// A staged task reads its source at once, and keeps the bytes until it runs.
CUresult transfer_task(const Transfer *transfer, bool is_staged, Task **task);
