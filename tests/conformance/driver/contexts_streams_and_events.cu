// The context stack, limits, and the order that streams, events and memory words give to work.
// flags: -lcuda
#include "driver.h"

static void contexts(CUcontext primary)
{
    CUcontext own, seen;
    CUdeviceptr address;
    FAILS(cuCtxCreate(&own, nullptr, CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD, 0), INVALID_VALUE);
    FAILS(cuCtxCreate(&own, nullptr, 0, 99), INVALID_DEVICE);
    CK(cuCtxCreate(&own, nullptr, CU_CTX_SCHED_YIELD, 0));
    unsigned flags, version;
    CK(cuCtxGetFlags(&flags));
    EQ(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
    CK(cuCtxGetApiVersion(own, &version));
    EQ(version, 3020);
    FAILS(cuCtxEnablePeerAccess(primary, 0), PEER_ACCESS_UNSUPPORTED);

    size_t size;
    CK(cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE));
    EQ(size, 1024);
    CK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2001));
    CK(cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE));
    EQ(size, 2016);
    FAILS(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1 << 30), INVALID_VALUE);
    CK(cuCtxGetLimit(&size, CU_LIMIT_MALLOC_HEAP_SIZE));
    EQ(size, 8 << 20);
    FAILS(cuCtxGetLimit(&size, (CUlimit)99), INVALID_VALUE); // NOLINT(*EnumCastOutOfRange)

    CK(cuMemAlloc(&address, 100));
    CUevent foreign = new_event();
    CK(cuCtxPopCurrent(&seen));
    REQUIRE(seen == own);
    FAILS(cuEventRecord(foreign, nullptr), INVALID_HANDLE);
    CK(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, address));
    REQUIRE(seen == own);
    CK(cuCtxDestroy(own));
    FAILS(cuMemFree(address), INVALID_VALUE); // it went with its context

    CK(cuCtxPopCurrent(&seen));
    REQUIRE(seen == primary);
    FAILS(cuCtxPopCurrent(&seen), INVALID_CONTEXT);
    FAILS(cuCtxSynchronize(), INVALID_CONTEXT);
    CK(cuCtxPushCurrent(primary));
    FAILS(cuCtxDestroy(primary), INVALID_CONTEXT);
}

static void streams()
{
    CUstream stream;
    int least, greatest, priority;
    FAILS(cuStreamCreate(&stream, 2), INVALID_VALUE);
    CK(cuCtxGetStreamPriorityRange(&least, &greatest));
    CK(cuStreamCreateWithPriority(&stream, 0, -100));
    CK(cuStreamGetPriority(stream, &priority));
    EQ(priority, greatest);
    EQ(least, 0);

    CUdeviceptr cell = new_cell(1);
    {
        Gate gate(stream);
        int value = 5;
        CK(cuMemcpyHtoDAsync(cell, &value, sizeof value, stream)); // takes the value now
        value = 6;
        CK(launch_affine(stream, cell, 10, 1));
        FAILS(cuStreamQuery(nullptr), NOT_READY); // the legacy stream includes blocking ones
        WORKS(cuStreamQuery(CU_STREAM_PER_THREAD));
        CK(cuStreamDestroy(stream)); // its work still runs
        CK(launch_affine(nullptr, cell, 10, 2));
        CK(launch_affine(CU_STREAM_PER_THREAD, cell, 10, 3));
    }
    EQ(read_cell(cell), 5123);

    static CUresult told = CUDA_ERROR_UNKNOWN;
    CK(cuStreamAddCallback(
        nullptr, [](CUstream, CUresult status, void *) { told = status; }, nullptr, 0));
    CK(cuStreamSynchronize(nullptr));
    WORKS(told);
}

static void events(CUcontext context)
{
    CUevent event, first = new_event(), second = new_event();
    float time;
    FAILS(cuEventCreate(&event, CU_EVENT_INTERPROCESS), INVALID_VALUE);
    FAILS(cuEventElapsedTime(&time, first, second), INVALID_HANDLE);
    CUstream held = new_stream(), other = new_stream();
    CUdeviceptr cell = new_cell();
    {
        CK(cuEventRecord(first, held));
        Gate gate(held);
        CK(launch_affine(held, cell, 10, 1));
        CK(cuEventRecord(second, held));
        FAILS(cuEventElapsedTime(&time, first, second), NOT_READY);
        CK(cuStreamWaitEvent(other, second, 0));
        CK(cuEventRecord(second, new_stream())); // does not release the earlier wait
        CK(cuEventSynchronize(second));
        CK(launch_affine(other, cell, 10, 2));
        FAILS(cuStreamQuery(other), NOT_READY);

        CK(cuCtxRecordEvent(context, first));
        FAILS(cuEventQuery(first), NOT_READY);
        CK(cuCtxWaitEvent(context, first));
        CK(launch_affine(new_stream(), cell, 10, 3));
    }
    EQ(read_cell(cell), 123);
    event = new_event(CU_EVENT_DISABLE_TIMING);
    CK(cuEventRecord(event, nullptr));
    CK(cuEventSynchronize(event));
    FAILS(cuEventElapsedTime(&time, first, event), INVALID_HANDLE);
}

static void words()
{
    volatile u32 *word;
    CK(cuMemHostAlloc((void **)&word, 8, CU_MEMHOSTALLOC_DEVICEMAP));
    word[0] = 0xfffffff0, word[1] = 0;
    CUstream stream = new_stream();
    CUdeviceptr address = (CUdeviceptr)word;
    FAILS(cuStreamWriteValue32(stream, address + 1, 0, 0), INVALID_VALUE);
    CK(cuStreamWaitValue32(stream, address, 2, CU_STREAM_WAIT_VALUE_GEQ));
    CK(cuStreamWriteValue32(stream, address + 4, 77, 0));
    FAILS(cuStreamQuery(stream), NOT_READY); // the comparison is of counters that wrap
    __atomic_store_n(word, 3, __ATOMIC_RELEASE);
    CK(cuStreamSynchronize(stream));
    EQ(word[1], 77);
}

int main()
{
    CUcontext primary = start();
    contexts(primary);
    streams();
    events(primary);
    words();
    return done();
}
