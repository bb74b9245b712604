// What every file that implements entry points of the driver API needs.
#pragma once

#include "base/shortage.h"
#include "cpu/backend.h"

#include <pthread.h>
#include <stdbool.h>

// Returns the error, if there is one.
#define TRY(call)                       \
    do {                                \
        CUresult try_status = (call);   \
        if (try_status != CUDA_SUCCESS) \
            return try_status;          \
    } while (0)

#define REQUIRE(condition, error)      \
    do {                               \
        if (!(condition))              \
            return CUDA_ERROR_##error; \
    } while (0)

// The whole of a call that answers through one pointer.
#define ANSWER(pointer, ...) \
    ((pointer) ? (*(pointer) = (__VA_ARGS__), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)

// For the answers that a caller may decline.
#define ANSWER_IF_ASKED(pointer, ...) ((void)((pointer) && (*(pointer) = (__VA_ARGS__), true)))

// For macros that define entry points, and take a list of parameters as one argument.
#define UNPARENTHESIZE(...) __VA_ARGS__

static inline void unlock_held(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}

// Holds a mutex to the end of the enclosing block.
#define HOLD(mutex)                                                        \
    __attribute__((cleanup(unlock_held))) pthread_mutex_t *held = (mutex); \
    pthread_mutex_lock(held)

// The code for the error that errno holds.
static inline CUresult system_error(CUresult unless_shortage)
{
    return is_shortage(errno) ? CUDA_ERROR_OUT_OF_MEMORY : unless_shortage;
}

// Writes a line that names what the CPU device lacks.
CUresult refuse_feature(const char *feature);

// Positive, and never the same twice in a process.
uint64_t unique_id(void);
