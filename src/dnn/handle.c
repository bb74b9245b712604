// The library's version, its statuses and its handles.
#include "dnn/call.h"

#include <stdio.h>

size_t cudnnGetVersion(void)
{
    return CUDNN_VERSION;
}

size_t cudnnGetCudartVersion(void)
{
    return CUDART_VERSION;
}

size_t cudnnGetMaxDeviceVersion(void)
{
    return CUDNN_MAX_DEVICE_VERSION;
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType property, int *value)
{
    REQUIRE(value && version_part(property, CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL, value));
    return CUDNN_STATUS_SUCCESS;
}

// Statuses

const char *cudnnGetErrorString(cudnnStatus_t status)
{
    switch (status) {
#define CUDNN_STATUS(name, value) \
    case value: return "CUDNN_STATUS_" #name;
#include <heddle/dnn/statuses.def>
    }
    return "CUDNN_UNKNOWN_STATUS";
}

static _Thread_local char last_error[256];

void note_bad_parameter(const char *function, const char *condition)
{
    snprintf(last_error, sizeof last_error, "%s requires that %s", function, condition);
}

void note_unsupported(const char *what)
{
    snprintf(last_error, sizeof last_error, "cuDNN: no support for %s", what);
    complain("%s", last_error);
}

void cudnnGetLastErrorString(char *text, size_t capacity)
{
    if (text)
        snprintf(text, capacity, "%s", last_error);
    last_error[0] = '\0';
}

cudnnStatus_t status_of(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS: return CUDNN_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    default: return CUDNN_STATUS_EXECUTION_FAILED;
    }
}

// Handles

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    REQUIRE(handle);
    Queue queue = {0};
    CUresult result = queue_enter(&queue);
    if (result)
        return result == CUDA_ERROR_OUT_OF_MEMORY ? CUDNN_STATUS_ALLOC_FAILED
                                                  : CUDNN_STATUS_NOT_INITIALIZED;
    if (!(*handle = malloc(sizeof **handle)))
        return CUDNN_STATUS_ALLOC_FAILED;
    (*handle)->queue = queue;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    free(handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream)
{
    REQUIRE(handle);
    handle->queue.stream = stream;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream)
{
    REQUIRE(handle && stream);
    *stream = handle->queue.stream;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t enter(cudnnHandle_t handle, Queue *queue)
{
    REQUIRE(handle);
    *queue = handle->queue;
    return status_of(queue_enter(queue));
}

// The graph API

#define REFUSED(name, ...)                               \
    cudnnStatus_t name(__VA_ARGS__)                      \
    {                                                    \
        return unsupported("the graph API (" #name ")"); \
    }

REFUSED(cudnnBackendCreateDescriptor, cudnnBackendDescriptorType_t type,
        cudnnBackendDescriptor_t *descriptor)
REFUSED(cudnnBackendDestroyDescriptor, cudnnBackendDescriptor_t descriptor)
REFUSED(cudnnBackendInitialize, cudnnBackendDescriptor_t descriptor)
REFUSED(cudnnBackendFinalize, cudnnBackendDescriptor_t descriptor)
REFUSED(cudnnBackendSetAttribute, cudnnBackendDescriptor_t descriptor,
        cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, int64_t count,
        const void *values)
REFUSED(cudnnBackendGetAttribute, cudnnBackendDescriptor_t descriptor,
        cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, int64_t capacity,
        int64_t *count, void *values)
REFUSED(cudnnBackendExecute, cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
        cudnnBackendDescriptor_t arguments)
