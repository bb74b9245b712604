// Initialisation, and what the devices say about themselves.
#include "cpu/device.h"

#include "cpu/context.h"
#include "cpu/kernel/block.h"
#include "cpu/module/code.h"
#include "cpu/queue/scheduler.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define IS(name, value) [CU_DEVICE_ATTRIBUTE_##name] = (value)
#define MAXIMUM(name, value) IS(MAXIMUM_##name, value)

// Whatever is missing is zero: a feature that the device lacks.
static const int constants[CU_DEVICE_ATTRIBUTE_MAX] = {
    IS(COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY / 10),
    IS(COMPUTE_CAPABILITY_MINOR, COMPUTE_CAPABILITY % 10),
    IS(WARP_SIZE, CPU_WARP_LANES),
    IS(MAX_THREADS_PER_BLOCK, MAX_BLOCK_THREADS),
    IS(MAX_BLOCK_DIM_X, MAX_BLOCK_THREADS),
    IS(MAX_BLOCK_DIM_Y, MAX_BLOCK_THREADS),
    IS(MAX_BLOCK_DIM_Z, MAX_BLOCK_DEPTH),
    IS(MAX_GRID_DIM_X, INT_MAX),
    IS(MAX_GRID_DIM_Y, MAX_GRID_HEIGHT),
    IS(MAX_GRID_DIM_Z, MAX_GRID_HEIGHT),
    IS(MAX_THREADS_PER_MULTIPROCESSOR, MULTIPROCESSOR_THREADS),
    IS(MAX_BLOCKS_PER_MULTIPROCESSOR, BLOCK_MAX_RESIDENT),
    IS(MAX_REGISTERS_PER_BLOCK, 65536),
    IS(MAX_REGISTERS_PER_MULTIPROCESSOR, 65536),
    IS(MAX_SHARED_MEMORY_PER_BLOCK, DEFAULT_SHARED_BYTES),
    IS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, OPT_IN_SHARED_BYTES),
    IS(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, MULTIPROCESSOR_SHARED_BYTES),
    IS(RESERVED_SHARED_MEMORY_PER_BLOCK, RESERVED_SHARED_BYTES),
    IS(TOTAL_CONSTANT_MEMORY, CONSTANT_BYTES),
    IS(MAX_PITCH, INT_MAX),
    IS(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2),
    IS(MEMORY_CLOCK_RATE, 1600000), // nominal, with the next: two channels of DDR4-3200
    IS(GLOBAL_MEMORY_BUS_WIDTH, 128),
    IS(MAX_ACCESS_POLICY_WINDOW_SIZE, 128 << 20),
    IS(MEM_SYNC_DOMAIN_COUNT, 1),
    IS(ASYNC_ENGINE_COUNT, 2),

    IS(GPU_OVERLAP, 1),
    IS(CONCURRENT_KERNELS, 1),
    IS(STREAM_PRIORITIES_SUPPORTED, 1),
    IS(COOPERATIVE_LAUNCH, 1),
    IS(COMPUTE_PREEMPTION_SUPPORTED, 1),
    IS(GLOBAL_L1_CACHE_SUPPORTED, 1),
    IS(LOCAL_L1_CACHE_SUPPORTED, 1),
    IS(UNIFIED_ADDRESSING, 1),
    IS(CAN_MAP_HOST_MEMORY, 1),
    IS(HOST_REGISTER_SUPPORTED, 1),
    IS(READ_ONLY_HOST_REGISTER_SUPPORTED, 1),
    IS(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1),
    IS(HOST_NATIVE_ATOMIC_SUPPORTED, 1),
    IS(MANAGED_MEMORY, 1),
    IS(CONCURRENT_MANAGED_ACCESS, 1),
    IS(DIRECT_MANAGED_MEM_ACCESS_FROM_HOST, 1),
    IS(MEMORY_POOLS_SUPPORTED, 1),
    IS(MEMPOOL_SUPPORTED_HANDLE_TYPES, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
    IS(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1),
    IS(HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 1),
    IS(IPC_EVENT_SUPPORTED, 1),
    IS(CAN_USE_64_BIT_STREAM_MEM_OPS, 1),
    IS(CAN_USE_STREAM_WAIT_VALUE_NOR, 1),
    IS(CAN_TEX2D_GATHER, 1),

    IS(TEXTURE_ALIGNMENT, TEXTURE_ALIGNMENT),
    IS(TEXTURE_PITCH_ALIGNMENT, TEXTURE_PITCH_ALIGNMENT),
    IS(SURFACE_ALIGNMENT, TEXTURE_ALIGNMENT),
    MAXIMUM(TEXTURE1D_WIDTH, 131072),
    MAXIMUM(TEXTURE1D_LINEAR_WIDTH, 1 << 28),
    MAXIMUM(TEXTURE1D_MIPMAPPED_WIDTH, 32768),
    MAXIMUM(TEXTURE1D_LAYERED_WIDTH, 32768),
    MAXIMUM(TEXTURE1D_LAYERED_LAYERS, 2048),
    MAXIMUM(TEXTURE2D_WIDTH, 131072),
    MAXIMUM(TEXTURE2D_HEIGHT, 65536),
    MAXIMUM(TEXTURE2D_LINEAR_WIDTH, 131072),
    MAXIMUM(TEXTURE2D_LINEAR_HEIGHT, 65000),
    MAXIMUM(TEXTURE2D_LINEAR_PITCH, 2097120),
    MAXIMUM(TEXTURE2D_MIPMAPPED_WIDTH, 32768),
    MAXIMUM(TEXTURE2D_MIPMAPPED_HEIGHT, 32768),
    MAXIMUM(TEXTURE2D_GATHER_WIDTH, 32768),
    MAXIMUM(TEXTURE2D_GATHER_HEIGHT, 32768),
    MAXIMUM(TEXTURE2D_LAYERED_WIDTH, 32768),
    MAXIMUM(TEXTURE2D_LAYERED_HEIGHT, 32768),
    MAXIMUM(TEXTURE2D_LAYERED_LAYERS, 2048),
    MAXIMUM(TEXTURE3D_WIDTH, 16384),
    MAXIMUM(TEXTURE3D_HEIGHT, 16384),
    MAXIMUM(TEXTURE3D_DEPTH, 16384),
    MAXIMUM(TEXTURE3D_WIDTH_ALTERNATE, 8192),
    MAXIMUM(TEXTURE3D_HEIGHT_ALTERNATE, 8192),
    MAXIMUM(TEXTURE3D_DEPTH_ALTERNATE, 32768),
    MAXIMUM(TEXTURECUBEMAP_WIDTH, 32768),
    MAXIMUM(TEXTURECUBEMAP_LAYERED_WIDTH, 32768),
    MAXIMUM(TEXTURECUBEMAP_LAYERED_LAYERS, 2046),
    MAXIMUM(SURFACE1D_WIDTH, 32768),
    MAXIMUM(SURFACE1D_LAYERED_WIDTH, 32768),
    MAXIMUM(SURFACE1D_LAYERED_LAYERS, 2048),
    MAXIMUM(SURFACE2D_WIDTH, 131072),
    MAXIMUM(SURFACE2D_HEIGHT, 65536),
    MAXIMUM(SURFACE2D_LAYERED_WIDTH, 32768),
    MAXIMUM(SURFACE2D_LAYERED_HEIGHT, 32768),
    MAXIMUM(SURFACE2D_LAYERED_LAYERS, 2048),
    MAXIMUM(SURFACE3D_WIDTH, 16384),
    MAXIMUM(SURFACE3D_HEIGHT, 16384),
    MAXIMUM(SURFACE3D_DEPTH, 16384),
    MAXIMUM(SURFACECUBEMAP_WIDTH, 32768),
    MAXIMUM(SURFACECUBEMAP_LAYERED_WIDTH, 32768),
    MAXIMUM(SURFACECUBEMAP_LAYERED_LAYERS, 2046),
};

CUresult cpu_cuInit(unsigned flags)
{
    REQUIRE(flags == 0 && host_init(), INVALID_VALUE);
    contexts_init();
    REQUIRE(!host.is_unread && code_init() && scheduler_init(), OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

// Hints for a profiler, if one is attached.
CUresult cpu_cuProfilerStart(void)
{
    return CUDA_SUCCESS;
}

CUresult cpu_cuProfilerStop(void)
{
    return CUDA_SUCCESS;
}

int device_constant(CUdevice_attribute attribute)
{
    return constants[attribute];
}

static int attribute_of(CUdevice device, CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return host.threads;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return max_u64(host.processor.megahertz, 1) * 1000;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID: return device + 1;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
    case CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE: {
        long size = sysconf(_SC_LEVEL3_CACHE_SIZE); // a GPU's second level is its last
        return size > 0 ? min_u64(size, 64 << 20) : 4 << 20;
    }
    default: return constants[attribute];
    }
}

CUresult cpu_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, INVALID_VALUE);
    return ANSWER(value, attribute_of(device, attribute));
}

CUresult cpu_cuDeviceGet(CUdevice *device, int ordinal)
{
    REQUIRE(is_device(ordinal), INVALID_DEVICE);
    return ANSWER(device, ordinal);
}

CUresult cpu_cuDeviceGetCount(int *count)
{
    return ANSWER(count, host.device_count);
}

CUresult cpu_cuDeviceGetName(char *name, int size, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(name && size > 0, INVALID_VALUE);
    snprintf(name, size, "Heddle CPU (%s)", host.processor.name);
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    CUuuid answer = {"Heddle"};
    memcpy(answer.bytes + 7, &host.processor.hash, sizeof host.processor.hash);
    answer.bytes[15] = device;
    return ANSWER(uuid, answer);
}

CUresult cpu_cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    return ANSWER(bytes, host.memory_size);
}

CUresult cpu_cuDeviceGetProperties(CUdevprop *properties, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    CUdevprop answer = {
        .maxThreadsPerBlock = MAX_BLOCK_THREADS,
        .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
        .totalConstantMemory = CONSTANT_BYTES,
        .SIMDWidth = CPU_WARP_LANES,
        .memPitch = constants[CU_DEVICE_ATTRIBUTE_MAX_PITCH],
        .regsPerBlock = constants[CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK],
        .clockRate = attribute_of(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
        .textureAlign = TEXTURE_ALIGNMENT,
    };
    for (int axis = 0; axis < 3; axis++) {
        answer.maxThreadsDim[axis] = constants[CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis];
        answer.maxGridSize[axis] = constants[CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis];
    }
    return ANSWER(properties, answer);
}

CUresult cpu_cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    TRY(cpu_cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    return cpu_cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

CUresult cpu_cuDeviceGetPCIBusId(char *id, int size, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(id && size > 0, INVALID_VALUE);
    snprintf(id, size, "0000:%02X:00.0", attribute_of(device, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetByPCIBusId(CUdevice *device, const char *id)
{
    unsigned domain, bus, slot;
    REQUIRE(id, INVALID_VALUE);
    if (sscanf(id, "%x:%x:%x", &domain, &bus, &slot) != 3) {
        domain = 0;
        REQUIRE(sscanf(id, "%x:%x", &bus, &slot) == 2, INVALID_VALUE);
    }
    REQUIRE(domain == 0 && slot == 0, INVALID_DEVICE);
    return cpu_cuDeviceGet(device, bus - 1);
}

CUresult cpu_cuDeviceGetExecAffinitySupport(int *supported, CUexecAffinityType type,
                                            CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT, INVALID_VALUE);
    return ANSWER(supported, 0);
}

CUresult cpu_cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
    REQUIRE(is_device(device) && is_device(peer), INVALID_DEVICE);
    return ANSWER(can, device != peer);
}

CUresult cpu_cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice from,
                                     CUdevice to)
{
    REQUIRE(is_device(from) && is_device(to) && from != to, INVALID_DEVICE);
    REQUIRE(attribute >= CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK &&
                attribute <= CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED,
            INVALID_VALUE);
    return ANSWER(value, attribute >= CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED &&
                             attribute <= CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED);
}
