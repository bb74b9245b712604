// Every copy is a 3D copy, and every fill a 2D one. This file checks them, and decides how long the
// caller waits.
#include "cpu/memory/memory.h"
#include "cpu/memory/transfer.h"
#include "cpu/queue/scheduler.h"
#include "cpu/queue/stream.h"
#include "cpu/texture/array.h"

#include <string.h>

// From the side of the host. The order is that of how much the caller has to wait.
typedef enum Reach {
    REACH_DEVICE,   // it cannot look without another call
    REACH_SHARED,   // it may look after a blocking call
    REACH_PAGEABLE, // it may reuse or read the memory after any call
} Reach;

// One end of a CUDA_MEMCPY3D.
typedef struct End {
    size_t x, y, z, level;
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    size_t pitch, height;
} End;

#define END_OF(copy, end)                                                                       \
    ((End){(copy)->end##XInBytes, (copy)->end##Y, (copy)->end##Z, (copy)->end##LOD,             \
           (copy)->end##MemoryType, (copy)->end##Host, (copy)->end##Device, (copy)->end##Array, \
           (copy)->end##Pitch, (copy)->end##Height})

typedef struct Plan {
    Transfer transfer;
    Reach to, from;
} Plan;

static bool is_within(size_t start, size_t length, size_t limit)
{
    return start <= limit && length <= limit - start;
}

// The distance to byte x of row y of slice z, or SIZE_MAX if that overflows.
static size_t distance(const Pitched *pitched, size_t x, size_t y, size_t z)
{
    return saturating_sum(saturating_sum(x, saturating_product(y, pitched->row_pitch)),
                          saturating_product(z, pitched->slice_pitch));
}

static CUresult resolve_array(End end, const Transfer *box, Pitched *pitched)
{
    CUarray array = end.array;
    REQUIRE(is_array(array), INVALID_HANDLE);
    REQUIRE(end.x % array->element_size == 0 && box->width % array->element_size == 0,
            INVALID_VALUE);
    REQUIRE(is_within(end.x, box->width, array->row_pitch) &&
                is_within(end.y, box->height, array->height) &&
                is_within(end.z, box->depth, array->depth),
            INVALID_VALUE);
    size_t row = array->row_pitch, slice = row * array->height;
    *pitched = (Pitched){array->storage.start + end.x + end.y * row + end.z * slice, row, slice};
    return CUDA_SUCCESS;
}

static CUresult resolve_end(End end, const Transfer *box, bool writes, Pitched *pitched,
                            Reach *reach)
{
    REQUIRE(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED, INVALID_VALUE);
    REQUIRE(end.level == 0, INVALID_VALUE);
    *reach = REACH_DEVICE;
    if (end.type == CU_MEMORYTYPE_ARRAY)
        return resolve_array(end, box, pitched);

    // A pitch or height that the copy does not step over may be left out.
    size_t pitch = end.pitch ? end.pitch : saturating_sum(end.x, box->width);
    size_t height = end.height ? end.height : saturating_sum(end.y, box->height);
    REQUIRE(box->width <= pitch || (box->height == 1 && box->depth == 1), INVALID_VALUE);
    REQUIRE(box->height <= height || box->depth == 1, INVALID_VALUE);
    *pitched = (Pitched){end.type == CU_MEMORYTYPE_HOST ? (char *)end.host : (char *)end.device,
                         pitch, saturating_product(pitch, height)};
    size_t offset = distance(pitched, end.x, end.y, end.z);
    size_t span = distance(pitched, box->width, box->height - 1, box->depth - 1);
    REQUIRE(pitched->start &&
                is_within((uintptr_t)pitched->start, saturating_sum(offset, span), PTRDIFF_MAX),
            INVALID_VALUE);
    pitched->start += offset;

    Allocation allocation = {0};
    if (memory_is_usable(pitched->start, span, writes, &allocation)) {
        *reach = is_host_accessible(allocation.kind) ? REACH_SHARED : REACH_DEVICE;
        return CUDA_SUCCESS;
    }
    REQUIRE(end.type != CU_MEMORYTYPE_DEVICE && !is_device_address(pitched->start), INVALID_VALUE);
    return ANSWER(reach, REACH_PAGEABLE);
}

// An empty copy leaves an empty plan, whatever its ends are.
static CUresult plan_copy(const CUDA_MEMCPY3D *copy, Plan *plan)
{
    *plan = (Plan){0};
    if (!copy->WidthInBytes || !copy->Height || !copy->Depth)
        return CUDA_SUCCESS;
    Transfer *box = &plan->transfer;
    *box = (Transfer){.width = copy->WidthInBytes, .height = copy->Height, .depth = copy->Depth};
    TRY(resolve_end(END_OF(copy, dst), box, true, &box->to, &plan->to));
    return resolve_end(END_OF(copy, src), box, false, &box->from, &plan->from);
}

static CUresult plan_fill(const CUDA_MEMSET_NODE_PARAMS_v2 *fill, Plan *plan)
{
    unsigned size = fill->elementSize;
    REQUIRE(size == 1 || size == 2 || size == 4, INVALID_VALUE);
    *plan = (Plan){0};
    if (!fill->width || !fill->height)
        return CUDA_SUCCESS;
    REQUIRE(fill->dst % size == 0 && fill->width <= SIZE_MAX / size, INVALID_VALUE);
    REQUIRE(fill->height == 1 || (fill->pitch && fill->pitch % size == 0), INVALID_VALUE);
    uint32_t element_mask = low_bits(8 * size);
    Transfer *box = &plan->transfer;
    *box = (Transfer){.width = fill->width * size,
                      .height = fill->height,
                      .depth = 1,
                      .pattern = (fill->value & element_mask) * (UINT32_MAX / element_mask)};
    End end = {.type = CU_MEMORYTYPE_DEVICE, .device = fill->dst, .pitch = fill->pitch};
    return resolve_end(end, box, true, &box->to, &plan->to);
}

static CUresult plan_operation(const Operation *operation, Plan *plan)
{
    const CUgraphNodeParams *params = &operation->params;
    return params->type == CU_GRAPH_NODE_TYPE_MEMCPY ? plan_copy(&params->memcpy.copyParams, plan)
                                                     : plan_fill(&params->memset, plan);
}

CUresult copy_or_fill_task(const Operation *operation, Task **task)
{
    Plan plan;
    TRY(plan_operation(operation, &plan));
    REQUIRE(transfer_size(&plan.transfer), INVALID_VALUE); // only a stream passes over an empty one
    return transfer_task(&plan.transfer, false, task);
}

static CUresult submit(const Operation *operation, CUstream stream, bool is_blocking)
{
    Plan plan;
    TRY(stream_resolve(&stream));
    TRY(plan_operation(operation, &plan));
    size_t size = transfer_size(&plan.transfer);
    if (!size)
        return CUDA_SUCCESS;
    CUcontext context = stream->object.context;
    Reach reach = plan.to > plan.from ? plan.to : plan.from;
    bool waits = reach >= (is_blocking ? REACH_SHARED : REACH_PAGEABLE);
    if (size <= SMALL_TRANSFER_BYTES && stream_is_idle(stream)) {
        TRY(context->error); // of the work that has just ended
        transfer_now(&plan.transfer);
        return waits ? context_settle(context) : CUDA_SUCCESS;
    }
    if (!is_blocking && stream_is_captured(stream))
        return stream_enqueue(stream, operation);

    // As on a GPU, a small upload does not wait for the stream.
    bool is_staged =
        waits && !is_blocking && plan.to != REACH_PAGEABLE && size <= SMALL_TRANSFER_BYTES;
    SCOPED_TASK *task = NULL;
    TRY(transfer_task(&plan.transfer, is_staged, &task));
    TRY(stream_submit(stream, task));
    if (!waits || is_staged)
        return CUDA_SUCCESS;
    task_wait(task);
    return context_settle(context);
}

// Copies

static CUresult copy_3d(const CUDA_MEMCPY3D *copy, CUstream stream, bool is_blocking)
{
    REQUIRE(copy, INVALID_VALUE);
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy.copyParams = *copy};
    return submit(&(Operation){.params = params}, stream, is_blocking);
}

static CUresult copy_3d_peer(const CUDA_MEMCPY3D_PEER *peer_copy, CUstream stream, bool is_blocking)
{
    CUDA_MEMCPY3D copy;
    _Static_assert(sizeof copy == sizeof *peer_copy, "the contexts lie in the reserved fields");
    REQUIRE(peer_copy, INVALID_VALUE);
    memcpy(&copy, peer_copy, sizeof copy);
    copy.reserved0 = copy.reserved1 = NULL;
    if (!is_blocking)
        return copy_3d(&copy, stream, false);
    // It comes after the work of both contexts, and before any that follows.
    CUcontext contexts[] = {peer_copy->srcContext, peer_copy->dstContext};
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        TRY(context_resolve(&contexts[i]));
        TRY(cpu_cuStreamSynchronize(contexts[i]->legacy_stream));
    }
    TRY(copy_3d(&copy, stream, true));
    return cpu_cuStreamSynchronize(stream);
}

#define SAME_END(end)                                                       \
    .end##XInBytes = flat->end##XInBytes, .end##Y = flat->end##Y,           \
    .end##MemoryType = flat->end##MemoryType, .end##Host = flat->end##Host, \
    .end##Device = flat->end##Device, .end##Array = flat->end##Array,       \
    .end##Pitch = flat->end##Pitch

static CUresult copy_2d(const CUDA_MEMCPY2D *flat, CUstream stream, bool is_blocking)
{
    REQUIRE(flat, INVALID_VALUE);
    CUDA_MEMCPY3D copy = {SAME_END(src), SAME_END(dst), .WidthInBytes = flat->WidthInBytes,
                          .Height = flat->Height, .Depth = 1};
    return copy_3d(&copy, stream, is_blocking);
}

// Each defines cpu_NAME by the call that does its work, less that call's last two arguments.
#define BLOCKING(name, parameters, function, ...)  \
    CUresult cpu_##name(UNPARENTHESIZE parameters) \
    {                                              \
        return function(__VA_ARGS__, NULL, true);  \
    }
#define BLOCKING_AND_ASYNC(name, parameters, function, ...)                \
    BLOCKING(name, parameters, function, __VA_ARGS__)                      \
    CUresult cpu_##name##Async(UNPARENTHESIZE parameters, CUstream stream) \
    {                                                                      \
        return function(__VA_ARGS__, stream, false);                       \
    }

#define AT_HOST(end, pointer) .end##MemoryType = CU_MEMORYTYPE_HOST, .end##Host = (pointer)
#define AT_DEVICE(end, address) .end##MemoryType = CU_MEMORYTYPE_DEVICE, .end##Device = (address)
#define ANYWHERE(end, address) .end##MemoryType = CU_MEMORYTYPE_UNIFIED, .end##Device = (address)
#define AT_ARRAY(end, array, offset) \
    .end##MemoryType = CU_MEMORYTYPE_ARRAY, .end##Array = (array), .end##XInBytes = (offset)
#define ROW(Type, ...) (&(Type){__VA_ARGS__, .WidthInBytes = bytes, .Height = 1, .Depth = 1})
#define COPY_ROW(...) copy_3d, ROW(CUDA_MEMCPY3D, __VA_ARGS__)
#define DEFINE(form, ...) form(__VA_ARGS__)

DEFINE(BLOCKING_AND_ASYNC, cuMemcpy, (CUdeviceptr to, CUdeviceptr from, size_t bytes),
       COPY_ROW(ANYWHERE(dst, to), ANYWHERE(src, from)))
DEFINE(BLOCKING_AND_ASYNC, cuMemcpyHtoD, (CUdeviceptr to, const void *from, size_t bytes),
       COPY_ROW(AT_DEVICE(dst, to), AT_HOST(src, from)))
DEFINE(BLOCKING_AND_ASYNC, cuMemcpyDtoH, (void *to, CUdeviceptr from, size_t bytes),
       COPY_ROW(AT_HOST(dst, to), AT_DEVICE(src, from)))
DEFINE(BLOCKING_AND_ASYNC, cuMemcpyDtoD, (CUdeviceptr to, CUdeviceptr from, size_t bytes),
       COPY_ROW(AT_DEVICE(dst, to), AT_DEVICE(src, from)))
DEFINE(BLOCKING_AND_ASYNC, cuMemcpyHtoA, (CUarray to, size_t at, const void *from, size_t bytes),
       COPY_ROW(AT_ARRAY(dst, to, at), AT_HOST(src, from)))
DEFINE(BLOCKING_AND_ASYNC, cuMemcpyAtoH, (void *to, CUarray from, size_t at, size_t bytes),
       COPY_ROW(AT_HOST(dst, to), AT_ARRAY(src, from, at)))
DEFINE(BLOCKING, cuMemcpyDtoA, (CUarray to, size_t at, CUdeviceptr from, size_t bytes),
       COPY_ROW(AT_ARRAY(dst, to, at), AT_DEVICE(src, from)))
DEFINE(BLOCKING, cuMemcpyAtoD, (CUdeviceptr to, CUarray from, size_t at, size_t bytes),
       COPY_ROW(AT_DEVICE(dst, to), AT_ARRAY(src, from, at)))
DEFINE(BLOCKING, cuMemcpyAtoA,
       (CUarray to, size_t to_at, CUarray from, size_t from_at, size_t bytes),
       COPY_ROW(AT_ARRAY(dst, to, to_at), AT_ARRAY(src, from, from_at)))
BLOCKING_AND_ASYNC(cuMemcpyPeer,
                   (CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                    size_t bytes),
                   copy_3d_peer,
                   ROW(CUDA_MEMCPY3D_PEER, AT_DEVICE(dst, to), AT_DEVICE(src, from),
                       .dstContext = to_context, .srcContext = from_context))
BLOCKING_AND_ASYNC(cuMemcpy2D, (const CUDA_MEMCPY2D *copy), copy_2d, copy)
BLOCKING(cuMemcpy2DUnaligned, (const CUDA_MEMCPY2D *copy), copy_2d, copy)
BLOCKING_AND_ASYNC(cuMemcpy3D, (const CUDA_MEMCPY3D *copy), copy_3d, copy)
BLOCKING_AND_ASYNC(cuMemcpy3DPeer, (const CUDA_MEMCPY3D_PEER *copy), copy_3d_peer, copy)

// Pageable sources are read during the call, so only pinned ones need care.
CUresult cpu_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                CUmemcpyAttributes *attributes, size_t *attribute_starts,
                                size_t attribute_count, CUstream stream)
{
    REQUIRE(to && from && sizes && attributes && attribute_starts, INVALID_VALUE);
    REQUIRE(attribute_count && attribute_count <= count && attribute_starts[0] == 0, INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        TRY(cpu_cuMemcpyAsync(to[i], from[i], sizes[i], stream));
    for (size_t i = 0; i < attribute_count; i++)
        if (attributes[i].srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL)
            return cpu_cuStreamSynchronize(stream);
    return CUDA_SUCCESS;
}

// Fills

static CUresult fill(CUdeviceptr address, size_t pitch, unsigned value, unsigned element_bytes,
                     size_t width, size_t height, CUstream stream, bool is_blocking)
{
    CUgraphNodeParams params = {
        .type = CU_GRAPH_NODE_TYPE_MEMSET,
        .memset = {address, pitch, value, element_bytes, width, height, NULL}};
    return submit(&(Operation){.params = params}, stream, is_blocking);
}

#define FILLS(bits, Element)                                                                      \
    BLOCKING_AND_ASYNC(cuMemsetD##bits, (CUdeviceptr address, Element value, size_t count), fill, \
                       address, 0, value, sizeof value, count, 1)                                 \
    BLOCKING_AND_ASYNC(                                                                           \
        cuMemsetD2D##bits,                                                                        \
        (CUdeviceptr address, size_t pitch, Element value, size_t width, size_t height), fill,    \
        address, pitch, value, sizeof value, width, height)

FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)
