// What a texture or surface handle points at, be it an object or a module's reference.
#pragma once

#include "abi/image_request.h"
#include "abi/kernel.h"
#include "cpu/texture/array.h"

// A texel's channels, widened to 32-bit integers or floats. Those that it lacks are zero.
typedef union Texel {
    uint32_t bits[4];
    int32_t integers[4];
    float reals[4];
} Texel;

typedef struct ImageLevel {
    char *start;
    int32_t size[3]; // the third counts layers and faces too
    size_t row_pitch, slice_pitch;
} ImageLevel;

typedef struct Image {
    Object object;
    bool is_surface, is_reference, is_in_module, has_view;

    // As given.
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
    CUarray_format given_format;
    unsigned given_channel_count;

    // What follows from that.
    CUarray_format format;
    unsigned channel_count, channel_bytes;
    float integer_scale; // the integer that reads as 1.0; 0 if integers are read as they are
    bool is_srgb, is_filtered;
    Texel border;
    unsigned level_count; // 0 while a reference is unbound
    ImageLevel levels[MAX_MIPMAP_LEVELS];
} Image;

bool is_image(const void *handle);
Image *image_new(CUcontext context, bool is_surface);

// Checks what was given, and works out the rest.
CUresult image_bind(Image *image);

// A module's reference, with CUDA's defaults.
Image *reference_new(CUcontext context, bool is_surface);

// For one image and some lanes of a warp. A fault leaves through fault_raise.
typedef void ImageAccess(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                         const CpuLanes *in);
ImageAccess image_sample, image_query, surface_access;

// texel.c

static inline bool is_real_format(CUarray_format format)
{
    return format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT;
}

static inline bool is_signed_format(CUarray_format format)
{
    return format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32;
}

Texel texel_read(const Image *image, const char *address);
void texel_write(const Image *image, char *address, Texel texel);
Texel texel_from_color(const Image *image, const float color[4]);

// What a kernel gets for a texel that is not filtered.
Texel texel_convert(const Image *image, Texel texel);

// Four neighbours in one plane. The weights of all the quads of a sample add up to FULL_WEIGHT.
typedef struct Quad {
    Texel texels[4];
    int32_t weights[4];
    unsigned read; // a bit for each texel that takes part, even if its weight rounds to zero
} Quad;

enum { WEIGHT_BITS = 8, FULL_WEIGHT = 1 << WEIGHT_BITS };

Texel texel_blend(const Image *image, const Quad *quads, unsigned count);

uint16_t half_from_float(float value);
