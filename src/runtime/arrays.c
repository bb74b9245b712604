// Arrays: the opaque memory behind textures and surfaces. A cudaArray_t is the driver's CUarray.
#include "runtime/arrays.h"

#include "base/util.h"

static const struct {
    CUarray_format format;
    enum cudaChannelFormatKind kind;
    int bits;
} FORMATS[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

// An element has one, two or four channels, all alike.
Status element_from_channels(const struct cudaChannelFormatDesc *channels, Element *element)
{
    REQUIRE(channels);
    int bits = channels->x;
    bool is_uniform = (channels->y == 0 || channels->y == bits) && channels->z == channels->w &&
                      (channels->z == 0 || channels->z == channels->y);
    for (size_t i = 0; is_uniform && i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i].kind == channels->f && FORMATS[i].bits == bits) {
            *element = (Element){FORMATS[i].format, channels->z ? 4 : channels->y ? 2 : 1};
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidChannelDescriptor;
}

struct cudaChannelFormatDesc element_channels(Element element)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i].format == element.format) {
            int bits = FORMATS[i].bits;
            unsigned count = element.channels;
            return (struct cudaChannelFormatDesc){bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                                  count > 3 ? bits : 0, FORMATS[i].kind};
        }
    }
    return (struct cudaChannelFormatDesc){.f = cudaChannelFormatKindNone};
}

Status array_shape(cudaArray_const_t array, ArrayShape *shape)
{
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(driver()->cuArray3DGetDescriptor(&described, (CUarray)array));
    shape->element = (Element){described.Format, described.NumChannels};
    shape->element_size = (size_t)element_channels(shape->element).x / 8 * described.NumChannels;
    shape->row_size = shape->element_size * described.Width;
    return shape->element_size ? cudaSuccess : cudaErrorInvalidChannelDescriptor;
}

static Status describe(const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                       unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *described)
{
    Element element;
    TRY(element_from_channels(format, &element));
    *described = (CUDA_ARRAY3D_DESCRIPTOR){extent.width,   extent.height,    extent.depth,
                                           element.format, element.channels, flags};
    return cudaSuccess;
}

Status rt_cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            struct cudaExtent extent, unsigned flags)
{
    REQUIRE(array);
    *array = NULL;
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(describe(format, extent, flags, &described));
    return driver()->cuArray3DCreate((CUarray *)array, &described);
}

Status rt_cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                          size_t width, size_t height, unsigned flags)
{
    return rt_cudaMalloc3DArray(array, format, (struct cudaExtent){width, height, 0}, flags);
}

Status rt_cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                   const struct cudaChannelFormatDesc *format,
                                   struct cudaExtent extent, unsigned levels, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(describe(format, extent, flags, &described));
    return driver()->cuMipmappedArrayCreate((CUmipmappedArray *)mipmap, &described, levels);
}

Status rt_cudaFreeArray(cudaArray_t array)
{
    return array ? driver()->cuArrayDestroy((CUarray)array) : CUDA_SUCCESS;
}

Status rt_cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap)
{
    return mipmap ? driver()->cuMipmappedArrayDestroy((CUmipmappedArray)mipmap) : CUDA_SUCCESS;
}

Status rt_cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                           unsigned *flags, cudaArray_t array)
{
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(driver()->cuArray3DGetDescriptor(&described, (CUarray)array));
    if (format)
        *format = element_channels((Element){described.Format, described.NumChannels});
    if (extent)
        *extent = (struct cudaExtent){described.Width, described.Height, described.Depth};
    if (flags)
        *flags = described.Flags;
    return cudaSuccess;
}

Status rt_cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    REQUIRE(format);
    return rt_cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

Status rt_cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                               const struct cudaChannelFormatDesc *format,
                                               int device)
{
    Element element;
    TRY(element_from_channels(format, &element));
    return driver()->cuDeviceGetTexture1DLinearMaxWidth(width, element.format, element.channels,
                                                        device);
}
