// Texture and surface objects.
#include "runtime/textures.h"

#include <string.h>

static Status describe_resource(const struct cudaResourceDesc *resource,
                                CUDA_RESOURCE_DESC *described)
{
    REQUIRE(resource);
    memset(described, 0, sizeof *described); // the driver insists on the whole union
    described->resType = (CUresourcetype)resource->resType;
    Element element;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        described->res.array.hArray = (CUarray)resource->res.array.array;
        return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        described->res.mipmap.hMipmappedArray = (CUmipmappedArray)resource->res.mipmap.mipmap;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        TRY(element_from_channels(&resource->res.linear.desc, &element));
        described->res.linear = (__typeof__(described->res.linear)){
            address_of(resource->res.linear.devPtr), element.format, element.channels,
            resource->res.linear.sizeInBytes};
        return cudaSuccess;
    case cudaResourceTypePitch2D: {
        const __typeof__(resource->res.pitch2D) *rows = &resource->res.pitch2D;
        TRY(element_from_channels(&rows->desc, &element));
        described->res.pitch2D = (__typeof__(described->res.pitch2D)){
            address_of(rows->devPtr), element.format, element.channels, rows->width, rows->height,
            rows->pitchInBytes};
        return cudaSuccess;
    }
    }
    return cudaErrorInvalidValue;
}

static Status element_of(const CUDA_RESOURCE_DESC *resource, Element *element)
{
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR ||
        resource->resType == CU_RESOURCE_TYPE_PITCH2D) {
        // The two begin alike.
        *element = (Element){resource->res.linear.format, resource->res.linear.numChannels};
        return cudaSuccess;
    }
    CUarray array = resource->res.array.hArray;
    if (resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        TRY(driver()->cuMipmappedArrayGetLevel(&array, resource->res.mipmap.hMipmappedArray, 0));
    ArrayShape shape;
    TRY(array_shape((cudaArray_t)array, &shape));
    *element = shape.element;
    return cudaSuccess;
}

static Status recover_resource(const CUDA_RESOURCE_DESC *described,
                               struct cudaResourceDesc *resource)
{
    REQUIRE(resource);
    memset(resource, 0, sizeof *resource);
    resource->resType = (enum cudaResourceType)described->resType;
    const __typeof__(described->res.pitch2D) *rows = &described->res.pitch2D;
    struct cudaChannelFormatDesc channels =
        element_channels((Element){rows->format, rows->numChannels});
    switch (described->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        resource->res.array.array = (cudaArray_t)described->res.array.hArray;
        break;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        resource->res.mipmap.mipmap = (cudaMipmappedArray_t)described->res.mipmap.hMipmappedArray;
        break;
    case CU_RESOURCE_TYPE_LINEAR:
        resource->res.linear = (__typeof__(resource->res.linear)){
            (void *)rows->devPtr, channels, described->res.linear.sizeInBytes};
        break;
    case CU_RESOURCE_TYPE_PITCH2D:
        resource->res.pitch2D = (__typeof__(resource->res.pitch2D)){
            (void *)rows->devPtr, channels, rows->width, rows->height, rows->pitchInBytes};
        break;
    }
    return cudaSuccess;
}

static unsigned flag_if(bool is_set, unsigned flag)
{
    return is_set ? flag : 0;
}

Status describe_sampling(const struct cudaTextureDesc *sampling, Element element,
                         CUDA_TEXTURE_DESC *described)
{
    REQUIRE(sampling);
    struct cudaChannelFormatDesc channels = element_channels(element);
    bool holds_integers = channels.f != cudaChannelFormatKindFloat;
    bool reads_as_stored = sampling->readMode == cudaReadModeElementType;
    bool can_normalize = holds_integers && channels.x < 32;
    bool yields_integers = holds_integers && (reads_as_stored || !can_normalize);
    if (yields_integers && sampling->filterMode == cudaFilterModeLinear)
        return cudaErrorInvalidFilterSetting;
    if (!reads_as_stored && !can_normalize)
        return cudaErrorInvalidNormSetting;

    *described = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)sampling->filterMode,
        .flags = flag_if(reads_as_stored, CU_TRSF_READ_AS_INTEGER) |
                 flag_if(sampling->normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES) |
                 flag_if(sampling->sRGB, CU_TRSF_SRGB) |
                 flag_if(sampling->disableTrilinearOptimization,
                         CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) |
                 flag_if(sampling->seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP),
        .maxAnisotropy = sampling->maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)sampling->mipmapFilterMode,
        .mipmapLevelBias = sampling->mipmapLevelBias,
        .minMipmapLevelClamp = sampling->minMipmapLevelClamp,
        .maxMipmapLevelClamp = sampling->maxMipmapLevelClamp,
    };
    memcpy(described->addressMode, sampling->addressMode, sizeof described->addressMode);
    memcpy(described->borderColor, sampling->borderColor, sizeof described->borderColor);
    return cudaSuccess;
}

Status rt_cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                          cudaTextureObject_t object)
{
    REQUIRE(sampling);
    CUDA_TEXTURE_DESC has;
    TRY(driver()->cuTexObjectGetTextureDesc(&has, object));
    *sampling = (struct cudaTextureDesc){
        .filterMode = (enum cudaTextureFilterMode)has.filterMode,
        .readMode = has.flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType
                                                        : cudaReadModeNormalizedFloat,
        .sRGB = !!(has.flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(has.flags & CU_TRSF_NORMALIZED_COORDINATES),
        .maxAnisotropy = has.maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)has.mipmapFilterMode,
        .mipmapLevelBias = has.mipmapLevelBias,
        .minMipmapLevelClamp = has.minMipmapLevelClamp,
        .maxMipmapLevelClamp = has.maxMipmapLevelClamp,
        .disableTrilinearOptimization = !!(has.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(has.flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    memcpy(sampling->addressMode, has.addressMode, sizeof has.addressMode);
    memcpy(sampling->borderColor, has.borderColor, sizeof has.borderColor);
    return cudaSuccess;
}

Status rt_cudaCreateTextureObject(cudaTextureObject_t *object,
                                  const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling,
                                  const struct cudaResourceViewDesc *view)
{
    CUDA_RESOURCE_DESC described_resource;
    CUDA_TEXTURE_DESC described_sampling;
    Element element;
    TRY(describe_resource(resource, &described_resource));
    TRY(element_of(&described_resource, &element));
    TRY(describe_sampling(sampling, element, &described_sampling));
    return driver()->cuTexObjectCreate(object, &described_resource, &described_sampling,
                                       (const CUDA_RESOURCE_VIEW_DESC *)view);
}

Status rt_cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                  const struct cudaResourceDesc *resource)
{
    CUDA_RESOURCE_DESC described;
    TRY(describe_resource(resource, &described));
    return driver()->cuSurfObjectCreate(object, &described);
}

Status rt_cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                           cudaTextureObject_t object)
{
    CUDA_RESOURCE_DESC described;
    TRY(driver()->cuTexObjectGetResourceDesc(&described, object));
    return recover_resource(&described, resource);
}

Status rt_cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                           cudaSurfaceObject_t object)
{
    CUDA_RESOURCE_DESC described;
    TRY(driver()->cuSurfObjectGetResourceDesc(&described, object));
    return recover_resource(&described, resource);
}
