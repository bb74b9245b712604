// The scenarios of memory: every way to get it, copy it, share it and sample it.
#include "driver.h"

#include "base/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LARGE = 2 << 20, PATTERN = 0x01020304 };
#define BY_DESCRIPTOR CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

static void check_word(CUdeviceptr address, uint32_t expected)
{
    uint32_t word;
    CALL(cuMemcpyDtoH(&word, address, sizeof word));
    CHECK(word == expected);
}

static void check_usable(CUdeviceptr start, size_t size)
{
    CUdeviceptr last = start + size - sizeof(uint32_t);
    CALL(cuMemsetD32(last, PATTERN, 1));
    check_word(last, PATTERN);
}

void memory_kinds(void)
{
    static uint32_t registered[64];
    Bench bench = bench_open_warm();
    CUdeviceptr small, large, managed, pitched;
    size_t pitch;
    void *pinned;
    CALL(cuMemAlloc(&small, 5000));
    CALL(cuMemAllocPitch(&pitched, &pitch, 100, 10, 4));
    CALL(cuMemAllocManaged(&managed, 100, CU_MEM_ATTACH_GLOBAL));
    CALL(cuMemHostAlloc(&pinned, 200000, 0));
    CALL(cuMemHostRegister(registered, sizeof registered, 0));
    for (int round = 0; round < 2; round++) { // the second finds what the first freed
        CALL(cuMemAlloc(&large, LARGE));
        check_usable(large, LARGE);
        CHECK(cuMemFree(large) == CUDA_SUCCESS);
    }
    check_usable(small, 5000);
    check_usable(pitched, 10 * pitch);
    check_usable(managed, 100);
    check_usable((CUdeviceptr)pinned, 200000);
    CHECK(cuMemHostUnregister(registered) == CUDA_SUCCESS);
    CHECK(cuMemFreeHost(pinned) == CUDA_SUCCESS);
    CHECK(cuMemFreeAsync(small, bench.stream) == CUDA_SUCCESS);
    bench_close(bench);
}

// Large enough to be shared among workers, which are started for it.
void copies(void)
{
    enum { BYTES = 512 << 10 };
    static uint32_t back[BYTES / sizeof(uint32_t)];
    Bench bench = bench_open();
    CUdeviceptr first, second;
    uint32_t staged = 5;
    CALL(cuMemAlloc(&first, BYTES));
    CALL(cuMemAlloc(&second, BYTES));
    shortage_begin();
    CALL(delay(bench.stream));
    CALL(cuMemsetD32Async(first, PATTERN, COUNT_OF(back), bench.stream));
    CALL(cuMemcpyHtoDAsync(first, &staged, sizeof staged, bench.stream));
    CALL(cuMemcpyDtoDAsync(second, first, BYTES, bench.stream));
    CALL(cuMemcpyDtoH(back, second, BYTES));
    for (size_t i = 0; i < COUNT_OF(back); i++)
        CHECK(back[i] == (i ? PATTERN : 5));
    bench_close(bench);
}

static const CUmemPoolProps shareable_pool = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                              .handleTypes = BY_DESCRIPTOR,
                                              .location = THIS_DEVICE};

// Freeing never fails: a library that is handling one error could do nothing about a second.
void pools(void)
{
    Bench bench = bench_open_warm();
    CUmemoryPool pool;
    CUdeviceptr first, second;
    bench.default_pools = 1;
    CALL(cuMemPoolCreate(&pool, &shareable_pool));
    for (int round = 0; round < 2; round++) {
        CALL(cuMemAllocAsync(&first, 3000, bench.stream));
        CALL(cuMemAllocFromPoolAsync(&second, LARGE, pool, bench.stream));
        CALL(delay(bench.stream));
        CALL(cuMemsetD32Async(second, PATTERN + round, 1, bench.stream));
        CALL(cuMemcpyDtoDAsync(first, second, sizeof(uint32_t), bench.stream));
        CHECK(cuMemFreeAsync(second, bench.stream) == CUDA_SUCCESS);
        CALL(cuMemcpyDtoHAsync(bench.word + round, first, sizeof(uint32_t), bench.stream));
        CHECK((round ? cuMemFree(first) : cuMemFreeAsync(first, bench.stream)) == CUDA_SUCCESS);
    }
    CHECK(bench.word[0] == PATTERN && bench.word[1] == PATTERN + 1);
    CALL(cuMemPoolDestroy(pool));
    bench_close(bench);
}

static void map(CUdeviceptr address, CUmemGenericAllocationHandle physical)
{
    CUmemAccessDesc access = {THIS_DEVICE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CALL(cuMemMap(address, LARGE, 0, physical, 0));
    CALL(cuMemRelease(physical));
    CALL(cuMemSetAccess(address, LARGE, &access, 1));
}

void virtual_memory(void)
{
    Bench bench = bench_open_warm();
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = THIS_DEVICE};
    CUmemGenericAllocationHandle plain, shareable, imported;
    CUdeviceptr start;
    int file;
    CALL(cuMemAddressReserve(&start, 3 * LARGE, 0, 0, 0));
    CALL(cuMemCreate(&plain, LARGE, &properties, 0));
    properties.requestedHandleTypes = BY_DESCRIPTOR;
    CALL(cuMemCreate(&shareable, LARGE, &properties, 0));
    CALL(cuMemExportToShareableHandle(&file, shareable, BY_DESCRIPTOR, 0));
    CALL(cuMemImportFromShareableHandle(&imported, (void *)(intptr_t)file, BY_DESCRIPTOR));
    close(file);
    map(start, plain);
    map(start + LARGE, shareable);
    map(start + 2 * LARGE, imported);
    check_usable(start, LARGE);
    check_usable(start + LARGE, LARGE);
    check_word(start + 3 * LARGE - sizeof(uint32_t), PATTERN);
    CALL(cuMemUnmap(start, 3 * LARGE));
    CALL(cuMemAddressFree(start, 3 * LARGE));
    bench_close(bench);
}

// Sharing between processes

typedef struct Exports {
    CUipcMemHandle memory;
    CUipcEventHandle event;
    CUmemPoolPtrExportData pooled_memory;
    int pool_file;
    CUmemoryPool pool;
    CUdeviceptr plain, pooled;
} Exports;

// Both allocations are large, and so have regions that go when they are freed.
static Exports export_all(Bench bench)
{
    Exports exports;
    CUevent event;
    CALL(cuMemAlloc(&exports.plain, LARGE));
    CALL(cuMemPoolCreate(&exports.pool, &shareable_pool));
    CALL(cuMemAllocFromPoolAsync(&exports.pooled, LARGE, exports.pool, bench.stream));
    check_usable(exports.plain, sizeof(uint32_t));
    check_usable(exports.pooled, sizeof(uint32_t));
    CALL(cuIpcGetMemHandle(&exports.memory, exports.plain));
    CALL(cuMemPoolExportToShareableHandle(&exports.pool_file, exports.pool, BY_DESCRIPTOR, 0));
    CALL(cuMemPoolExportPointer(&exports.pooled_memory, exports.pooled));
    CALL(cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    CALL(cuIpcGetEventHandle(&exports.event, event));
    CALL(cuEventRecord(event, bench.stream));
    CALL(cuEventSynchronize(event));
    return exports;
}

void exporting(void)
{
    Bench bench = bench_open_warm();
    Exports exports = export_all(bench);
    check_word(exports.plain, PATTERN);
    check_word(exports.pooled, PATTERN);
    close(exports.pool_file);
    CALL(cuMemFree(exports.pooled));
    CALL(cuMemPoolDestroy(exports.pool));
    bench_close(bench);
}

// The peer lasts until the other end of its socket is closed.
static pid_t start_exporter(int *socket, Exports *exports)
{
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    pid_t peer = fork();
    close(ends[peer == 0]);
    *socket = ends[peer != 0];
    if (peer == 0) {
        *exports = export_all(bench_open());
        CHECK(write(*socket, exports, sizeof *exports) == sizeof *exports);
        _exit(read(*socket, exports, 1) != 0);
    }
    CHECK(read(*socket, exports, sizeof *exports) == sizeof *exports);
    return peer;
}

void importing(void)
{
    Exports exports;
    int socket;
    pid_t peer = start_exporter(&socket, &exports);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", peer, exports.pool_file);
    int pool_file = open(path, O_RDWR);

    Bench bench = bench_open_warm();
    CUdeviceptr plain, pooled;
    CUmemoryPool pool;
    CUevent event;
    CALL(cuIpcOpenMemHandle(&plain, exports.memory, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    CALL(cuMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)pool_file, BY_DESCRIPTOR, 0));
    CALL(cuMemPoolImportPointer(&pooled, pool, &exports.pooled_memory));
    CALL(cuIpcOpenEventHandle(&event, exports.event));
    CALL(cuStreamWaitEvent(bench.stream, event, 0));
    check_word(plain, PATTERN);
    check_word(pooled, PATTERN);
    CALL(cuIpcCloseMemHandle(plain));
    CALL(cuMemPoolDestroy(pool));
    bench_close(bench);
    close(pool_file);
    close(socket);
    CHECK(process_wait(peer) == 0);
}

// Arrays

static CUtexObject new_texture(const float *values, size_t count)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {count, 0, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
    CUtexObject texture;
    CALL(cuArray3DCreate(&resource.res.array.hArray, &shape));
    CALL(cuMemcpyHtoA(resource.res.array.hArray, 0, values, count * sizeof *values));
    CALL(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){0}, NULL));
    return texture;
}

static float fetch(Bench bench, CUtexObject texture, uint32_t index)
{
    float value;
    memcpy(bench.word, &texture, sizeof texture);
    CALL(launch(bench, "fetch", 1, NULL, index));
    CALL(cuCtxSynchronize());
    memcpy(&value, bench.word, sizeof value);
    return value;
}

void textures(void)
{
    static const float values[1000] = {1, 2, [999] = 3};
    Bench bench = bench_open();
    CHECK(fetch(bench, new_texture(values, 2), 1) == 2);
    shortage_begin();
    CUtexObject texture = new_texture(values, COUNT_OF(values));
    CHECK(fetch(bench, texture, 999) == 3);
    CUDA_RESOURCE_DESC resource;
    CUsurfObject surface;
    CUmipmappedArray mipmap;
    CALL(cuTexObjectGetResourceDesc(&resource, texture));
    CALL(cuSurfObjectCreate(&surface, &resource));
    CALL(cuMipmappedArrayCreate(
        &mipmap, &(CUDA_ARRAY3D_DESCRIPTOR){64, 64, 0, CU_AD_FORMAT_FLOAT, 1, 0}, 3));
    CALL(cuMipmappedArrayDestroy(mipmap));
    CALL(cuTexObjectDestroy(texture));
    bench_close(bench);
}
