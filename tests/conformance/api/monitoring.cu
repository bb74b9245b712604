// NVML describes the device that CUDA uses.
// flags: -lnvidia-ml
#include "../check.h"
#include <nvml.h>

int main()
{
    unsigned count, megahertz;
    EQ(nvmlDeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
    CK(nvmlInit());
    CK(nvmlDeviceGetCount(&count));
    nvmlDevice_t device;
    EQ(nvmlDeviceGetHandleByIndex(count, &device), NVML_ERROR_INVALID_ARGUMENT);

    char bus[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE], name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    cudaDeviceProp has;
    CK(cudaGetDeviceProperties(&has, 0));
    CK(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    CK(nvmlDeviceGetHandleByPciBusId(bus, &device));
    CK(nvmlDeviceGetName(device, name, sizeof name));
    REQUIRE(!strcmp(name, has.name));
    EQ(nvmlDeviceGetName(device, name, 2), NVML_ERROR_INSUFFICIENT_SIZE);
    int major, minor;
    CK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
    EQ(major * 10 + minor, has.major * 10 + has.minor);
    CK(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &megahertz));
    REQUIRE(megahertz > 0);
    nvmlMemory_t memory;
    CK(nvmlDeviceGetMemoryInfo(device, &memory));
    REQUIRE(memory.free > 0 && memory.free <= memory.total);

    CK(nvmlShutdown());
    EQ(nvmlShutdown(), NVML_ERROR_UNINITIALIZED);
    return done();
}
