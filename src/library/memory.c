// Workspaces, scratch memory and copies. Scratch memory comes from a pool of our own, so that the
// program's pools and their settings stay as it left them.
#include "library/device.h"

enum { KEPT_BYTES = 128 << 20 }; // while the pool is idle

static CUresult create_pool(DeviceState *device)
{
    CUmemoryPool pool;
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, device->facts.ordinal}};
    TRY(driver.cuMemPoolCreate(&pool, &properties));
    driver.cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                                 &(cuuint64_t){KEPT_BYTES});
    // Saving memory must not make one stream wait for another.
    driver.cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES,
                                 &(int){0});
    device->pool = pool;
    return CUDA_SUCCESS;
}

// Another stream's capture would forbid this, and giving back. That of this stream records both.
static CUresult take_from_pool(Queue queue, size_t bytes, Scratch *scratch)
{
    BESIDE_CAPTURE;
    DeviceState *device = state_of(queue.device);
    if (!device->pool) {
        pthread_mutex_lock(&device->lock);
        CUresult result = device->pool ? CUDA_SUCCESS : create_pool(device);
        pthread_mutex_unlock(&device->lock);
        TRY(result);
    }
    CUdeviceptr address;
    TRY(driver.cuMemAllocFromPoolAsync(&address, bytes, device->pool, queue.stream));
    *scratch = (Scratch){(void *)address, queue};
    return CUDA_SUCCESS;
}

Workspace workspace_at(void *memory, size_t bytes)
{
    size_t skipped = -(uintptr_t)memory % SCRATCH_ALIGNMENT;
    return memory && bytes > skipped ? (Workspace){(char *)memory + skipped, bytes - skipped}
                                     : (Workspace){0};
}

CUresult scratch_take(Queue queue, Workspace *workspace, size_t bytes, Scratch *scratch)
{
    bytes = max_u64(bytes, 1);
    if (!workspace || bytes > workspace->bytes)
        return take_from_pool(queue, bytes, scratch);
    *scratch = (Scratch){.data = workspace->memory};
    *workspace = workspace_at(workspace->memory + bytes, workspace->bytes - bytes);
    return CUDA_SUCCESS;
}

void scratch_give_back(Scratch *scratch)
{
    if (!scratch->queue.device)
        return;
    BESIDE_CAPTURE;
    driver.cuMemFreeAsync((CUdeviceptr)scratch->data, scratch->queue.stream);
}

CUresult copy_runs(CUstream stream, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                   size_t bytes, size_t count)
{
    if (count == 1 || (from_pitch == bytes && to_pitch == bytes))
        return driver.cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes * count, stream);
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = (CUdeviceptr)from,
                          .srcPitch = from_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = (CUdeviceptr)to,
                          .dstPitch = to_pitch,
                          .WidthInBytes = bytes,
                          .Height = count};
    return driver.cuMemcpy2DAsync(&copy, stream);
}
