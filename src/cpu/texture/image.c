// Texture and surface objects.
#include "cpu/texture/image.h"

#include "cpu/context.h"
#include "cpu/memory/memory.h"

static ObjectType image_type = {.size = sizeof(Image)};

bool is_image(const void *handle)
{
    return object_is(handle, &image_type);
}

Image *image_new(CUcontext context, bool is_surface)
{
    Image *image = object_new(&image_type, context);
    if (image)
        image->is_surface = is_surface;
    return image;
}

static CUresult set_format(Image *image, CUarray_format format, unsigned channel_count)
{
    REQUIRE(element_size(format, channel_count), INVALID_VALUE);
    image->format = format;
    image->channel_count = channel_count;
    image->channel_bytes = element_size(format, 1);
    return CUDA_SUCCESS;
}

static CUresult bind_arrays(Image *image, const CUarray *arrays, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        CUarray array = arrays[i];
        REQUIRE(is_array(array), INVALID_HANDLE);
        image->levels[i] = (ImageLevel){array->storage.start,
                                        {array->shape.Width, array->height, array->depth},
                                        array->row_pitch,
                                        array->row_pitch * array->height};
    }
    image->level_count = count;
    return set_format(image, arrays[0]->shape.Format, arrays[0]->shape.NumChannels);
}

static CUresult bind_memory(Image *image, CUdeviceptr address, size_t width, size_t height,
                            size_t pitch)
{
    Allocation allocation;
    REQUIRE(address % TEXTURE_ALIGNMENT == 0, INVALID_VALUE);
    REQUIRE(memory_find((void *)address, &allocation) || image->is_reference, INVALID_VALUE);
    image->levels[0] = (ImageLevel){(char *)address, {width, height, 1}, pitch, 0};
    image->level_count = 1;
    return CUDA_SUCCESS;
}

static CUresult bind_resource(Image *image)
{
    const __typeof__(image->resource.res) *given = &image->resource.res;
    switch (image->resource.resType) {
    case CU_RESOURCE_TYPE_ARRAY: return bind_arrays(image, &given->array.hArray, 1);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY: {
        CUmipmappedArray mipmap = given->mipmap.hMipmappedArray;
        REQUIRE(is_mipmap(mipmap), INVALID_HANDLE);
        return bind_arrays(image, mipmap->levels, mipmap->level_count);
    }
    case CU_RESOURCE_TYPE_LINEAR: {
        TRY(set_format(image, given->linear.format, given->linear.numChannels));
        size_t width =
            given->linear.sizeInBytes / element_size(image->format, image->channel_count);
        REQUIRE(width <= TEXTURE_LIMIT(1D_LINEAR_WIDTH), INVALID_VALUE);
        return bind_memory(image, given->linear.devPtr, width, 1, 0);
    }
    case CU_RESOURCE_TYPE_PITCH2D: {
        size_t width = given->pitch2D.width, height = given->pitch2D.height,
               pitch = given->pitch2D.pitchInBytes;
        TRY(set_format(image, given->pitch2D.format, given->pitch2D.numChannels));
        REQUIRE(width && width <= TEXTURE_LIMIT(2D_LINEAR_WIDTH) && height &&
                    height <= TEXTURE_LIMIT(2D_LINEAR_HEIGHT),
                INVALID_VALUE);
        REQUIRE(pitch % TEXTURE_PITCH_ALIGNMENT == 0 && pitch <= TEXTURE_LIMIT(2D_LINEAR_PITCH),
                INVALID_VALUE);
        return bind_memory(image, given->pitch2D.devPtr, width, height, pitch);
    }
    }
    return CUDA_ERROR_INVALID_VALUE;
}

// A view reads the same bytes in another format of equal size, and only some levels and layers.
static CUresult apply_view(Image *image)
{
    static const CUarray_format formats[] = {CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
                                             CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                                             CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
                                             CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
    const CUDA_RESOURCE_VIEW_DESC *view = &image->view;
    REQUIRE(image->resource.resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, INVALID_VALUE);
    if (view->format > CU_RES_VIEW_FORMAT_FLOAT_4X32)
        return refuse_feature("block-compressed textures");
    if (view->format) {
        size_t size = element_size(image->format, image->channel_count);
        TRY(set_format(image, formats[(view->format - 1) / 3], 1 << (view->format - 1) % 3));
        REQUIRE(element_size(image->format, image->channel_count) == size, INVALID_VALUE);
    }
    REQUIRE(view->firstMipmapLevel <= view->lastMipmapLevel &&
                view->lastMipmapLevel < image->level_count,
            INVALID_VALUE);
    REQUIRE(view->firstLayer <= view->lastLayer &&
                view->lastLayer < (unsigned)image->levels->size[2],
            INVALID_VALUE);
    image->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    for (unsigned i = 0; i < image->level_count; i++) {
        ImageLevel *level = &image->levels[i];
        *level = image->levels[i + view->firstMipmapLevel];
        if (view->lastLayer) {
            level->start += view->firstLayer * level->slice_pitch;
            level->size[2] = view->lastLayer - view->firstLayer + 1;
        }
    }
    return CUDA_SUCCESS;
}

CUresult image_bind(Image *image)
{
    const CUDA_TEXTURE_DESC *sampling = &image->sampling;
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(sampling->addressMode[axis] <= CU_TR_ADDRESS_MODE_BORDER, INVALID_VALUE);
    REQUIRE(sampling->filterMode <= CU_TR_FILTER_MODE_LINEAR, INVALID_VALUE);
    REQUIRE(!image->is_surface || image->resource.resType == CU_RESOURCE_TYPE_ARRAY, INVALID_VALUE);
    TRY(bind_resource(image));
    if (image->has_view)
        TRY(apply_view(image));

    bool is_real = is_real_format(image->format);
    bool is_scaled =
        !is_real && image->channel_bytes < 4 && !(sampling->flags & CU_TRSF_READ_AS_INTEGER);
    image->integer_scale =
        is_scaled ? low_bits(8 * image->channel_bytes - is_signed_format(image->format)) : 0;
    image->is_srgb =
        is_scaled && image->format == CU_AD_FORMAT_UNSIGNED_INT8 && sampling->flags & CU_TRSF_SRGB;
    image->is_filtered = sampling->filterMode == CU_TR_FILTER_MODE_LINEAR && (is_real || is_scaled);
    image->border = texel_from_color(image, sampling->borderColor);
    if (!image->levels->size[0])
        image->level_count = 0;
    return CUDA_SUCCESS;
}

static CUresult create(unsigned long long *handle, const CUDA_RESOURCE_DESC *resource,
                       const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(handle && resource, INVALID_VALUE);
    Image *image = image_new(context, !sampling);
    REQUIRE(image, OUT_OF_MEMORY);
    image->resource = *resource;
    if (sampling)
        image->sampling = *sampling;
    if ((image->has_view = view))
        image->view = *view;
    CUresult status = image_bind(image);
    if (!status)
        return ANSWER(handle, (uintptr_t)image);
    object_delete(image);
    return status;
}

static CUresult find(Image **image, unsigned long long handle, bool is_surface)
{
    *image = (Image *)handle;
    REQUIRE(is_image(*image) && (*image)->is_surface == is_surface && !(*image)->is_reference,
            INVALID_VALUE);
    return CUDA_SUCCESS;
}

static CUresult destroy(unsigned long long handle, bool is_surface)
{
    Image *image;
    if (!handle)
        return CUDA_SUCCESS;
    TRY(find(&image, handle, is_surface));
    CUresult status = context_wait(image->object.context); // queued kernels may still use it
    object_delete(image);
    return status;
}

CUresult cpu_cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
                               const CUDA_TEXTURE_DESC *sampling,
                               const CUDA_RESOURCE_VIEW_DESC *view)
{
    REQUIRE(sampling, INVALID_VALUE);
    return create(object, resource, sampling, view);
}

CUresult cpu_cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
    return create(object, resource, NULL, NULL);
}

CUresult cpu_cuTexObjectDestroy(CUtexObject object)
{
    return destroy(object, false);
}

CUresult cpu_cuSurfObjectDestroy(CUsurfObject object)
{
    return destroy(object, true);
}

#define DESCRIBE(name, is_surface, Description, field)                        \
    CUresult cpu_##name(Description(*description), unsigned long long object) \
    {                                                                         \
        Image *image;                                                         \
        TRY(find(&image, object, is_surface));                                \
        return ANSWER(description, image->field);                             \
    }

DESCRIBE(cuTexObjectGetResourceDesc, false, CUDA_RESOURCE_DESC, resource)
DESCRIBE(cuTexObjectGetTextureDesc, false, CUDA_TEXTURE_DESC, sampling)
DESCRIBE(cuTexObjectGetResourceViewDesc, false, CUDA_RESOURCE_VIEW_DESC, view)
DESCRIBE(cuSurfObjectGetResourceDesc, true, CUDA_RESOURCE_DESC, resource)
