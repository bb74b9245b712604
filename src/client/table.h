// The driver API as a table of function pointers. Our driver dispatches through one, and the
// runtime calls whichever driver it finds through another.
#pragma once

#include "abi/native.h"

#include <cuda.h>
#include <stdbool.h>

#define EXPORT __attribute__((visibility("default")))

// Whether cuInit chose the CPU device. Only our driver exports this, which tells it from NVIDIA's.
EXPORT bool __heddle_uses_cpu(void);

EXPORT CUresult __heddle_launch_native(const NativeTask *task, CUstream stream);

typedef struct DriverTable {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator
#define CU_CALL(name, version, ...) CUresult (*name)(__HEDDLE_PARAMETERS(__VA_ARGS__));
#include <heddle/driver/functions.def>
    CUresult (*launch_native)(const NativeTask *task, CUstream stream);
} DriverTable;

typedef enum DefaultStream { STREAM_LEGACY, STREAM_PER_THREAD } DefaultStream;

// Fills the table from a library that dlopen() returned. A function that the library lacks
// answers CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER.
void driver_table_bind(DriverTable *table, void *library, DefaultStream stream);

// Loads a driver, ours before NVIDIA's, or says why not and returns NULL, with errno ENOMEM if the
// reason is a shortage. `tree` is that of the compiler that built the program, or NULL.
void *driver_open(const char *tree);

bool driver_is_ours(void *library);
bool driver_uses_cpu(void *library); // once cuInit has chosen

// Writes one line to standard error.
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
