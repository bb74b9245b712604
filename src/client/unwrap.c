// Takes the PTX out of our code container.
#include "client/unwrap.h"

// A library belongs to no device, so its code must run on the least capable one.
static uint32_t lowest_capability(const DriverTable *driver)
{
    uint32_t lowest = UINT32_MAX;
    int count = 0;
    driver->cuDeviceGetCount(&count);
    for (CUdevice device = 0; device < count; device++) {
        int major = 0, minor = 0;
        driver->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
        driver->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
        uint32_t capability = 10 * major + minor;
        if (capability < lowest)
            lowest = capability;
    }
    return lowest;
}

CUresult unwrap_code(const DriverTable *driver, Code *code)
{
    if (!code->bytes)
        return CUDA_ERROR_INVALID_VALUE;
    Container container;
    ContainerStatus status = container_open(&container, code->bytes, code->size);
    if (status == CONTAINER_FOREIGN)
        return CUDA_SUCCESS;

    Image image;
    if (status == CONTAINER_OK)
        status = container_pick(&container, IMAGE_PTX, lowest_capability(driver), &image);
    if (status != CONTAINER_OK) {
        complain("the device code %s", container_status_text(status));
        return status == CONTAINER_NO_IMAGE ? CUDA_ERROR_NO_BINARY_FOR_GPU
                                            : CUDA_ERROR_INVALID_IMAGE;
    }
    *code = (Code){image.bytes, image.size + 1};
    return CUDA_SUCCESS;
}
