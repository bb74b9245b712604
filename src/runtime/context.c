// Which device and context a thread uses. The driver's current context decides; a thread that has
// none gets the primary context of the device that it last chose.
#include "runtime/registry.h"

#include <stdatomic.h>

enum { MAX_DEVICES = 256 };

static _Atomic CUcontext primary_contexts[MAX_DEVICES];

// For threads that have not chosen one.
static _Atomic int default_device;

static int chosen_device(void)
{
    return this_thread.chose_device ? this_thread.device : default_device;
}

static Status check_device(int device)
{
    return device >= 0 && device < device_count && device < MAX_DEVICES ? cudaSuccess
                                                                        : cudaErrorInvalidDevice;
}

Status primary_context(int device, CUcontext *context)
{
    TRY(check_device(device));
    unsigned flags;
    int is_active;
    TRY(driver()->cuDevicePrimaryCtxGetState(device, &flags, &is_active));
    *context = primary_contexts[device];
    if (*context && is_active)
        return cudaSuccess;
    // These references are never given back, so a race that takes two does no harm.
    TRY(driver()->cuDevicePrimaryCtxRetain(context, device));
    primary_contexts[device] = *context;
    return cudaSuccess;
}

CUcontext current_context(void)
{
    CUcontext context = NULL;
    driver()->cuCtxGetCurrent(&context);
    return context;
}

static int current_device(void)
{
    CUdevice device;
    return driver()->cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : chosen_device();
}

Status enter_context(void)
{
    TRY(start_driver());
    CUresult result = driver()->cuCtxGetId(NULL, &this_thread.context_id);
    if (result != CUDA_ERROR_INVALID_CONTEXT && result != CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return result;
    // A primary context that was reset starts afresh. Any other that has ended stays current.
    CUcontext ended = current_context(), primary;
    TRY(primary_context(current_device(), &primary));
    if (ended && ended != primary)
        return cudaErrorDeviceUninitialized;
    TRY(driver()->cuCtxSetCurrent(primary));
    return driver()->cuCtxGetId(NULL, &this_thread.context_id);
}

Status rt_cudaGetDeviceCount(int *count)
{
    REQUIRE(count);
    Status status = start_driver();
    *count = device_count; // 0 on failure, which many programs do not check
    return device_count ? cudaSuccess : status;
}

Status rt_cudaGetDevice(int *device)
{
    REQUIRE(device);
    *device = current_device();
    return cudaSuccess;
}

Status rt_cudaSetDevice(int device)
{
    CUcontext context;
    TRY(primary_context(device, &context));
    TRY(driver()->cuCtxSetCurrent(context));
    this_thread.device = device;
    this_thread.chose_device = true;
    return cudaSuccess;
}

Status rt_cudaSetValidDevices(int *devices, int count)
{
    REQUIRE(count == 0 || (count > 0 && devices));
    for (int i = 0; i < count; i++)
        TRY(check_device(devices[i]));
    default_device = count ? devices[0] : 0;
    return cudaSuccess;
}

// Mapped host memory is always on: a primary context takes no flag for it.
static Status set_flags(int device, unsigned flags)
{
    REQUIRE(!(flags & ~cudaDeviceMask));
    return driver()->cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost);
}

Status rt_cudaSetDeviceFlags(unsigned flags)
{
    return set_flags(current_device(), flags);
}

Status rt_cudaGetDeviceFlags(unsigned *flags)
{
    REQUIRE(flags);
    int is_active;
    if (driver()->cuCtxGetFlags(flags) != CUDA_SUCCESS)
        TRY(driver()->cuDevicePrimaryCtxGetState(chosen_device(), flags, &is_active));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

Status rt_cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    REQUIRE(!(flags & ~cudaInitDeviceFlagsAreValid));
    TRY(check_device(device));
    if (flags)
        TRY(set_flags(device, deviceFlags));
    CUcontext context;
    return primary_context(device, &context);
}

Status rt_cudaDeviceReset(void)
{
    this_thread.device = current_device();
    this_thread.chose_device = true;
    Status status = driver()->cuDevicePrimaryCtxReset(this_thread.device);
    registry_forget_handles();
    return status;
}

Status rt_cudaThreadExit(void)
{
    return rt_cudaDeviceReset();
}

Status rt_cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    CUcontext context;
    TRY(primary_context(peer, &context));
    return driver()->cuCtxEnablePeerAccess(context, flags);
}

Status rt_cudaDeviceDisablePeerAccess(int peer)
{
    CUcontext context;
    TRY(primary_context(peer, &context));
    return driver()->cuCtxDisablePeerAccess(context);
}

Status rt_cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                           unsigned long long flags,
                                           enum cudaDriverEntryPointQueryResult *status)
{
    if (flags == cudaEnableDefault && this_thread.default_stream == STREAM_PER_THREAD)
        flags = cudaEnablePerThreadDefaultStream;
    return driver()->cuGetProcAddress(symbol, function, (int)version, flags,
                                      (CUdriverProcAddressQueryResult *)status);
}

Status rt_cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                  enum cudaDriverEntryPointQueryResult *status)
{
    return rt_cudaGetDriverEntryPointByVersion(symbol, function, CUDART_VERSION, flags, status);
}

// Streams and events, where the driver's functions take more arguments

Status rt_cudaStreamCreateWithFlags(cudaStream_t *created, unsigned flags)
{
    return driver()->cuStreamCreateWithPriority(created, flags, 0);
}

Status rt_cudaStreamCreate(cudaStream_t *created)
{
    return rt_cudaStreamCreateWithFlags(created, cudaStreamDefault);
}

Status rt_cudaEventCreate(cudaEvent_t *event)
{
    return driver()->cuEventCreate(event, CU_EVENT_DEFAULT);
}
