// Handles and their settings, versions and statuses.
#include "blas/handle.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cublasHandle_t unused_handles;

Status cublasCreate_v2(cublasHandle_t *handle)
{
    Queue queue = {0};
    REQUIRE(handle, INVALID_VALUE);
    TRY(status_of_start(queue_enter(&queue)));
    pthread_mutex_lock(&lock);
    cublasHandle_t made = unused_handles;
    if (made)
        unused_handles = made->next_unused;
    pthread_mutex_unlock(&lock);
    REQUIRE(made || (made = malloc(sizeof *made)), ALLOC_FAILED);
    *made = (struct cublasContext){.mark = LIVE_HANDLE, .work.queue = queue};
    *handle = made;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasDestroy_v2(cublasHandle_t handle)
{
    REQUIRE(is_handle(handle), NOT_INITIALIZED);
    // The manual promises this wait. What it finds is for the program's next call to report.
    driver.cuCtxSynchronize();
    pthread_mutex_lock(&lock);
    *handle = (struct cublasContext){.next_unused = unused_handles};
    unused_handles = handle;
    pthread_mutex_unlock(&lock);
    return CUBLAS_STATUS_SUCCESS;
}

// Settings

#define GETTER(name, Type, member)                   \
    Status name(cublasHandle_t handle, Type(*value)) \
    {                                                \
        REQUIRE(is_handle(handle), NOT_INITIALIZED); \
        REQUIRE(value, INVALID_VALUE);               \
        *value = handle->member;                     \
        return CUBLAS_STATUS_SUCCESS;                \
    }

#define SETTING(name, Type, member, is_valid)                 \
    GETTER(cublasGet##name, Type, member)                     \
    Status cublasSet##name(cublasHandle_t handle, Type value) \
    {                                                         \
        REQUIRE(is_handle(handle), NOT_INITIALIZED);          \
        REQUIRE(is_valid, INVALID_VALUE);                     \
        handle->member = value;                               \
        return CUBLAS_STATUS_SUCCESS;                         \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode, value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode,
        value < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)
SETTING(SmCountTarget, int, multiprocessor_target, value >= 0)
GETTER(cublasGetStream_v2, cudaStream_t, work.queue.stream)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

Status cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes)
{
    REQUIRE(is_handle(handle), NOT_INITIALIZED);
    handle->work.workspace = workspace_at(workspace, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

// A workspace belongs to the stream that it was given for.
Status cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
{
    TRY(cublasSetWorkspace_v2(handle, NULL, 0));
    handle->work.queue.stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

// Versions

Status cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    (void)handle;
    REQUIRE(version, INVALID_VALUE);
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasGetProperty(libraryPropertyType type, int *value)
{
    REQUIRE(value &&
                version_part(type, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH, value),
            INVALID_VALUE);
    return CUBLAS_STATUS_SUCCESS;
}

size_t cublasGetCudartVersion(void)
{
    return CUDA_VERSION;
}

// Statuses

#define STATUS(name, text) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, text}

static const struct {
    const char *name, *text;
} STATUSES[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "there is no such handle, or CUDA could not start"),
    STATUS(ALLOC_FAILED, "memory ran out"),
    STATUS(INVALID_VALUE, "an argument has an illegal value"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature that the routine needs"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the device could not run the routine"),
    STATUS(INTERNAL_ERROR, "the library failed"),
    STATUS(NOT_SUPPORTED, "the library does not support this"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static bool is_status(Status status)
{
    return status < COUNT_OF(STATUSES) && STATUSES[status].name;
}

const char *cublasGetStatusName(Status status)
{
    return is_status(status) ? STATUSES[status].name : "<unknown>";
}

const char *cublasGetStatusString(Status status)
{
    return is_status(status) ? STATUSES[status].text : "<unknown>";
}

Status status_of(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS: return CUBLAS_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUBLAS_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    case CUDA_ERROR_NOT_INITIALIZED:
    case CUDA_ERROR_NO_DEVICE: return CUBLAS_STATUS_NOT_INITIALIZED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
    }
}

Status status_of_start(CUresult result)
{
    return result && result != CUDA_ERROR_OUT_OF_MEMORY ? CUBLAS_STATUS_NOT_INITIALIZED
                                                        : status_of(result);
}

Status refuse_feature(const char *routine, const char *feature)
{
    complain("%s does not support %s", routine, feature);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

void cublasXerbla(const char *routine, int parameter)
{
    complain("%s: parameter %d has an illegal value", routine, parameter);
}
