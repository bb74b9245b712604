// A second process opens memory and an event by their handles, and each sees what the other wrote.
// flags: -lcuda
#include "driver.h"
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Handles {
    CUipcMemHandle small, large;
    CUipcEventHandle event;
};
const size_t LARGE = 5 << 20;

static int child(int line)
{
    Handles handles;
    start();
    EQ(recv(line, &handles, sizeof handles, MSG_WAITALL), sizeof handles);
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
    CUdeviceptr small = new_cell(1), large, opened;
    CUevent event = new_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    CK(cuMemAlloc(&large, LARGE));
    CK(cuMemsetD32(large, 8, LARGE / 4));
    CK(cuIpcGetMemHandle(&handles.small, small));
    CK(cuIpcGetMemHandle(&handles.large, large));
    CK(cuIpcGetEventHandle(&handles.event, event));
    FAILS(cuIpcOpenMemHandle(&opened, handles.small, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS), INVALID_CONTEXT);
    {
        char queued;
        Gate gate(nullptr);
        CK(launch_affine(nullptr, small, 10, 2));
        CK(cuEventRecord(event, nullptr));
        EQ(write(lines[1], &handles, sizeof handles), sizeof handles);
        EQ(read(lines[1], &queued, 1), 1);
    }
    REQUIRE(waitpid(process, &status, 0) == process && status == 0);
    EQ(read_cell(small), 123);
    EQ(read_cell(large + LARGE - 4), 89);
    return done();
}
