// A handle names a process and one of its open files, which /proc lets the reader open too.
#include "cpu/memory/ipc.h"

#include "cpu/context.h"
#include "cpu/tool.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Handle {
    char magic[8];
    int32_t process, file;
    uint64_t inode; // since the descriptor may by now be another file's
    uint64_t region_size, offset, size, pool;
} Handle;
_Static_assert(sizeof(Handle) <= CU_IPC_HANDLE_SIZE, "a handle fits the API's");

#define MAGIC "Heddle1"

// Another process's memory, mapped here. Opening a handle again gives the same address.
typedef struct Import {
    Object object;
    Handle handle;
    Region region;
    unsigned open_count;
    LIST_ENTRY(Import) link;
} Import;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static LIST_HEAD(, Import) imports;

uint64_t file_identity(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? status.st_ino : 0;
}

void ipc_describe(void *handle, const Region *region, const char *start, size_t size)
{
    Handle contents = {.magic = MAGIC,
                       .process = getpid(),
                       .file = region->file,
                       .inode = file_identity(region->file),
                       .region_size = region->size,
                       .offset = start - region->start,
                       .size = size};
    memset(handle, 0, CU_IPC_HANDLE_SIZE);
    memcpy(handle, &contents, sizeof contents);
}

CUresult ipc_open(const void *bytes, Region *region)
{
    Handle handle;
    memcpy(&handle, bytes, sizeof handle);
    REQUIRE(!memcmp(handle.magic, MAGIC, sizeof MAGIC), INVALID_VALUE);
    REQUIRE(handle.offset < handle.region_size && handle.size &&
                handle.size <= handle.region_size - handle.offset,
            INVALID_VALUE);
    REQUIRE(handle.process != getpid(), INVALID_CONTEXT);
    char path[64];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", handle.process, handle.file);
    REQUIRE(stat(path, &status) == 0 && status.st_ino == handle.inode &&
                (uint64_t)status.st_size == handle.region_size + 2 * REGION_MARGIN,
            INVALID_HANDLE);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return system_error(CUDA_ERROR_MAP_FAILED);
    bool is_mapped = region_import(region, handle.region_size, file);
    close(file);
    return is_mapped ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult ipc_export(void *handle, CUdeviceptr address, uint64_t pool)
{
    CUcontext context;
    Allocation allocation;
    Region region;
    TRY(context_current(&context));
    REQUIRE(handle && memory_find((void *)address, &allocation), INVALID_VALUE);
    REQUIRE(allocation.kind == (pool ? MEMORY_POOLED : MEMORY_DEVICE), INVALID_VALUE);
    if (!storage_is_shared(allocation.storage)) // sharing moves it, and its neighbours too
        TRY(context_wait(context));
    if (!storage_share(allocation.storage, &region))
        return system_error(CUDA_ERROR_MAP_FAILED);
    TELL_TOOL(write, allocation.start, NULL, allocation.size); // as the other process may
    ipc_describe(handle, &region, allocation.start, allocation.size);
    memcpy((char *)handle + offsetof(Handle, pool), &pool, sizeof pool);
    return CUDA_SUCCESS;
}

static char *start_of(const Import *import)
{
    return import->region.start + import->handle.offset;
}

static void dispose_import(void *object)
{
    Import *import = object;
    HOLD(&lock);
    LIST_REMOVE(import, link);
    if (import->region.start) {
        memory_free(start_of(import), MEMORY_IMPORTED);
        region_unmap(&import->region);
    }
}

static ObjectType import_type = {.size = sizeof(Import), .dispose = dispose_import};

static CUresult map_import(Import *import)
{
    Region region;
    CUcontext context = import->object.context;
    TRY(ipc_open(&import->handle, &region));
    import->region = region;
    return memory_adopt(&(Allocation){.start = start_of(import),
                                      .size = import->handle.size,
                                      .kind = MEMORY_IMPORTED,
                                      .context = context,
                                      .owner = import,
                                      .device = context->device});
}

CUresult ipc_import(CUdeviceptr *address, const void *handle, uint64_t pool)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(address && handle, INVALID_VALUE);
    REQUIRE(!memcmp((const char *)handle + offsetof(Handle, pool), &pool, sizeof pool),
            INVALID_VALUE);
    HOLD(&lock);
    Import *import = LIST_FIRST(&imports);
    while (import && (import->object.context != context ||
                      memcmp(&import->handle, handle, sizeof(Handle)) != 0))
        import = LIST_NEXT(import, link);
    if (!import) {
        REQUIRE(import = object_new(&import_type, context), OUT_OF_MEMORY);
        LIST_INSERT_HEAD(&imports, import, link);
        memcpy(&import->handle, handle, sizeof(Handle));
        CUresult status = map_import(import);
        if (status) {
            object_delete(import);
            return status;
        }
    }
    import->open_count++;
    return ANSWER(address, (CUdeviceptr)start_of(import));
}

CUresult cpu_cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    return ipc_export(handle, address, 0);
}

CUresult cpu_cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags)
{
    REQUIRE(flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, INVALID_VALUE);
    return ipc_import(address, &handle, 0);
}

CUresult cpu_cuIpcCloseMemHandle(CUdeviceptr address)
{
    Allocation allocation;
    REQUIRE(memory_find((void *)address, &allocation), INVALID_VALUE);
    REQUIRE(allocation.kind == MEMORY_IMPORTED, INVALID_VALUE);
    CUresult status = context_wait(allocation.context);
    HOLD(&lock);
    Import *import = allocation.owner;
    if (--import->open_count == 0)
        object_delete(import);
    return status;
}
