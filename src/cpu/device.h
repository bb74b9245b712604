// The devices that we present: compute capability 8.0, with a multiprocessor for each seat. All of
// them share the machine's cores and memory.
#pragma once

#include "cpu/entry.h"
#include "cpu/machine/host.h"

enum {
    COMPUTE_CAPABILITY = 80,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535, // and depth
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_SHARED_BYTES = 164 << 10,
    RESERVED_SHARED_BYTES = 1 << 10, // of each block
    DEFAULT_SHARED_BYTES = 48 << 10,
    OPT_IN_SHARED_BYTES = MULTIPROCESSOR_SHARED_BYTES - RESERVED_SHARED_BYTES,
    CONSTANT_BYTES = 64 << 10,
    MAX_LOCAL_BYTES = 512 << 10, // of each thread
    TEXTURE_ALIGNMENT = 512,
    TEXTURE_PITCH_ALIGNMENT = 32,
    LEAST_PRIORITY = 0,
    GREATEST_PRIORITY = -5,
};

static inline bool is_device(CUdevice device)
{
    return device >= 0 && (unsigned)device < host.device_count;
}

static inline bool is_device_location(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE && is_device(location.id);
}

static inline bool is_host_location(CUmemLocation location)
{
    return location.type >= CU_MEM_LOCATION_TYPE_HOST &&
           location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT;
}

static inline int clamp_priority(int priority)
{
    return priority > LEAST_PRIORITY      ? LEAST_PRIORITY
           : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                                          : priority;
}

// An attribute that is the same on every machine.
int device_constant(CUdevice_attribute attribute);
#define TEXTURE_LIMIT(name) ((size_t)device_constant(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE##name))
