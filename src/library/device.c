// Starts the driver, describes its devices, and sees that a thread has a context.
#include "library/device.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

extern const char __heddle_tree[] __attribute__((weak, visibility("default")));

DriverTable driver;

static DeviceState *devices;
static int device_count;

static unsigned attribute(CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static Device describe(CUdevice ordinal, bool is_cpu)
{
    const char *disabled = getenv("HEDDLE_DISABLE"), *tf32 = getenv("NVIDIA_TF32_OVERRIDE");
    return (Device){
        .ordinal = ordinal,
        .is_cpu = is_cpu,
        .runs_native = is_cpu && !(disabled && strstr(disabled, "native")),
        .forbids_tf32 = tf32 && strcmp(tf32, "0") == 0,
        .capability = 10 * attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                      attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .multiprocessors = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .shared_bytes = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .l2_bytes = attribute(ordinal, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
    };
}

// Native tasks run our code, and modules last as long as their contexts. So a plugin with a static
// copy of us stays when it is closed, as our shared libraries do.
static bool stay_loaded(void)
{
    struct link_map *self;
    return dladdr1(&devices, &(Dl_info){0}, (void **)&self, RTLD_DL_LINKMAP) &&
           dlopen(self->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static CUresult start(void)
{
    if (!stay_loaded())
        return CUDA_ERROR_OUT_OF_MEMORY;
    void *library = driver_open(__heddle_tree);
    if (!library)
        return errno == ENOMEM ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_NOT_INITIALIZED;
    driver_table_bind(&driver, library, STREAM_LEGACY);
    TRY(driver.cuInit(0));
    TRY(driver.cuDeviceGetCount(&device_count));
    if (!(devices = calloc(device_count, sizeof *devices)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    for (int i = 0; i < device_count; i++) {
        devices[i].facts = describe(i, driver_uses_cpu(library));
        pthread_mutex_init(&devices[i].lock, NULL);
    }
    return CUDA_SUCCESS;
}

// Only a lack of memory is worth another try.
static CUresult start_driver(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static _Atomic CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        pthread_mutex_lock(&lock);
        if (result == CUDA_ERROR_OUT_OF_MEMORY)
            result = start();
        pthread_mutex_unlock(&lock);
    }
    return result;
}

CUresult device_get(int ordinal, const Device **device)
{
    TRY(start_driver());
    if (ordinal < 0 || ordinal >= device_count)
        return CUDA_ERROR_INVALID_DEVICE;
    *device = &devices[ordinal].facts;
    return CUDA_SUCCESS;
}

static CUresult primary_context(DeviceState *device, CUcontext *context)
{
    unsigned flags;
    int is_active;
    TRY(driver.cuDevicePrimaryCtxGetState(device->facts.ordinal, &flags, &is_active));
    if ((*context = device->primary) && is_active)
        return CUDA_SUCCESS;
    // These references are never given back, so a race that takes two does no harm.
    TRY(driver.cuDevicePrimaryCtxRetain(context, device->facts.ordinal));
    device->primary = *context;
    return CUDA_SUCCESS;
}

CUresult device_push(const Device *device)
{
    CUcontext context;
    TRY(primary_context(state_of(device), &context));
    return driver.cuCtxPushCurrent(context);
}

CUresult owner_note(Owner *owner)
{
    TRY(driver.cuCtxGetCurrent(&owner->context));
    return driver.cuCtxGetId(owner->context, &owner->id);
}

CUresult owner_push(Owner owner)
{
    unsigned long long id;
    CUresult result =
        owner.context ? driver.cuCtxGetId(owner.context, &id) : CUDA_ERROR_INVALID_CONTEXT;
    if (result || id != owner.id)
        return result == CUDA_ERROR_OUT_OF_MEMORY ? result : CUDA_ERROR_CONTEXT_IS_DESTROYED;
    return driver.cuCtxPushCurrent(owner.context);
}

void context_pop(void)
{
    driver.cuCtxPopCurrent(&(CUcontext){0});
}

static CUresult make_context_current(const Device *preferred)
{
    // A context that was reset is still current, and may still tell which device the thread chose.
    CUdevice ordinal;
    if (driver.cuCtxGetDevice(&ordinal) != CUDA_SUCCESS)
        ordinal = preferred ? preferred->ordinal : 0;
    CUcontext context;
    TRY(primary_context(&devices[ordinal], &context));
    return driver.cuCtxSetCurrent(context);
}

CUresult queue_enter(Queue *queue)
{
    TRY(start_driver());
    unsigned long long id;
    CUresult result = driver.cuCtxGetId(NULL, &id);
    if (result == CUDA_ERROR_INVALID_CONTEXT || result == CUDA_ERROR_CONTEXT_IS_DESTROYED)
        result = make_context_current(queue->device);
    TRY(result);
    CUdevice ordinal;
    TRY(driver.cuCtxGetDevice(&ordinal));
    queue->device = &devices[ordinal].facts;
    return CUDA_SUCCESS;
}
