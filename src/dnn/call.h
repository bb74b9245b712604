// What every entry point does: check its arguments, say why it refuses them, and find its queue.
// A call checks everything before it queues anything.
#pragma once

#include "dnn/jobs.h"
#include "library/library.h"

#include <stdlib.h>

struct cudnnContext {
    Queue queue;
};

// Both keep their text for cudnnGetLastErrorString. The second also prints it.
void note_bad_parameter(const char *function, const char *condition);
void note_unsupported(const char *what);

#define REQUIRE(condition)                            \
    do {                                              \
        if (!(condition)) {                           \
            note_bad_parameter(__func__, #condition); \
            return CUDNN_STATUS_BAD_PARAM;            \
        }                                             \
    } while (0)

// For an enumeration that counts from zero.
#define REQUIRE_AT_MOST(value, last) REQUIRE((unsigned)(value) <= (last))

static inline cudnnStatus_t unsupported(const char *what)
{
    note_unsupported(what);
    return CUDNN_STATUS_NOT_SUPPORTED;
}

cudnnStatus_t status_of(CUresult result);

cudnnStatus_t enter(cudnnHandle_t handle, Queue *queue);

static inline cudnnStatus_t read_blend(const void *alpha, const void *beta, Blend *blend)
{
    REQUIRE(alpha && beta);
    *blend = (Blend){*(const float *)alpha, *(const float *)beta};
    return CUDNN_STATUS_SUCCESS;
}

static const Blend OVERWRITE = {1, 0};

// Stores a result that the caller need not ask for.
#define GIVE(pointer, value)      \
    do {                          \
        if (pointer)              \
            *(pointer) = (value); \
    } while (0)

// Defines the calls that create and destroy a kind of descriptor. The rest are its first values.
#define DEFINE_DESCRIPTOR(Kind, ...)                                                   \
    cudnnStatus_t cudnnCreate##Kind##Descriptor(cudnn##Kind##Descriptor_t *descriptor) \
    {                                                                                  \
        REQUIRE(descriptor);                                                           \
        if (!(*descriptor = malloc(sizeof **descriptor)))                              \
            return CUDNN_STATUS_ALLOC_FAILED;                                          \
        **descriptor = (struct cudnn##Kind##Struct){__VA_ARGS__};                      \
        return CUDNN_STATUS_SUCCESS;                                                   \
    }                                                                                  \
    cudnnStatus_t cudnnDestroy##Kind##Descriptor(cudnn##Kind##Descriptor_t descriptor) \
    {                                                                                  \
        free(descriptor);                                                              \
        return CUDNN_STATUS_SUCCESS;                                                   \
    }

static inline cudnnStatus_t borrow(Queue queue, size_t bytes, Scratch *scratch)
{
    return status_of(scratch_take(queue, NULL, bytes, scratch));
}
