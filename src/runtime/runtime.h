// What the files of the runtime share. Each rt_NAME is the body of a row of the runtime's table
// that says OWN: exports.c starts the driver before calling it, and records its error afterwards.
#pragma once

#include "client/table.h"

#include <cuda_runtime_api.h>

// A cudaError_t or a CUresult: one condition has one number in both.
typedef int Status;

#define TRY(call)                   \
    do {                            \
        Status status_ = (call);    \
        if (status_ != cudaSuccess) \
            return status_;         \
    } while (0)

#define REQUIRE(condition) TRY((condition) ? cudaSuccess : cudaErrorInvalidValue)

typedef struct ThreadState {
    cudaError_t last_error;
    int device; // whose primary context the thread gets when it has none
    bool chose_device;
    DefaultStream default_stream;  // of the call in progress
    unsigned long long context_id; // likewise
} ThreadState;

extern _Thread_local ThreadState this_thread;
extern DriverTable driver_tables[2];
extern int device_count; // once the driver has started; the child of a fork still knows it

static inline const DriverTable *driver(void)
{
    return &driver_tables[this_thread.default_stream];
}

static inline CUdeviceptr address_of(const void *pointer)
{
    return (CUdeviceptr)pointer;
}

// The tree of the compiler that built the program, or NULL.
const char *recorded_tree(void);

// Finds and initialises a driver, once.
Status start_driver(void);

// Also makes sure that the thread has a context, and notes which.
Status enter_context(void);

// The device's primary context, which the runtime keeps alive.
Status primary_context(int device, CUcontext *context);

CUcontext current_context(void);

// The member of a structure that one of the driver's integer attributes fills.
typedef struct Field {
    uint16_t offset;
    uint8_t size; // of an int or a size_t
    uint8_t attribute;
} Field;

#define FIELD(Type, member, attribute) \
    {offsetof(Type, member), sizeof((Type *)0)->member, attribute}

static inline void field_store(void *structure, Field field, int value)
{
    char *member = (char *)structure + field.offset;
    if (field.size == sizeof(size_t))
        *(size_t *)member = (unsigned)value;
    else
        *(int *)member = value;
}

#define RUNTIME_DECLARE_OWN(name, ...) Status rt_##name(__HEDDLE_PARAMETERS(__VA_ARGS__));
#define RUNTIME_DECLARE_GLOBAL_OWN RUNTIME_DECLARE_OWN
#define RUNTIME_DECLARE_EARLY RUNTIME_DECLARE_OWN
#define RUNTIME_DECLARE_AS(function) RUNTIME_DECLARE_NOTHING
#define RUNTIME_DECLARE_GLOBAL_AS(function) RUNTIME_DECLARE_NOTHING
#define RUNTIME_DECLARE_NOTHING(...)
#define CUDA_CALL(name, how, ...) RUNTIME_DECLARE_##how(name, __VA_ARGS__)
#include <heddle/runtime/functions.def>
