// Texture and surface references: images that a module names, and the host changes in place.
#include "cpu/memory/memory.h"
#include "cpu/module/module.h"
#include "cpu/texture/image.h"

#include <string.h>

Image *reference_new(CUcontext context, bool is_surface)
{
    Image *image = image_new(context, is_surface);
    if (image) {
        image->is_reference = true;
        image->given_format = CU_AD_FORMAT_FLOAT;
        image->given_channel_count = 1;
    }
    return image;
}

static CUresult find(Image **image, const void *handle, bool is_surface)
{
    *image = (Image *)handle;
    REQUIRE(is_image(handle) && (*image)->is_reference && (*image)->is_surface == is_surface,
            INVALID_HANDLE);
    return CUDA_SUCCESS;
}

// A launch sees the reference as it was at the call, so a change waits for those that are queued.
static CUresult commit(Image *image, Image *changed, bool is_bound)
{
    if (changed->resource.resType >= CU_RESOURCE_TYPE_LINEAR) { // both kinds start alike
        changed->resource.res.linear.format = changed->given_format;
        changed->resource.res.linear.numChannels = changed->given_channel_count;
    }
    changed->level_count = 0;
    if (is_bound)
        TRY(image_bind(changed));
    TRY(context_wait(image->object.context));
    size_t header = sizeof(Object);
    memcpy((char *)image + header, (char *)changed + header, sizeof *image - header);
    return CUDA_SUCCESS;
}

// The array that a reference was bound to may be gone by the time that it is changed.
static bool is_still_bound(const Image *image)
{
    CUresourcetype type = image->resource.resType;
    return image->level_count &&
           (type == CU_RESOURCE_TYPE_ARRAY ? is_array(image->resource.res.array.hArray)
            : type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY
                ? is_mipmap(image->resource.res.mipmap.hMipmappedArray)
                : true);
}

// A channel count of 0 leaves the reference's format as it is.
static CUresult bind(const void *handle, bool is_surface, CUDA_RESOURCE_DESC resource,
                     CUarray_format format, unsigned channel_count)
{
    Image *image;
    TRY(find(&image, handle, is_surface));
    Image changed = *image;
    changed.resource = resource;
    if (channel_count) {
        changed.given_format = format;
        changed.given_channel_count = channel_count;
    }
    return commit(image, &changed, resource.res.linear.devPtr); // or the array, in the same place
}

static CUresult bind_array(const void *handle, bool is_surface, CUarray array)
{
    REQUIRE(is_array(array), INVALID_VALUE);
    return bind(handle, is_surface,
                (CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_ARRAY, .res.array = {array}},
                array->shape.Format, array->shape.NumChannels);
}

static CUresult find_resource(void *answer, const void *handle, bool is_surface,
                              CUresourcetype first, CUresourcetype last)
{
    Image *image;
    TRY(find(&image, handle, is_surface));
    REQUIRE(answer && image->level_count && image->resource.resType >= first &&
                image->resource.resType <= last,
            INVALID_VALUE);
    memcpy(answer, &image->resource.res, sizeof(void *));
    return CUDA_SUCCESS;
}

static CUresult find_in_module(void *answer, CUmodule module, const char *name, PtxType type)
{
    TRY(module_check(module));
    REQUIRE(answer && name, INVALID_VALUE);
    const PtxVariable *variable = ptx_find_variable(module->program->ptx, name);
    REQUIRE(variable && variable->type == type, NOT_FOUND);
    memcpy(answer, &module->variables.addresses[variable->index], sizeof(void *));
    return CUDA_SUCCESS;
}

CUresult cpu_cuModuleGetTexRef(CUtexref *reference, CUmodule module, const char *name)
{
    return find_in_module(reference, module, name, PTX_TEXREF);
}

CUresult cpu_cuModuleGetSurfRef(CUsurfref *reference, CUmodule module, const char *name)
{
    return find_in_module(reference, module, name, PTX_SURFREF);
}

CUresult cpu_cuTexRefCreate(CUtexref *reference)
{
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(reference, INVALID_VALUE);
    REQUIRE(*reference = (CUtexref)reference_new(context, false), OUT_OF_MEMORY);
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefDestroy(CUtexref reference)
{
    Image *image;
    TRY(find(&image, reference, false));
    if (!image->is_in_module)
        object_delete(image);
    return CUDA_SUCCESS;
}

// Binding

CUresult cpu_cuTexRefSetArray(CUtexref reference, CUarray array, unsigned flags)
{
    REQUIRE(flags <= CU_TRSA_OVERRIDE_FORMAT, INVALID_VALUE);
    return bind_array(reference, false, array);
}

CUresult cpu_cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned flags)
{
    REQUIRE(flags == 0, INVALID_VALUE);
    return bind_array(reference, true, array);
}

CUresult cpu_cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray mipmap, unsigned flags)
{
    REQUIRE(is_mipmap(mipmap) && flags <= CU_TRSA_OVERRIDE_FORMAT, INVALID_VALUE);
    const CUDA_ARRAY3D_DESCRIPTOR *shape = &mipmap->levels[0]->shape;
    return bind(reference, false,
                (CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, .res.mipmap = {mipmap}},
                shape->Format, shape->NumChannels);
}

// As on a GPU, the texture starts at the aligned address before, and kernels add the offset.
CUresult cpu_cuTexRefSetAddress(size_t *offset, CUtexref reference, CUdeviceptr address,
                                size_t bytes)
{
    Allocation allocation;
    size_t excess = address % TEXTURE_ALIGNMENT;
    ANSWER_IF_ASKED(offset, excess);
    if (memory_find((void *)address, &allocation)) // the runtime's default size is "all of it"
        bytes = min_u64(bytes,
                        align_up((uintptr_t)allocation.start + allocation.size, TEXTURE_ALIGNMENT) -
                            address);
    CUDA_RESOURCE_DESC resource = {
        CU_RESOURCE_TYPE_LINEAR,
        .res.linear = {.devPtr = address - excess, .sizeInBytes = bytes + excess}};
    return bind(reference, false, resource, CU_AD_FORMAT_FLOAT, 0);
}

CUresult cpu_cuTexRefSetAddress2D(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *shape,
                                  CUdeviceptr address, size_t pitch)
{
    REQUIRE(shape && address % TEXTURE_ALIGNMENT == 0, INVALID_VALUE);
    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_PITCH2D,
                                   .res.pitch2D = {.devPtr = address,
                                                   .width = shape->Width,
                                                   .height = shape->Height,
                                                   .pitchInBytes = pitch}};
    return bind(reference, false, resource, shape->Format, shape->NumChannels);
}

CUresult cpu_cuTexRefGetArray(CUarray *array, CUtexref reference)
{
    return find_resource(array, reference, false, CU_RESOURCE_TYPE_ARRAY, CU_RESOURCE_TYPE_ARRAY);
}

CUresult cpu_cuSurfRefGetArray(CUarray *array, CUsurfref reference)
{
    return find_resource(array, reference, true, CU_RESOURCE_TYPE_ARRAY, CU_RESOURCE_TYPE_ARRAY);
}

CUresult cpu_cuTexRefGetMipmappedArray(CUmipmappedArray *mipmap, CUtexref reference)
{
    return find_resource(mipmap, reference, false, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                         CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
}

CUresult cpu_cuTexRefGetAddress(CUdeviceptr *address, CUtexref reference)
{
    return find_resource(address, reference, false, CU_RESOURCE_TYPE_LINEAR,
                         CU_RESOURCE_TYPE_PITCH2D);
}

// Settings. `image` is the reference in a getter, and a changed copy of it in a setter.

#define SETTER(Name, parameters, is_valid, ...)                                   \
    CUresult cpu_cuTexRefSet##Name(CUtexref reference, UNPARENTHESIZE parameters) \
    {                                                                             \
        Image *original;                                                          \
        TRY(find(&original, reference, false));                                   \
        REQUIRE(is_valid, INVALID_VALUE);                                         \
        Image copy = *original, *image = &copy;                                   \
        __VA_ARGS__;                                                              \
        return commit(original, image, is_still_bound(image));                    \
    }

#define GETTER(Name, parameters, is_valid, ...) \
    CUresult cpu_cuTexRefGet##Name parameters   \
    {                                           \
        Image *image;                           \
        TRY(find(&image, reference, false));    \
        REQUIRE(is_valid, INVALID_VALUE);       \
        __VA_ARGS__;                            \
        return CUDA_SUCCESS;                    \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): the types are declarators
#define SETTING(Name, Given, Answer, field, is_valid)                    \
    SETTER(Name, (Given value), is_valid, image->sampling.field = value) \
    GETTER(Name, (Answer * value, CUtexref reference), value, *value = image->sampling.field)
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
SETTING(Flags, unsigned, unsigned, flags, value < 2 * CU_TRSF_SEAMLESS_CUBEMAP)
SETTING(FilterMode, CUfilter_mode, CUfilter_mode, filterMode, value <= CU_TR_FILTER_MODE_LINEAR)
SETTING(MipmapFilterMode, CUfilter_mode, CUfilter_mode, mipmapFilterMode,
        value <= CU_TR_FILTER_MODE_LINEAR)
SETTING(MipmapLevelBias, float, float, mipmapLevelBias, true)
SETTING(MaxAnisotropy, unsigned, int, maxAnisotropy, true)

SETTER(Format, (CUarray_format format, int channels), element_size(format, channels),
       image->given_format = format, image->given_channel_count = channels)
GETTER(Format, (CUarray_format *format, int *channels, CUtexref reference), format || channels,
       ANSWER_IF_ASKED(format, image->given_format),
       ANSWER_IF_ASKED(channels, image->given_channel_count))
SETTER(AddressMode, (int axis, CUaddress_mode mode),
       axis >= 0 && axis < 3 && mode <= CU_TR_ADDRESS_MODE_BORDER,
       image->sampling.addressMode[axis] = mode)
GETTER(AddressMode, (CUaddress_mode *mode, CUtexref reference, int axis),
       mode && axis >= 0 && axis < 3, *mode = image->sampling.addressMode[axis])
SETTER(MipmapLevelClamp, (float lowest, float highest), true,
       image->sampling.minMipmapLevelClamp = lowest, image->sampling.maxMipmapLevelClamp = highest)
GETTER(MipmapLevelClamp, (float *lowest, float *highest, CUtexref reference), lowest || highest,
       ANSWER_IF_ASKED(lowest, image->sampling.minMipmapLevelClamp),
       ANSWER_IF_ASKED(highest, image->sampling.maxMipmapLevelClamp))
SETTER(BorderColor, (float *color), color,
       memcpy(image->sampling.borderColor, color, sizeof image->sampling.borderColor))
GETTER(BorderColor, (float *color, CUtexref reference), color,
       memcpy(color, image->sampling.borderColor, sizeof image->sampling.borderColor))
// clang-format on
