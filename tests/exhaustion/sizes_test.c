// Requests that no machine can meet, and sizes whose products overflow. Each is refused, does no
// harm, and leaves the context usable. Nothing here touches the large memory that it allocates.
#include "../cpu/scenario.h"

#include <cuda_runtime_api.h>
#include <string.h>

#define NO_MEMORY(call) CHECK((int)(call) == cudaErrorMemoryAllocation)
#define INVALID(call) CHECK((int)(call) == cudaErrorInvalidValue)
#define FINE(call) CHECK((int)(call) == cudaSuccess)
#define POWER(exponent) ((size_t)1 << (exponent))

enum { GRANULARITY = 2 << 20 };

static const struct cudaChannelFormatDesc float4s = {32, 32, 32, 32, cudaChannelFormatKindFloat};
static const CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                              .location.type = CU_MEM_LOCATION_TYPE_DEVICE};

static size_t available_memory(void)
{
    size_t available, total;
    FINE(cudaMemGetInfo(&available, &total));
    return available;
}

static void ask_for_too_much(void)
{
    size_t total = available_memory(), pitch;
    const size_t sizes[] = {total + GRANULARITY,  POWER(47),      POWER(63),
                            -(size_t)GRANULARITY, SIZE_MAX - 511, SIZE_MAX};
    void *pointer;
    cudaGraph_t graph;
    cudaGraphNode_t node;
    CUmemGenericAllocationHandle physical;
    FINE(cudaGraphCreate(&graph, 0));
    for (const size_t *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        NO_MEMORY(cudaMalloc(&pointer, *size));
        NO_MEMORY(cudaMallocManaged(&pointer, *size, cudaMemAttachGlobal));
        NO_MEMORY(cudaHostAlloc(&pointer, *size, 0));
        NO_MEMORY(cudaMallocAsync(&pointer, *size, NULL));
        NO_MEMORY(cudaMallocPitch(&pointer, &pitch, *size, 1));
        NO_MEMORY(cudaMallocPitch(&pointer, &pitch, 1, *size));
        NO_MEMORY(cuMemCreate(&physical, *size & -(size_t)GRANULARITY, &on_device, 0));
        struct cudaMemAllocNodeParams params = {
            .poolProps = {.allocType = cudaMemAllocationTypePinned,
                          .location.type = cudaMemLocationTypeDevice},
            .bytesize = *size};
        NO_MEMORY(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &params));
    }
    CUdeviceptr address;
    NO_MEMORY(cuMemAddressReserve(&address, POWER(62), 0, 0, 0));
    NO_MEMORY(cuMemAddressReserve(&address, -(size_t)GRANULARITY, 0, 0, 0));
    NO_MEMORY(cuMemAddressReserve(&address, GRANULARITY, POWER(63), 0, 0));

    struct cudaPitchedPtr volume;
    NO_MEMORY(cudaMalloc3D(&volume, (struct cudaExtent){1, POWER(32), POWER(32)}));
    NO_MEMORY(cudaMalloc3D(&volume, (struct cudaExtent){POWER(32), POWER(16), POWER(16) + 1}));
    cudaArray_t array;
    cudaMipmappedArray_t mipmap;
    struct cudaExtent largest = {16384, 16384, 16384}, wrapping = {POWER(60) + 1, 1, 1};
    NO_MEMORY(cudaMalloc3DArray(&array, &float4s, largest, 0));
    NO_MEMORY(cudaMallocMipmappedArray(&mipmap, &float4s, largest, 3, 0));
    INVALID(cudaMalloc3DArray(&array, &float4s, wrapping, 0));
    INVALID(cudaMallocArray(&array, &float4s, POWER(32) + 1, POWER(32) + 1, 0));
    CHECK(available_memory() == total);
    FINE(cudaDeviceSynchronize());
}

static void too_much_is_refused(void **state)
{
    (void)state;
    scenario_run(ask_for_too_much, NULL);
}

// Leaves the device's memory with a pool, which has been told to keep it.
static void fill_pool(void)
{
    enum { PIECE = 64 << 20 };
    cudaMemPool_t pool;
    FINE(cudaDeviceGetDefaultMemPool(&pool, 0));
    FINE(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(uint64_t){UINT64_MAX}));
    size_t count = 0;
    void **pieces = calloc(available_memory() / PIECE + 64, sizeof *pieces);
    while (cudaMallocAsync(&pieces[count], PIECE, NULL) == cudaSuccess)
        count++;
    while (count--)
        FINE(cudaFreeAsync(pieces[count], NULL));
    free((void *)pieces);
    CHECK(available_memory() < PIECE);
}

static void take_from_full_pool(void)
{
    enum { SIDE = 2048, BYTES = SIDE * SIDE * 16 };
    void *pointer;
    cudaArray_t array;
    CUmemGenericAllocationHandle physical;
    fill_pool();
    FINE(cudaMalloc(&pointer, BYTES));
    fill_pool();
    FINE(cudaMallocArray(&array, &float4s, SIDE, SIDE, 0));
    fill_pool();
    FINE(cuMemCreate(&physical, BYTES, &on_device, 0));
    FINE(cuMemRelease(physical));
}

static void pools_give_way(void **state)
{
    (void)state;
    scenario_run(take_from_full_pool, NULL);
}

// Modulo 2^64, each of these would lie inside its memory.
static void copy_wrapping_boxes(void)
{
    enum { BYTES = 4096 };
    static char source[BYTES], zeros[BYTES];
    char *target;
    cudaArray_t array;
    memset(source, 1, sizeof source);
    FINE(cudaMallocHost((void **)&target, BYTES));
    FINE(cudaMallocArray(&array, &float4s, 16, 0, 0));
    memset(target, 0, BYTES);

    const struct cudaPitchedPtr from = {source, 64, 64, 4}, to = {target, 64, 64, 4};
    const struct cudaExtent row = {16, 1, 1}, two_slices = {16, 1, 2};
    const struct cudaMemcpy3DParms copies[] = {
        {.srcPtr = from, .dstPtr = {target, 64, 64, POWER(58)}, .extent = two_slices},
        {.srcPtr = {source, 64, 64, POWER(58)}, .dstPtr = to, .extent = two_slices},
        {.srcPtr = from, .dstPtr = to, .dstPos.y = POWER(58), .extent = row},
        {.srcPtr = from, .dstPtr = to, .dstPos.z = POWER(56), .extent = row},
        {.srcPtr = from, .dstPtr = {target + 64, 64, 64, 4}, .dstPos.x = -16, .extent = row},
        {.srcPtr = {source + 64, 64, 64, 4}, .srcPos.x = -16, .dstPtr = to, .extent = row},
        {.srcPtr = from, .dstArray = array, .dstPos.x = POWER(60), .extent = {1, 1, 1}},
        {.srcPtr = from, .dstArray = array, .extent = {POWER(60) + 1, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        struct cudaMemcpy3DParms copy = copies[i];
        copy.kind = cudaMemcpyDefault;
        INVALID(cudaMemcpy3D(&copy));
    }
    INVALID(cudaMemcpy(target, source, SIZE_MAX, cudaMemcpyHostToHost));
    INVALID(cudaMemcpy(zeros, source, SIZE_MAX, cudaMemcpyHostToHost));
    INVALID(cudaMemcpy2D(target, POWER(63), source, 64, 16, 3, cudaMemcpyDefault));
    INVALID(cudaMemset2D(target, POWER(63), 1, 16, 3));
    INVALID(cudaMemset3D((struct cudaPitchedPtr){target, 64, 64, POWER(58)}, 1, two_slices));
    INVALID(cuMemsetD32((CUdeviceptr)target, 1, POWER(62) + 1));
    FINE(cudaDeviceSynchronize());
    CHECK(memcmp(target, zeros, BYTES) == 0);
}

static void sizes_never_wrap(void **state)
{
    (void)state;
    scenario_run(copy_wrapping_boxes, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_much_is_refused),
        cmocka_unit_test(pools_give_way),
        cmocka_unit_test(sizes_never_wrap),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
