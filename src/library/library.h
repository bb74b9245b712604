// What CUDA's libraries share: a context to work in, their embedded kernels, and scratch memory.
// Any thread may call any of it, also while a stream is being captured. Nothing here belongs to a
// context, so all of it outlasts cudaDeviceReset.
#pragma once

#include "base/util.h"
#include "client/table.h"

// Returns the status if it is not zero, which is success in the driver and in every library.
#define TRY(call)                        \
    do {                                 \
        __auto_type try_status = (call); \
        if (try_status)                  \
            return try_status;           \
    } while (0)

// Filled by the first of device_get and queue_enter. A null stream is the legacy one.
extern DriverTable driver;

// Devices

typedef struct Device {
    CUdevice ordinal;
    bool is_cpu;
    bool runs_native;         // the CPU, unless HEDDLE_DISABLE asks for the portable kernels
    unsigned capability;      // 10 * major + minor
    unsigned multiprocessors; // on the CPU, the threads that run at once
    unsigned shared_bytes;    // the most that a block can have
    unsigned l2_bytes;
} Device;

CUresult device_get(int ordinal, const Device **device);

// Makes the device's primary context current, until driver.cuCtxPopCurrent.
CUresult device_push(const Device *device);

// Where work goes.
typedef struct Queue {
    const Device *device;
    CUstream stream;
} Queue;

// Begins each call of a library, on that call's copy of its handle's queue. It sets `device` to
// that of the current context. A thread with no context first gets the primary one of `device`,
// or of device 0 if that is NULL.
CUresult queue_enter(Queue *queue);

// Kernels

// See heddle_kernels in cmake/Libraries.cmake. A device loads a file when it first needs one of its
// kernels, which are extern "C", and takes the highest target that it runs.
typedef struct KernelFile {
    const char *name;
    const char *container;
    bool is_divided; // each kernel is loaded alone, so that the driver compiles no others
} KernelFile;

typedef struct Launch {
    unsigned grid[3], block[3]; // a zero counts as one, except in the first of each
    unsigned shared_bytes;      // dynamic; the kernel's limit is raised to fit
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
} Launch;

// The addresses of a kernel's arguments.
#define ARGUMENTS(...) ((const void *[]){__VA_ARGS__})

// With a grid of no blocks it does nothing.
CUresult kernel_launch(Queue queue, const KernelFile *file, const char *name, Launch launch,
                       const void **arguments);

// The kernel in the current context, for the driver's queries. It may then be launched with this
// much dynamic shared memory.
CUresult kernel_find(const Device *device, const KernelFile *file, const char *name,
                     unsigned shared_bytes, CUfunction *function);

static inline uint64_t divide_up(uint64_t count, uint64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

// Runs a function of the host's on the CPU device. With no parts it does nothing.
static inline CUresult native_launch(Queue queue, const NativeTask *task)
{
    return task->part_count ? driver.launch_native(task, queue.stream) : CUDA_SUCCESS;
}

// Memory

// Device memory for the work that is queued between these two calls, aligned to 256 bytes. Neither
// waits, and a capture records them as memory nodes. NULL may be given back.
CUresult scratch_take(Queue queue, size_t bytes, void **memory);
CUresult scratch_give_back(Queue queue, void *memory);

// Lets this thread make calls such as cuMemAlloc, to the end of the enclosing block, without
// spoiling a capture. What they do is not captured.
#define BESIDE_CAPTURE                                                               \
    __attribute__((cleanup(exchange_capture_mode))) CUstreamCaptureMode other_mode = \
        CU_STREAM_CAPTURE_MODE_RELAXED;                                              \
    exchange_capture_mode(&other_mode)

static inline void exchange_capture_mode(CUstreamCaptureMode *mode)
{
    driver.cuThreadExchangeStreamCaptureMode(mode);
}
