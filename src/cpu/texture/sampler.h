// The rules of the texture unit that its three files share.
#pragma once

#include "cpu/texture/image.h"

// Blending lines floats up with the largest, and loses what then lies below the guard digits.
enum { FLOAT_DIGITS = 24, GUARD_DIGITS = 4 };

static inline bool has_normalized_coordinates(const Image *image)
{
    return image->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES ||
           image->resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
}

// How many bits after the point the unit keeps of a normalised coordinate.
static inline unsigned coordinate_bits(int32_t size)
{
    return size <= 1 << 14 ? 21 : 39 - __builtin_clz(size - 1);
}

// Only normalised coordinates repeat.
static inline CUaddress_mode address_mode(const Image *image, unsigned axis, bool is_normalized)
{
    CUaddress_mode mode = image->sampling.addressMode[axis];
    return is_normalized || mode == CU_TR_ADDRESS_MODE_BORDER ? mode : CU_TR_ADDRESS_MODE_CLAMP;
}

static inline int32_t share_of(int32_t weight, int32_t fraction)
{
    return (weight * fraction + FULL_WEIGHT / 2) >> WEIGHT_BITS;
}

typedef struct QuadWeights {
    int32_t top_left, top_right, bottom_left, bottom_right;
} QuadWeights;

static inline QuadWeights divide_weight(int32_t weight, int32_t across, int32_t down)
{
    int32_t right = share_of(weight, across), left = weight - right;
    int32_t top_left = share_of(left, FULL_WEIGHT - down), bottom_right = share_of(right, down);
    return (QuadWeights){top_left, right - bottom_right, left - top_left, bottom_right};
}

static inline float normalize(int32_t value, float scale)
{
    float quotient = (float)value / scale;
    return quotient < -1 ? -1 : quotient;
}

// Integers are blended into 16 bits, whatever their width. `sum` is that of the weighted texels.
static inline float blended_integer(CUarray_format format, int32_t sum)
{
    int32_t widened = sum * (format == CU_AD_FORMAT_UNSIGNED_INT8 ? UINT16_MAX / UINT8_MAX : 1);
    return normalize(format == CU_AD_FORMAT_SIGNED_INT8
                         ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3) // nearly 128/127 of the sum
                         : (widened + FULL_WEIGHT / 2) >> WEIGHT_BITS,
                     is_signed_format(format) ? INT16_MAX : UINT16_MAX);
}

// Serves the usual cases for all lanes at once. Returns the lanes that it left.
LaneMask sample_warp(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                     const CpuLanes *in);
