// Makes and describes arrays and mipmapped arrays.
#include "cpu/texture/array.h"

#include "cpu/context.h"
#include "cpu/memory/pool.h"
#include "cpu/queue/stream.h"

static void dispose_array(void *object)
{
    storage_free(((CUarray)object)->storage);
}

// Its levels are newer than it, and so are gone already if the context is ending.
static void dispose_mipmap(void *object)
{
    CUmipmappedArray mipmap = object;
    for (unsigned i = 0; i < mipmap->level_count; i++)
        if (is_array(mipmap->levels[i]) && mipmap->levels[i]->mipmap == mipmap)
            object_delete(mipmap->levels[i]);
}

static ObjectType array_type = {.size = sizeof(struct CUarray_st), .dispose = dispose_array};
static ObjectType mipmap_type = {.size = sizeof(struct CUmipmappedArray_st),
                                 .dispose = dispose_mipmap};

bool is_array(CUarray array)
{
    return object_is(array, &array_type);
}

bool is_mipmap(CUmipmappedArray mipmap)
{
    return object_is(mipmap, &mipmap_type);
}

size_t element_size(CUarray_format format, unsigned channels)
{
    static const uint8_t channel_sizes[] = {
        [CU_AD_FORMAT_UNSIGNED_INT8] = 1,  [CU_AD_FORMAT_SIGNED_INT8] = 1,
        [CU_AD_FORMAT_UNSIGNED_INT16] = 2, [CU_AD_FORMAT_SIGNED_INT16] = 2,
        [CU_AD_FORMAT_UNSIGNED_INT32] = 4, [CU_AD_FORMAT_SIGNED_INT32] = 4,
        [CU_AD_FORMAT_HALF] = 2,           [CU_AD_FORMAT_FLOAT] = 4,
    };
    bool exists =
        format < COUNT_OF(channel_sizes) && (channels == 1 || channels == 2 || channels == 4);
    return exists ? channel_sizes[format] * channels : 0;
}

static bool fits(const CUDA_ARRAY3D_DESCRIPTOR *shape, size_t width, size_t height, size_t depth)
{
    return shape->Width <= width && shape->Height <= height && shape->Depth <= depth;
}

static bool is_possible(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    bool is_layered = shape->Flags & CUDA_ARRAY3D_LAYERED;
    if (shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
        return !is_layered && !(shape->Flags & CUDA_ARRAY3D_CUBEMAP) && shape->Height &&
               fits(shape, TEXTURE_LIMIT(2D_GATHER_WIDTH), TEXTURE_LIMIT(2D_GATHER_HEIGHT), 0);
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP)
        return shape->Width == shape->Height && shape->Depth && shape->Depth % CUBE_FACES == 0 &&
               fits(shape, TEXTURE_LIMIT(CUBEMAP_WIDTH), TEXTURE_LIMIT(CUBEMAP_WIDTH),
                    is_layered ? TEXTURE_LIMIT(CUBEMAP_LAYERED_LAYERS) : CUBE_FACES);
    if (is_layered)
        return shape->Depth &&
               fits(shape, TEXTURE_LIMIT(2D_LAYERED_WIDTH), TEXTURE_LIMIT(2D_LAYERED_HEIGHT),
                    TEXTURE_LIMIT(2D_LAYERED_LAYERS));
    if (!shape->Depth)
        return fits(shape, TEXTURE_LIMIT(2D_WIDTH), TEXTURE_LIMIT(2D_HEIGHT), 0);
    return shape->Height &&
           (fits(shape, TEXTURE_LIMIT(3D_WIDTH), TEXTURE_LIMIT(3D_HEIGHT),
                 TEXTURE_LIMIT(3D_DEPTH)) ||
            fits(shape, TEXTURE_LIMIT(3D_WIDTH_ALTERNATE), TEXTURE_LIMIT(3D_HEIGHT_ALTERNATE),
                 TEXTURE_LIMIT(3D_DEPTH_ALTERNATE)));
}

CUresult cpu_cuArray3DCreate(CUarray *made, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(made && shape, INVALID_VALUE);
    if (shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
        return refuse_feature("sparse arrays and deferred mapping");
    if (shape->Format > CU_AD_FORMAT_FLOAT)
        return refuse_feature("planar, packed and block-compressed array formats");
    size_t size = element_size(shape->Format, shape->NumChannels);
    REQUIRE(size && shape->Width && is_possible(shape), INVALID_VALUE);
    TRY(captures_forbid_unsafe_call());

    CUarray array = object_new(&array_type, context);
    REQUIRE(array, OUT_OF_MEMORY);
    array->shape = *shape;
    array->height = max_u64(shape->Height, 1);
    array->depth = max_u64(shape->Depth, 1);
    array->element_size = size;
    array->row_pitch = shape->Width * size;
    size_t bytes = array->row_pitch * array->height * array->depth; // which the limits keep small
    if (storage_allocate(&array->storage, bytes) ||
        (pools_make_room(bytes) && storage_allocate(&array->storage, bytes)))
        return ANSWER(made, array);
    object_delete(array);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
    REQUIRE(shape, INVALID_VALUE);
    return cpu_cuArray3DCreate(array,
                               &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                          shape->Format, shape->NumChannels, 0});
}

CUresult cpu_cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    REQUIRE(is_array(array), INVALID_HANDLE);
    return ANSWER(shape, array->shape);
}

CUresult cpu_cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
    REQUIRE(is_array(array), INVALID_HANDLE);
    const CUDA_ARRAY3D_DESCRIPTOR *full = &array->shape;
    REQUIRE(!full->Depth, INVALID_VALUE);
    return ANSWER(
        shape, (CUDA_ARRAY_DESCRIPTOR){full->Width, full->Height, full->Format, full->NumChannels});
}

CUresult cpu_cuArrayDestroy(CUarray array)
{
    REQUIRE(is_array(array), INVALID_HANDLE);
    CUresult status = context_wait(array->object.context);
    if (!array->mipmap) // a level lasts as long as its mipmap
        object_delete(array);
    return status;
}

static size_t halve(size_t size)
{
    return size > 1 ? size / 2 : size;
}

CUresult cpu_cuMipmappedArrayCreate(CUmipmappedArray *made, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                    unsigned levels)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(made && shape, INVALID_VALUE);
    CUmipmappedArray mipmap = object_new(&mipmap_type, context);
    REQUIRE(mipmap, OUT_OF_MEMORY);
    bool depth_shrinks = !(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
    for (CUDA_ARRAY3D_DESCRIPTOR level = *shape;;) {
        CUresult status = cpu_cuArray3DCreate(&mipmap->levels[mipmap->level_count], &level);
        if (status) {
            object_delete(mipmap);
            return status;
        }
        mipmap->levels[mipmap->level_count++]->mipmap = mipmap;
        bool is_smallest =
            level.Width <= 1 && level.Height <= 1 && (level.Depth <= 1 || !depth_shrinks);
        if (mipmap->level_count >= levels || is_smallest)
            return ANSWER(made, mipmap);
        level.Width = halve(level.Width);
        level.Height = halve(level.Height);
        level.Depth = depth_shrinks ? halve(level.Depth) : level.Depth;
    }
}

CUresult cpu_cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    REQUIRE(is_mipmap(mipmap), INVALID_HANDLE);
    REQUIRE(level < mipmap->level_count, INVALID_VALUE);
    return ANSWER(array, mipmap->levels[level]);
}

CUresult cpu_cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    REQUIRE(is_mipmap(mipmap), INVALID_HANDLE);
    CUresult status = context_wait(mipmap->object.context);
    object_delete(mipmap);
    return status;
}

CUresult cpu_cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format,
                                                unsigned channels, CUdevice device)
{
    REQUIRE(is_device(device), INVALID_DEVICE);
    REQUIRE(element_size(format, channels), INVALID_VALUE);
    return ANSWER(width, TEXTURE_LIMIT(1D_LINEAR_WIDTH));
}
