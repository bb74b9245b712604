// Every copy of the runtime API. A run of bytes goes straight to the driver; anything with rows or
// an array becomes a three-dimensional copy between two Ends.
#include "runtime/copies.h"

#include "base/util.h"
#include "runtime/arrays.h"
#include "runtime/registry.h"

// In this file a `stream` that is a pointer is NULL for the blocking form of a copy.
#define BLOCKING NULL

// Runs of bytes

Status rt_cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    if (!bytes)
        return cudaSuccess;
    switch (kind) {
    case cudaMemcpyHostToDevice: return driver()->cuMemcpyHtoD(address_of(to), from, bytes);
    case cudaMemcpyDeviceToHost: return driver()->cuMemcpyDtoH(to, address_of(from), bytes);
    case cudaMemcpyDeviceToDevice:
        return driver()->cuMemcpyDtoD(address_of(to), address_of(from), bytes);
    case cudaMemcpyHostToHost:
    case cudaMemcpyDefault: return driver()->cuMemcpy(address_of(to), address_of(from), bytes);
    }
    return cudaErrorInvalidMemcpyDirection;
}

Status rt_cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                          cudaStream_t stream)
{
    if (!bytes)
        return cudaSuccess;
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return driver()->cuMemcpyHtoDAsync(address_of(to), from, bytes, stream);
    case cudaMemcpyDeviceToHost:
        return driver()->cuMemcpyDtoHAsync(to, address_of(from), bytes, stream);
    case cudaMemcpyDeviceToDevice:
        return driver()->cuMemcpyDtoDAsync(address_of(to), address_of(from), bytes, stream);
    case cudaMemcpyHostToHost:
    case cudaMemcpyDefault:
        return driver()->cuMemcpyAsync(address_of(to), address_of(from), bytes, stream);
    }
    return cudaErrorInvalidMemcpyDirection;
}

Status rt_cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes)
{
    CUcontext to_context, from_context;
    TRY(primary_context(toDevice, &to_context));
    TRY(primary_context(fromDevice, &from_context));
    return driver()->cuMemcpyPeer(address_of(to), to_context, address_of(from), from_context,
                                  bytes);
}

Status rt_cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                              size_t bytes, cudaStream_t stream)
{
    CUcontext to_context, from_context;
    TRY(primary_context(toDevice, &to_context));
    TRY(primary_context(fromDevice, &from_context));
    return driver()->cuMemcpyPeerAsync(address_of(to), to_context, address_of(from), from_context,
                                       bytes, stream);
}

// Device variables

Status locate_in_symbol(SymbolEnd end, const void *symbol, size_t bytes, size_t offset,
                        enum cudaMemcpyKind kind, void **pointer)
{
    *pointer = NULL;
    if (!bytes)
        return cudaSuccess;
    Resolved variable;
    TRY(registry_find(SYMBOL_VARIABLE, symbol, &variable));
    REQUIRE(offset <= variable.size && bytes <= variable.size - offset);
    enum cudaMemcpyKind across = end == TO_SYMBOL ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (kind != across && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    *pointer = (void *)(variable.address + offset);
    return cudaSuccess;
}

Status rt_cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                             enum cudaMemcpyKind kind)
{
    void *to;
    TRY(locate_in_symbol(TO_SYMBOL, symbol, bytes, offset, kind, &to));
    return rt_cudaMemcpy(to, from, bytes, kind);
}

Status rt_cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                  enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *to;
    TRY(locate_in_symbol(TO_SYMBOL, symbol, bytes, offset, kind, &to));
    return rt_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

Status rt_cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    void *from;
    TRY(locate_in_symbol(FROM_SYMBOL, symbol, bytes, offset, kind, &from));
    return rt_cudaMemcpy(to, from, bytes, kind);
}

Status rt_cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    void *from;
    TRY(locate_in_symbol(FROM_SYMBOL, symbol, bytes, offset, kind, &from));
    return rt_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

// Boxes

// An array, or else pitched memory. Unlike in the API's structure, x always counts bytes.
typedef struct End {
    cudaArray_const_t array;
    const void *pointer;
    size_t pitch, slice_rows;
    size_t x, y, z;
} End;

static End pitched(const void *pointer, size_t pitch)
{
    return (End){.pointer = pointer, .pitch = pitch};
}

static End in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return (End){.array = array, .x = x, .y = y};
}

static const struct {
    CUmemorytype from, to;
} DIRECTIONS[] = {
    [cudaMemcpyHostToHost] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
    [cudaMemcpyHostToDevice] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDeviceToHost] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
    [cudaMemcpyDeviceToDevice] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDefault] = {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

// `type` comes in as what the copy's direction says of this end.
static Status check_end(End *end, struct cudaExtent box, CUmemorytype *type)
{
    if (end->array) {
        if (*type == CU_MEMORYTYPE_HOST)
            return cudaErrorInvalidMemcpyDirection;
        *type = CU_MEMORYTYPE_ARRAY;
        return cudaSuccess;
    }
    REQUIRE(end->pointer);
    bool has_slices = box.depth > 1, has_rows = has_slices || box.height > 1;
    if ((has_rows && end->pitch < box.width) || (has_slices && end->slice_rows < box.height))
        return cudaErrorInvalidPitchValue;
    // One row needs no pitch, and one slice no height.
    if (!end->pitch)
        end->pitch = end->x + box.width;
    if (!end->slice_rows)
        end->slice_rows = end->y + box.height;
    REQUIRE(box.width <= end->pitch && box.height <= end->slice_rows);
    return cudaSuccess;
}

static bool is_empty(struct cudaExtent box)
{
    return !box.width || !box.height || !box.depth;
}

#define END_FIELDS(side, end, type)                                                                \
    .side##XInBytes = (end).x, .side##Y = (end).y, .side##Z = (end).z, .side##MemoryType = (type), \
    .side##Host = (void *)(end).pointer, .side##Device = address_of((end).pointer),                \
    .side##Array = (CUarray)(end).array, .side##Pitch = (end).pitch,                               \
    .side##Height = (end).slice_rows

static Status describe_box(End to, End from, struct cudaExtent box, enum cudaMemcpyKind kind,
                           CUDA_MEMCPY3D *described)
{
    if ((unsigned)kind >= COUNT_OF(DIRECTIONS))
        return cudaErrorInvalidMemcpyDirection;
    CUmemorytype to_type = DIRECTIONS[kind].to, from_type = DIRECTIONS[kind].from;
    if (!is_empty(box)) {
        TRY(check_end(&to, box, &to_type));
        TRY(check_end(&from, box, &from_type));
    }
    *described =
        (CUDA_MEMCPY3D){END_FIELDS(src, from, from_type), END_FIELDS(dst, to, to_type),
                        .WidthInBytes = box.width, .Height = box.height, .Depth = box.depth};
    return cudaSuccess;
}

static Status submit(const CUDA_MEMCPY3D *copy, const cudaStream_t *stream)
{
    if (is_empty((struct cudaExtent){copy->WidthInBytes, copy->Height, copy->Depth}))
        return cudaSuccess;
    return stream ? driver()->cuMemcpy3DAsync(copy, *stream) : driver()->cuMemcpy3D(copy);
}

static Status copy_rows(End to, End from, size_t width, size_t height, enum cudaMemcpyKind kind,
                        const cudaStream_t *stream)
{
    CUDA_MEMCPY3D described;
    TRY(describe_box(to, from, (struct cudaExtent){width, height, 1}, kind, &described));
    return submit(&described, stream);
}

Status rt_cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, enum cudaMemcpyKind kind)
{
    return copy_rows(pitched(to, toPitch), pitched(from, fromPitch), width, height, kind, BLOCKING);
}

Status rt_cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                            size_t width, size_t height, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return copy_rows(pitched(to, toPitch), pitched(from, fromPitch), width, height, kind, &stream);
}

Status rt_cudaMemcpy2DToArray(cudaArray_t to, size_t toX, size_t toY, const void *from,
                              size_t fromPitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind)
{
    return copy_rows(in_array(to, toX, toY), pitched(from, fromPitch), width, height, kind,
                     BLOCKING);
}

Status rt_cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t toX, size_t toY, const void *from,
                                   size_t fromPitch, size_t width, size_t height,
                                   enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_rows(in_array(to, toX, toY), pitched(from, fromPitch), width, height, kind,
                     &stream);
}

Status rt_cudaMemcpy2DFromArray(void *to, size_t toPitch, cudaArray_const_t from, size_t fromX,
                                size_t fromY, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy_rows(pitched(to, toPitch), in_array(from, fromX, fromY), width, height, kind,
                     BLOCKING);
}

Status rt_cudaMemcpy2DFromArrayAsync(void *to, size_t toPitch, cudaArray_const_t from, size_t fromX,
                                     size_t fromY, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_rows(pitched(to, toPitch), in_array(from, fromX, fromY), width, height, kind,
                     &stream);
}

Status rt_cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t width, size_t height,
                                   enum cudaMemcpyKind kind)
{
    return copy_rows(in_array(to, toX, toY), in_array(from, fromX, fromY), width, height, kind,
                     BLOCKING);
}

// Runs of bytes that wrap around an array's rows

// Linear memory is one endless row.
static Status row_size(End end, size_t *size)
{
    ArrayShape shape = {.row_size = SIZE_MAX};
    if (end.array)
        TRY(array_shape(end.array, &shape));
    *size = shape.row_size;
    return end.x < shape.row_size ? cudaSuccess : cudaErrorInvalidValue;
}

static void advance(End *end, size_t row, size_t bytes)
{
    if (end->array) {
        end->y += (end->x + bytes) / row;
        end->x = (end->x + bytes) % row;
    } else {
        end->pointer = (const char *)end->pointer + bytes;
    }
}

static Status copy_wrapping(End to, End from, size_t bytes, enum cudaMemcpyKind kind,
                            const cudaStream_t *stream)
{
    size_t to_row, from_row;
    TRY(row_size(to, &to_row));
    TRY(row_size(from, &from_row));
    while (bytes) {
        size_t width = min_u64(bytes, min_u64(to_row - to.x, from_row - from.x));
        bool spans_rows = (!to.array || width == to_row) && (!from.array || width == from_row);
        size_t height = spans_rows ? bytes / width : 1;
        to.pitch = from.pitch = width;
        TRY(copy_rows(to, from, width, height, kind, stream));
        advance(&to, to_row, width * height);
        advance(&from, from_row, width * height);
        bytes -= width * height;
    }
    return cudaSuccess;
}

Status rt_cudaMemcpyToArray(cudaArray_t to, size_t toX, size_t toY, const void *from, size_t bytes,
                            enum cudaMemcpyKind kind)
{
    return copy_wrapping(in_array(to, toX, toY), pitched(from, 0), bytes, kind, BLOCKING);
}

Status rt_cudaMemcpyToArrayAsync(cudaArray_t to, size_t toX, size_t toY, const void *from,
                                 size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_wrapping(in_array(to, toX, toY), pitched(from, 0), bytes, kind, &stream);
}

Status rt_cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t fromX, size_t fromY,
                              size_t bytes, enum cudaMemcpyKind kind)
{
    return copy_wrapping(pitched(to, 0), in_array(from, fromX, fromY), bytes, kind, BLOCKING);
}

Status rt_cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t fromX, size_t fromY,
                                   size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_wrapping(pitched(to, 0), in_array(from, fromX, fromY), bytes, kind, &stream);
}

Status rt_cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                 size_t fromX, size_t fromY, size_t bytes, enum cudaMemcpyKind kind)
{
    return copy_wrapping(in_array(to, toX, toY), in_array(from, fromX, fromY), bytes, kind,
                         BLOCKING);
}

// Three dimensions

// The bytes of what a width counts: an array's element, if either end is one. NVIDIA's runtime
// counts x so at both ends, although its manual says that a pointer's x counts bytes.
static Status unit_of(const struct cudaMemcpy3DParms *copy, size_t *unit)
{
    ArrayShape to = {.element_size = 1}, from = {.element_size = 1};
    if (copy->dstArray)
        TRY(array_shape(copy->dstArray, &to));
    if (copy->srcArray)
        TRY(array_shape(copy->srcArray, &from));
    REQUIRE(!copy->dstArray || !copy->srcArray || to.element_size == from.element_size);
    *unit = max_u64(to.element_size, from.element_size);
    return cudaSuccess;
}

static End end_at(cudaArray_const_t array, struct cudaPitchedPtr memory, struct cudaPos at,
                  size_t unit)
{
    return (End){array, memory.ptr, memory.pitch, memory.ysize, saturating_product(at.x, unit),
                 at.y,  at.z};
}

Status describe_copy(const struct cudaMemcpy3DParms *copy, CUDA_MEMCPY3D *described)
{
    REQUIRE(copy && !(copy->dstArray && copy->dstPtr.ptr) && !(copy->srcArray && copy->srcPtr.ptr));
    size_t unit;
    TRY(unit_of(copy, &unit));
    struct cudaExtent box = copy->extent;
    REQUIRE(!__builtin_mul_overflow(box.width, unit, &box.width));
    return describe_box(end_at(copy->dstArray, copy->dstPtr, copy->dstPos, unit),
                        end_at(copy->srcArray, copy->srcPtr, copy->srcPos, unit), box, copy->kind,
                        described);
}

static enum cudaMemcpyKind direction_of(CUmemorytype to, CUmemorytype from)
{
    if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (from == CU_MEMORYTYPE_HOST)
        return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

#define RECOVER_END(side)                                                                 \
    do {                                                                                  \
        CUmemorytype type = described->side##MemoryType;                                  \
        void *pointer = type == CU_MEMORYTYPE_HOST ? (void *)described->side##Host        \
                                                   : (void *)described->side##Device;     \
        if (type == CU_MEMORYTYPE_ARRAY)                                                  \
            copy->side##Array = (cudaArray_t)described->side##Array;                      \
        else                                                                              \
            copy->side##Ptr = (struct cudaPitchedPtr){pointer, described->side##Pitch, 0, \
                                                      described->side##Height};           \
    } while (0)

Status recover_copy(const CUDA_MEMCPY3D *described, struct cudaMemcpy3DParms *copy)
{
    *copy = (struct cudaMemcpy3DParms){
        .kind = direction_of(described->dstMemoryType, described->srcMemoryType)};
    RECOVER_END(dst);
    RECOVER_END(src);
    size_t unit;
    TRY(unit_of(copy, &unit));
    copy->dstPos =
        (struct cudaPos){described->dstXInBytes / unit, described->dstY, described->dstZ};
    copy->srcPos =
        (struct cudaPos){described->srcXInBytes / unit, described->srcY, described->srcZ};
    copy->extent =
        (struct cudaExtent){described->WidthInBytes / unit, described->Height, described->Depth};
    return cudaSuccess;
}

static Status copy_volume(const struct cudaMemcpy3DParms *copy, const cudaStream_t *stream)
{
    CUDA_MEMCPY3D described;
    TRY(describe_copy(copy, &described));
    return submit(&described, stream);
}

Status rt_cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return copy_volume(copy, BLOCKING);
}

Status rt_cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_volume(copy, &stream);
}

static Status copy_volume_to_peer(const struct cudaMemcpy3DPeerParms *copy,
                                  const cudaStream_t *stream)
{
    REQUIRE(copy);
    struct cudaMemcpy3DParms plain = {
        copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
        copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    // The two differ only in that the plain one reserves the contexts' places.
    union {
        CUDA_MEMCPY3D plain;
        CUDA_MEMCPY3D_PEER peer;
    } described;
    TRY(describe_copy(&plain, &described.plain));
    TRY(primary_context(copy->srcDevice, &described.peer.srcContext));
    TRY(primary_context(copy->dstDevice, &described.peer.dstContext));
    if (is_empty(copy->extent))
        return cudaSuccess;
    return stream ? driver()->cuMemcpy3DPeerAsync(&described.peer, *stream)
                  : driver()->cuMemcpy3DPeer(&described.peer);
}

Status rt_cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
    return copy_volume_to_peer(copy, BLOCKING);
}

Status rt_cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
{
    return copy_volume_to_peer(copy, &stream);
}
