// cuInit, which chooses the process's one back end, and the queries that need none.
#include "driver/driver.h"

#include <pthread.h>
#include <string.h>

const DriverTable *_Atomic active_driver;

static DriverTable back_end;
static CUresult start_result;
static bool uses_cpu, is_forked;

static CUresult start_gpu(void)
{
    void *library = nvidia_driver_open();
    if (!library)
        return CUDA_ERROR_NO_DEVICE;
    driver_table_bind(&back_end, library, STREAM_LEGACY);
    return back_end.cuInit(0);
}

static CUresult start_cpu(void)
{
    uses_cpu = true;
    cpu_device_bind(&back_end);
    return back_end.cuInit ? back_end.cuInit(0) : refuse("cuInit");
}

static CUresult start_chosen(const char *choice)
{
    if (!choice || !*choice)
        return start_gpu() == CUDA_SUCCESS ? CUDA_SUCCESS : start_cpu();
    if (strcmp(choice, "cpu") == 0)
        return start_cpu();
    if (strcmp(choice, "gpu") != 0) {
        complain("HEDDLE_DEVICE must be cpu or gpu, not '%s'", choice);
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUresult result = start_gpu();
    const char *reason;
    if (result != CUDA_SUCCESS)
        complain("HEDDLE_DEVICE is gpu, but no NVIDIA GPU is usable (%s)",
                 cuGetErrorName(result, &reason) ? "unknown error" : reason);
    return result;
}

// The back end's threads and locks do not survive a fork, even one that comes while it starts.
static void stop_in_child(void)
{
    active_driver = NULL;
    is_forked = true;
}

static void start(void)
{
    if (pthread_atfork(NULL, NULL, stop_in_child)) {
        start_result = CUDA_ERROR_OUT_OF_MEMORY;
        return;
    }
    const char *tool_name = secure_getenv("HEDDLE_TOOL");
    const Tool *tool = NULL;
    if (tool_name && *tool_name && !(tool = tool_load(tool_name)))
        start_result = CUDA_ERROR_NOT_INITIALIZED;
    else
        start_result = start_chosen(getenv("HEDDLE_DEVICE"));
    if (start_result != CUDA_SUCCESS)
        return;
    loader_interpose(&back_end);
    if (tool)
        tool->wrap(&back_end, uses_cpu);
    active_driver = &back_end;
}

EXPORT CUresult cuInit(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    if (is_forked)
        return start_result ? start_result : CUDA_ERROR_NOT_INITIALIZED;
    pthread_once(&once, start);
    return start_result;
}

bool __heddle_uses_cpu(void)
{
    return uses_cpu;
}

EXPORT CUresult cuDriverGetVersion(int *version)
{
    if (!version)
        return CUDA_ERROR_INVALID_VALUE;
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

// The way into the driver's undocumented interfaces, which NVIDIA's own libraries use.
EXPORT CUresult cuGetExportTable(const void **exported, const CUuuid *id)
{
    (void)id;
    if (exported)
        *exported = NULL;
    complain("cuGetExportTable is not supported: code that nvcc built, and NVIDIA's libraries, "
             "cannot use Heddle's driver");
    return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult answer(const char **out, const char *text)
{
    if (out)
        *out = text;
    return out && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EXPORT CUresult cuGetErrorName(CUresult error, const char **name)
{
    switch (error) {
#define __HEDDLE_DRIVER_ERROR(code, number, words) \
    case code: return answer(name, #code);
#include <heddle/errors.def>
    }
    return answer(name, NULL);
}

EXPORT CUresult cuGetErrorString(CUresult error, const char **text)
{
    switch (error) {
#define __HEDDLE_DRIVER_ERROR(code, number, words) \
    case code: return answer(text, words);
#include <heddle/errors.def>
    }
    return answer(text, NULL);
}
