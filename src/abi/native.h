// Heddle's one extension to the driver API: the CPU device runs a function of the host's as it runs
// a kernel. Only our libraries use it, but programs hold static copies of those, so
// nothing here ever changes. A task of another form needs an entry point of another name.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `count` runs of `width` bytes, each starting `pitch` bytes after the one before.
typedef struct NativeRange {
    const void *start;
    size_t width, count, pitch;
    bool is_read, is_written;
} NativeRange;

// False if the range is bad. The caller then reads nothing from it.
typedef bool NativeVisitor(void *state, NativeRange range);

typedef struct NativeTask {
    const char *name; // for reports; a string that lasts

    // Runs once for each part, on the device's workers and in any order. It must not call CUDA or
    // wait for another part. A fault ends it as it ends a kernel.
    void (*run)(const void *arguments, uint64_t part);
    uint64_t part_count;

    // Tells of the device memory that the parts use. Only a checker calls it, when the task's turn
    // has come, so it may follow the pointers in a range that it has told of. May be NULL.
    void (*list_ranges)(const void *arguments, NativeVisitor *visit, void *state);

    const void *arguments; // are copied, to an address that is a multiple of 16
    size_t argument_size;
} NativeTask;
