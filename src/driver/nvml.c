// libnvidia-ml. On a GPU each query goes to NVIDIA's library, whose run-time name we leave alone.
// For the CPU device, those that are about no sensor are answered from the driver API.
#include "client/table.h"

#include <dlfcn.h>
#include <nvml.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static void *nvidia_library; // NULL when the device is the CPU
static nvmlReturn_t start_result;
static atomic_int users;

// The CPU device. A handle is the device's ordinal plus one.

static CUdevice ordinal(nvmlDevice_t device)
{
    return (CUdevice)((uintptr_t)device - 1);
}

static nvmlReturn_t outcome(CUresult result)
{
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_DEVICE)
        return NVML_ERROR_INVALID_ARGUMENT;
    return result ? NVML_ERROR_UNKNOWN : NVML_SUCCESS;
}

static nvmlReturn_t give_text(char *out, unsigned size, const char *text)
{
    if (!out)
        return NVML_ERROR_INVALID_ARGUMENT;
    return (unsigned)snprintf(out, size, "%s", text) < size ? NVML_SUCCESS
                                                            : NVML_ERROR_INSUFFICIENT_SIZE;
}

static nvmlReturn_t cpu_nvmlSystemGetDriverVersion(char *version, unsigned size)
{
    return give_text(version, size, HEDDLE_VERSION);
}

static nvmlReturn_t cpu_nvmlSystemGetCudaDriverVersion(int *version)
{
    return outcome(cuDriverGetVersion(version));
}

static nvmlReturn_t cpu_nvmlDeviceGetCount_v2(unsigned *count)
{
    return outcome(cuDeviceGetCount((int *)count));
}

static nvmlReturn_t cpu_nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
    CUdevice found;
    if (!device || cuDeviceGet(&found, (int)index) != CUDA_SUCCESS)
        return NVML_ERROR_INVALID_ARGUMENT;
    *device = (nvmlDevice_t)((uintptr_t)found + 1);
    return NVML_SUCCESS;
}

static nvmlReturn_t cpu_nvmlDeviceGetHandleByPciBusId_v2(const char *id, nvmlDevice_t *device)
{
    CUdevice found;
    if (cuDeviceGetByPCIBusId(&found, id) != CUDA_SUCCESS)
        return id ? NVML_ERROR_NOT_FOUND : NVML_ERROR_INVALID_ARGUMENT;
    return cpu_nvmlDeviceGetHandleByIndex_v2(found, device);
}

static nvmlReturn_t cpu_nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index)
{
    return outcome(cuDeviceGet((CUdevice *)index, ordinal(device)));
}

static nvmlReturn_t cpu_nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size)
{
    char whole[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    CUresult result = cuDeviceGetName(whole, sizeof whole, ordinal(device));
    return result ? outcome(result) : give_text(name, size, whole);
}

static nvmlReturn_t cpu_nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    CUcontext context;
    if (!memory || cuDevicePrimaryCtxRetain(&context, ordinal(device)) != CUDA_SUCCESS)
        return NVML_ERROR_INVALID_ARGUMENT;
    size_t available = 0, total = 0;
    CUresult result = cuCtxPushCurrent(context);
    if (result == CUDA_SUCCESS) {
        result = cuMemGetInfo(&available, &total);
        cuCtxPopCurrent(&context);
    }
    cuDevicePrimaryCtxRelease(ordinal(device));
    *memory = (nvmlMemory_t){total, available, total - available};
    return outcome(result);
}

static nvmlReturn_t cpu_nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major,
                                                           int *minor)
{
    return outcome(cuDeviceComputeCapability(major, minor, ordinal(device)));
}

static nvmlReturn_t cpu_nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                               unsigned *megahertz)
{
    if (!megahertz || (unsigned)clock > NVML_CLOCK_VIDEO)
        return NVML_ERROR_INVALID_ARGUMENT;
    int kilohertz = 0;
    CUresult result =
        cuDeviceGetAttribute(&kilohertz,
                             clock == NVML_CLOCK_MEM ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
                                                     : CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                             ordinal(device));
    *megahertz = kilohertz / 1000;
    return outcome(result);
}

static nvmlReturn_t cpu_nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                                  unsigned *megahertz)
{
    return cpu_nvmlDeviceGetClockInfo(device, clock, megahertz);
}

// Dispatch

#define DISPATCH(name, on_cpu, ...)                                                          \
    EXPORT nvmlReturn_t name(__HEDDLE_PARAMETERS(__VA_ARGS__))                               \
    {                                                                                        \
        if (users == 0)                                                                      \
            return NVML_ERROR_UNINITIALIZED;                                                 \
        if (!nvidia_library)                                                                 \
            return on_cpu;                                                                   \
        __typeof__(name) *real = dlsym(nvidia_library, #name);                               \
        return real ? real(__HEDDLE_ARGUMENTS(__VA_ARGS__)) : NVML_ERROR_FUNCTION_NOT_FOUND; \
    }
#define NVML_CALL(name, ...) \
    DISPATCH(name, cpu_##name(__HEDDLE_ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)
#define NVML_SENSOR(name, ...) DISPATCH(name, NVML_ERROR_NOT_SUPPORTED, __VA_ARGS__)
#include <heddle/nvml.def>

static nvmlReturn_t start(void)
{
    if (cuInit(0) != CUDA_SUCCESS)
        return NVML_ERROR_DRIVER_NOT_LOADED;
    if (__heddle_uses_cpu())
        return NVML_SUCCESS;
    nvidia_library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    __typeof__(nvmlInit_v2) *real = nvidia_library ? dlsym(nvidia_library, "nvmlInit_v2") : NULL;
    return real ? real() : NVML_ERROR_LIBRARY_NOT_FOUND;
}

static void start_once(void)
{
    start_result = start();
}

EXPORT nvmlReturn_t nvmlInit_v2(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    if (start_result == NVML_SUCCESS)
        users++;
    return start_result;
}

// NVIDIA's library stays initialised, for the next nvmlInit.
EXPORT nvmlReturn_t nvmlShutdown(void)
{
    int count = users;
    while (count > 0 && !atomic_compare_exchange_weak(&users, &count, count - 1))
        continue;
    return count > 0 ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

EXPORT const char *nvmlErrorString(nvmlReturn_t result)
{
    switch (result) {
    case NVML_SUCCESS: return "no error";
    case NVML_ERROR_UNINITIALIZED: return "nvmlInit was not called";
    case NVML_ERROR_INVALID_ARGUMENT: return "invalid argument";
    case NVML_ERROR_NOT_SUPPORTED: return "the device cannot tell";
    case NVML_ERROR_NO_PERMISSION: return "permission denied";
    case NVML_ERROR_NOT_FOUND: return "not found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "the buffer is too small";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "no driver could start";
    case NVML_ERROR_LIBRARY_NOT_FOUND: return "NVIDIA's libnvidia-ml is missing";
    case NVML_ERROR_FUNCTION_NOT_FOUND: return "NVIDIA's libnvidia-ml lacks the function";
    default: return "the device or its driver failed";
    }
}
