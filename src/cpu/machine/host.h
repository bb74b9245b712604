// What the CPU device knows of the machine and of the user's settings. Fixed by host_init.
#pragma once

#include "base/util.h"
#include "cpu/machine/processor.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { HOST_MAX_THREADS = 1024, HOST_MAX_DEVICES = 16 };

typedef struct Host {
    unsigned cores;   // that affinity and the control group leave us
    unsigned threads; // that run kernels at once
    unsigned device_count;
    uint64_t memory_size; // what the devices, together, may allocate
    size_t page_size;
    Processor processor;
    bool is_unread; // a shortage kept a file of facts from being opened
} Host;

extern Host host;

// False, with a line on standard error, if a setting makes no sense.
bool host_init(void);

// Opens a file of /proc or /sys, which may be absent.
FILE *host_open(const char *path);

uint64_t host_nanoseconds(void);

// Writes one line to standard error, where an error code alone would leave the user guessing.
void report(const char *format, ...) PRINTF_LIKE(1);
