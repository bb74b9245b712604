// A second process opens memory and an event by their handles, and each sees what the other wrote.
// flags: -lcuda
#include "driver.h"
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Handles {
    CUipcMemHandle small, large;
    CUipcEventHandle event;
    CUmemPoolPtrExportData pooled;
    int pool_files[2]; // of its pool, and of another
};
const size_t LARGE = 5 << 20;

static CUmemoryPool export_new_pool(int *file)
{
    CUmemoryPool pool;
    CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 {CU_MEM_LOCATION_TYPE_DEVICE}};
    CK(cuMemPoolCreate(&pool, &properties));
    CK(cuMemPoolExportToShareableHandle(file, pool, properties.handleTypes, 0));
    return pool;
}

// Sends or receives the handles, with their descriptors.
static void pass(int line, Handles *handles, bool sends)
{
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof handles->pool_files)];
    iovec bytes = {handles, sizeof *handles};
    msghdr message = {nullptr, 0, &bytes, 1, control, sizeof control};
    cmsghdr *files = CMSG_FIRSTHDR(&message);
    *files = {CMSG_LEN(sizeof handles->pool_files), SOL_SOCKET, SCM_RIGHTS};
    if (sends)
        memcpy(CMSG_DATA(files), handles->pool_files, sizeof handles->pool_files);
    EQ(sends ? sendmsg(line, &message, 0) : recvmsg(line, &message, MSG_WAITALL), sizeof *handles);
    memcpy(handles->pool_files, CMSG_DATA(files), sizeof handles->pool_files);
}

static int child(int line)
{
    Handles handles;
    start();
    pass(line, &handles, false);
    CUdeviceptr small, large;
    CUevent event;
    CK(cuIpcOpenMemHandle(&small, handles.small, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    CK(cuIpcOpenMemHandle(&large, handles.large, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    CK(cuIpcOpenEventHandle(&event, handles.event));
    FAILS(cuEventQuery(event), NOT_READY);
    CK(cuStreamWaitEvent(nullptr, event, 0));
    CK(launch_affine(nullptr, small, 10, 3));
    CK(launch_affine(nullptr, large + LARGE - 4, 10, 9));
    EQ(write(line, "", 1), 1);
    EQ(read_cell(small), 123);
    CK(cuIpcCloseMemHandle(small));
    CK(cuIpcCloseMemHandle(large));

    CUmemoryPool pools[2];
    CUdeviceptr pooled;
    for (int i = 0; i < 2; i++)
        CK(cuMemPoolImportFromShareableHandle(&pools[i], (void *)(intptr_t)handles.pool_files[i],
                                              CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    REQUIRE(cuMemPoolImportPointer(&pooled, pools[1], &handles.pooled) != CUDA_SUCCESS);
    CK(cuMemPoolImportPointer(&pooled, pools[0], &handles.pooled));
    EQ(read_cell(pooled), 77);
    return failures;
}

int main()
{
    int lines[2], status;
    CK(socketpair(AF_UNIX, SOCK_STREAM, 0, lines));
    pid_t process = fork();
    close(lines[process == 0]);
    if (process == 0)
        return child(lines[0]);

    start();
    Handles handles;
    CUdeviceptr small = new_cell(1), large, pooled, opened;
    CUevent event = new_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    CK(cuMemAlloc(&large, LARGE));
    CK(cuMemsetD32(large, 8, LARGE / 4));
    export_new_pool(&handles.pool_files[1]);
    CK(cuMemAllocFromPoolAsync(&pooled, 4, export_new_pool(&handles.pool_files[0]), nullptr));
    CK(cuMemsetD32(pooled, 77, 1));
    CK(cuMemPoolExportPointer(&handles.pooled, pooled));
    CK(cuIpcGetMemHandle(&handles.small, small));
    CK(cuIpcGetMemHandle(&handles.large, large));
    CK(cuIpcGetEventHandle(&handles.event, event));
    FAILS(cuIpcOpenMemHandle(&opened, handles.small, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS),
          INVALID_CONTEXT);
    {
        char queued;
        Gate gate(nullptr);
        CK(launch_affine(nullptr, small, 10, 2));
        CK(cuEventRecord(event, nullptr));
        pass(lines[1], &handles, true);
        EQ(read(lines[1], &queued, 1), 1);
    }
    REQUIRE(waitpid(process, &status, 0) == process && status == 0);
    EQ(read_cell(small), 123);
    EQ(read_cell(large + LARGE - 4), 89);
    return done();
}
