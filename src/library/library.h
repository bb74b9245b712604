// What CUDA's libraries share: a context to work in, their embedded kernels, and scratch memory.
// Any thread may call any of it, also while a stream is being captured. What it keeps belongs to no
// context, and so outlasts cudaDeviceReset.
#pragma once

#include "base/util.h"
#include "client/table.h"

#include <library_types.h>

// Returns the status if it is not zero, which is success in the driver and in every library.
#define TRY(call)                        \
    do {                                 \
        __auto_type try_status = (call); \
        if (try_status)                  \
            return try_status;           \
    } while (0)

// Filled by the first of device_get and queue_enter. A null stream is the legacy one.
extern DriverTable driver;

// For the GetProperty calls. False if `which` names no part of a version.
static inline bool version_part(libraryPropertyType which, int major, int minor, int patch,
                                int *part)
{
    const int parts[] = {[MAJOR_VERSION] = major, [MINOR_VERSION] = minor, [PATCH_LEVEL] = patch};
    if (which < COUNT_OF(parts))
        *part = parts[which];
    return which < COUNT_OF(parts);
}

// Devices

typedef struct Device {
    CUdevice ordinal;
    bool is_cpu;
    bool runs_native;         // the CPU, unless HEDDLE_DISABLE asks for the portable kernels
    bool forbids_tf32;        // NVIDIA_TF32_OVERRIDE is 0
    unsigned capability;      // 10 * major + minor
    unsigned multiprocessors; // on the CPU, the threads that run at once
    unsigned shared_bytes;    // the most that a block can have
    unsigned l2_bytes;
} Device;

CUresult device_get(int ordinal, const Device **device);

// Makes the device's primary context current, until context_pop.
CUresult device_push(const Device *device);

// The context that holds the device memory of a plan or a generator.
typedef struct Owner {
    CUcontext context;
    unsigned long long id; // changes when the device is reset
} Owner;

// Takes the current context for it.
CUresult owner_note(Owner *owner);

// Makes it current, until context_pop. CUDA_ERROR_CONTEXT_IS_DESTROYED if none was noted or if it
// is gone, and its memory with it.
CUresult owner_push(Owner owner);

void context_pop(void);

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

enum { SCRATCH_ALIGNMENT = 256 };

// Device memory that the program has lent to a call.
typedef struct Workspace {
    char *memory;
    size_t bytes;
} Workspace;

// The aligned part of what the program gave, which may be NULL.
Workspace workspace_at(void *memory, size_t bytes);

// Device memory for the work that is queued while it is held. Neither taking it nor giving it back
// waits.
typedef struct Scratch {
    void *data;
    Queue queue; // has no device unless the memory is the pool's
} Scratch;

// Declares one that is given back at the end of the enclosing block.
#define SCRATCH(name) __attribute__((cleanup(scratch_give_back))) Scratch name = {0}

// From the workspace, which then has that much less, if there is one and it is large enough.
// Otherwise from a pool, which a capture records as memory nodes.
CUresult scratch_take(Queue queue, Workspace *workspace, size_t bytes, Scratch *scratch);
void scratch_give_back(Scratch *scratch);

// Queues a copy of `count` runs of `bytes` each, between any two kinds of memory.
CUresult copy_runs(CUstream stream, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                   size_t bytes, size_t count);

// Lets this thread make calls such as cuMemAlloc, to the end of the enclosing block, without
// spoiling a capture. Only what they queue on a capturing stream is captured.
#define BESIDE_CAPTURE                                                               \
    __attribute__((cleanup(exchange_capture_mode))) CUstreamCaptureMode other_mode = \
        CU_STREAM_CAPTURE_MODE_RELAXED;                                              \
    exchange_capture_mode(&other_mode)

static inline void exchange_capture_mode(CUstreamCaptureMode *mode)
{
    driver.cuThreadExchangeStreamCaptureMode(mode);
}
