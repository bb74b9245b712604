// Counts the bytes of a box row after row, so that any stretch of them can be moved by itself.
#include "cpu/memory/transfer.h"

#include "cpu/context.h"
#include "cpu/tool.h"

#include <string.h>
#include <wchar.h>

enum { ITEM_BYTES = SMALL_TRANSFER_BYTES };

typedef struct TransferTask {
    Task task;
    Transfer transfer;
    size_t item_bytes;
    char staged[];
} TransferTask;

// `to` and `size` are multiples of the element's size.
static void fill(char *to, uint32_t pattern, size_t size)
{
    if (pattern == (pattern & 0xff) * 0x01010101) {
        memset(to, pattern, size);
        return;
    }
    size_t head = min_u64(size, -(uintptr_t)to % sizeof pattern), words = (size - head) / 4;
    _Static_assert(sizeof(wchar_t) == sizeof pattern, "wmemset fills words");
    memcpy(to, &pattern, head);
    wmemset((wchar_t *)(to + head), pattern, words);
    memcpy(to + head + 4 * words, &pattern, (size - head) % 4);
}

static char *place(const Pitched *end, size_t x, size_t y, size_t z)
{
    return end->start + x + y * end->row_pitch + z * end->slice_pitch;
}

static void move_stretch(const Transfer *transfer, size_t begin, size_t end)
{
    size_t row = begin / transfer->width, x = begin % transfer->width;
    size_t y = row % transfer->height, z = row / transfer->height;
    for (size_t size; begin < end; begin += size, x = 0) {
        size = min_u64(transfer->width - x, end - begin);
        char *to = place(&transfer->to, x, y, z);
        const char *from = transfer->from.start ? place(&transfer->from, x, y, z) : NULL;
        TELL_TOOL(write, to, from, size);
        if (from)
            memmove(to, from, size);
        else
            fill(to, transfer->pattern, size);
        if (++y == transfer->height) {
            y = 0;
            z++;
        }
    }
}

void transfer_now(const Transfer *transfer)
{
    if (transfer_size(transfer))
        move_stretch(transfer, 0, transfer_size(transfer));
}

static void run_transfer(Task *task, Seat *seat)
{
    (void)seat;
    const TransferTask *self = (TransferTask *)task;
    size_t size = transfer_size(&self->transfer);
    for (uint64_t first, count;
         size && !task->context->error && (count = task_claim(task, &first));)
        move_stretch(&self->transfer, first * self->item_bytes,
                     min_u64((first + count) * self->item_bytes, size));
}

// CUDA leaves such a copy undefined, but programs do shift arrays down that way.
static bool overlaps_itself(const Transfer *transfer)
{
    uintptr_t to = (uintptr_t)transfer->to.start, from = (uintptr_t)transfer->from.start;
    return from && max_u64(to, from) - min_u64(to, from) < transfer->width;
}

CUresult transfer_task(const Transfer *transfer, bool is_staged, Task **task)
{
    size_t size = transfer_size(transfer);
    *task = task_new(TASK_COMPUTE, run_transfer, sizeof(TransferTask) + (is_staged ? size : 0));
    REQUIRE(*task, OUT_OF_MEMORY);
    TransferTask *self = (TransferTask *)*task;
    self->transfer = *transfer;
    self->item_bytes = overlaps_itself(transfer) ? max_u64(size, 1) : ITEM_BYTES;
    self->task.item_count = size ? (size - 1) / self->item_bytes + 1 : 1;
    if (is_staged) {
        Transfer staging = *transfer;
        staging.to = (Pitched){self->staged, transfer->width, transfer->width * transfer->height};
        transfer_now(&staging);
        self->transfer.from = staging.to;
    }
    return CUDA_SUCCESS;
}
