// Reads a texture for a whole warp, in loops over the lanes that the C compiler vectorises. The
// answers are those of sampler.c, which is left with what is rare: cubes, mipmaps, gathers,
// offsets, sRGB, filtered halves, and lanes with huge coordinates or unusual floats among their
// texels.
#include "cpu/texture/sampler.h"

#define EVERY_LANE(lane) for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++) // NOLINT

typedef int32_t Ints[CPU_WARP_LANES]; // a truth is 0 or -1

// Within these limits, places and their products fit 32 bits, and scales are normal floats.
enum { FARTHEST_TEXEL = 1 << 21, LONGEST_NORMALIZED = 1 << 17, LEAST_FIELD = 40 };

// A texel for each lane, or one's place along an axis.
typedef struct Spots {
    uint32_t offsets[CPU_WARP_LANES]; // in bytes; always within the image
    Ints is_outside;
} Spots;

typedef struct Warp {
    const Image *image;
    Ints is_served;
    Spots layer;
    Ints channels[4];
} Warp;

static float real_of(int32_t bits)
{
    return (Texel){.integers = {bits}}.reals[0];
}

static int32_t bits_of(float real)
{
    return (Texel){.reals = {real}}.integers[0];
}

static int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

// An initialiser would become a string instruction, which is slow to start.
static void fill(Ints values, int32_t value)
{
    EVERY_LANE (lane)
        values[lane] = value;
}

static bool any(const Ints values)
{
    int32_t all = 0;
    EVERY_LANE (lane)
        all |= values[lane];
    return all;
}

// Places

static uint32_t pitch_of(const Image *image, unsigned axis)
{
    return axis == 0   ? image->channel_count * image->channel_bytes
           : axis == 1 ? image->levels->row_pitch
                       : image->levels->slice_pitch;
}

// In texels, with WEIGHT_BITS + 1 bits after the point.
static void locate(Warp *warp, unsigned axis, const CpuLanes coordinates, Ints places)
{
    int32_t size = warp->image->levels->size[axis];
    bool is_normalized = has_normalized_coordinates(warp->image);
    unsigned bits = is_normalized ? coordinate_bits(size) : WEIGHT_BITS + 1;
    float limit = (float)FARTHEST_TEXEL / (float)(is_normalized ? larger(size, 1 << 12) : 1);
    EVERY_LANE (lane) {
        int32_t coordinate = (int32_t)coordinates[lane];
        warp->is_served[lane] &= -((coordinate & INT32_MAX) < bits_of(limit));
        float scaled = real_of(coordinate & warp->is_served[lane]) * (float)(1 << bits);
        int32_t whole = (int32_t)scaled;
        places[lane] = whole - (((float)whole > scaled) & (scaled < -0x1p-100f));
    }
    if (!is_normalized)
        return;
    unsigned extra = bits - WEIGHT_BITS - 1;
    EVERY_LANE (lane)
        places[lane] = (places[lane] >> extra) * size +
                       (int32_t)((places[lane] & ((1U << extra) - 1)) * size >> extra);
}

static void repeat(Ints indices, int32_t size, bool mirrors)
{
    int32_t period = mirrors ? 2 * size : size;
    float inverse = 1 / (float)period;
    EVERY_LANE (lane) {
        // The quotient is off by one at most.
        int32_t index = indices[lane] - (int32_t)((float)indices[lane] * inverse) * period;
        index += index < 0 ? period : 0;
        index -= index >= period ? period : 0;
        indices[lane] = index < size ? index : period - 1 - index;
    }
}

// Moves the spots along an axis.
static void advance(const Image *image, unsigned axis, CUaddress_mode mode, Ints indices,
                    const Spots *from, Spots *to)
{
    int32_t size = image->levels->size[axis], has_border = -(mode == CU_TR_ADDRESS_MODE_BORDER);
    uint32_t pitch = pitch_of(image, axis);
    if (mode == CU_TR_ADDRESS_MODE_WRAP || mode == CU_TR_ADDRESS_MODE_MIRROR)
        repeat(indices, size, mode == CU_TR_ADDRESS_MODE_MIRROR);
    EVERY_LANE (lane) {
        int32_t inside = smaller(larger(indices[lane], 0), size - 1);
        int32_t is_outside = has_border & -(inside != indices[lane]);
        // A reference may be bound to less memory than its size says.
        to->offsets[lane] = from->offsets[lane] + (inside & ~is_outside) * pitch;
        to->is_outside[lane] = from->is_outside[lane] | is_outside;
    }
}

// Texels

// Neighbouring lanes mostly read neighbouring texels.
#define READ_CHANNEL(Type)                                                        \
    do {                                                                          \
        uint32_t gaps = 0;                                                        \
        EVERY_LANE (lane)                                                         \
            gaps |= (offsets[lane] - offsets[0]) ^ lane * (uint32_t)sizeof(Type); \
        const Type *first = (const Type *)(start + offsets[0]);                   \
        if (gaps)                                                                 \
            EVERY_LANE (lane)                                                     \
                values[lane] = *(const Type *)(start + offsets[lane]);            \
        else                                                                      \
            EVERY_LANE (lane)                                                     \
                values[lane] = first[lane];                                       \
    } while (0)

static int32_t widen_half(int32_t half)
{
    int32_t size = (half & 0x7fff) << 13;
    return (half & 0x8000 ? INT32_MIN : 0) |
           (size >= 0x7c00 << 13 ? size | 0x7f800000 : bits_of(real_of(size) * 0x1p112f));
}

static void read_channel(const Image *image, const Spots *spots, unsigned channel, int32_t border,
                         int32_t *restrict values)
{
    const char *start = image->levels->start + (size_t)channel * image->channel_bytes;
    const uint32_t *offsets = spots->offsets;
    switch (image->format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: READ_CHANNEL(uint8_t); break;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse)
    case CU_AD_FORMAT_SIGNED_INT8: READ_CHANNEL(int8_t); break;
    case CU_AD_FORMAT_SIGNED_INT16: READ_CHANNEL(int16_t); break;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_HALF: READ_CHANNEL(uint16_t); break;
    default: READ_CHANNEL(int32_t);
    }
    if (image->format == CU_AD_FORMAT_HALF)
        EVERY_LANE (lane)
            values[lane] = widen_half(values[lane]);
    EVERY_LANE (lane)
        values[lane] = spots->is_outside[lane] ? border : values[lane];
}

// A fetch has integer coordinates, and gives zeros outside the image.
static void read_nearest(Warp *warp, unsigned axis_count, bool is_fetch, const CpuLanes *in)
{
    const Image *image = warp->image;
    Spots spots = warp->layer;
    for (unsigned axis = 0; axis < axis_count; axis++) {
        Ints indices;
        if (is_fetch) {
            EVERY_LANE (lane)
                indices[lane] = (int32_t)in[axis][lane] & warp->is_served[lane];
        } else {
            locate(warp, axis, in[axis], indices);
            EVERY_LANE (lane)
                indices[lane] >>= WEIGHT_BITS + 1;
        }
        advance(image, axis,
                is_fetch ? CU_TR_ADDRESS_MODE_BORDER
                         : address_mode(image, axis, has_normalized_coordinates(image)),
                indices, &spots, &spots);
    }
    float scale = image->integer_scale;
    for (unsigned i = 0; i < image->channel_count; i++) {
        int32_t *values = warp->channels[i];
        read_channel(image, &spots, i, is_fetch ? 0 : image->border.integers[i], values);
        if (scale)
            EVERY_LANE (lane)
                values[lane] = bits_of(normalize(values[lane], scale));
    }
}

// Filtering

// The texels around each lane's place. Bit i of a corner's number is its side along axis i.
typedef struct Corners {
    unsigned moves; // the axes along which some lane lies between two texels
    Spots spots[8];
    Ints weights[8];
} Corners;

static bool has_weight(const Corners *corners, unsigned corner)
{
    return !(corner & ~corners->moves);
}

// Doubles the corners that have been found so far, unless no lane needs the second side.
static void add_axis(Warp *warp, unsigned axis, const CpuLanes coordinates, Corners *corners,
                     Ints fractions)
{
    const Image *image = warp->image;
    CUaddress_mode mode = address_mode(image, axis, has_normalized_coordinates(image));
    uint32_t blended = mode == CU_TR_ADDRESS_MODE_CLAMP ? image->levels->size[axis] - 1 : 0;
    int32_t is_free = -(mode != CU_TR_ADDRESS_MODE_CLAMP);
    Ints near, far;
    locate(warp, axis, coordinates, near);
    EVERY_LANE (lane) {
        int32_t place = (near[lane] - FULL_WEIGHT + 1) >> 1;
        near[lane] = place >> WEIGHT_BITS;
        far[lane] = near[lane] + 1;
        fractions[lane] = place & (FULL_WEIGHT - 1) & warp->is_served[lane] &
                          (is_free | -((uint32_t)near[lane] < blended));
    }
    bool moves = any(fractions);
    for (unsigned corner = 0; corner < 1U << axis; corner++) {
        if (!has_weight(corners, corner))
            continue;
        Spots *spots = &corners->spots[corner];
        if (moves)
            advance(image, axis, mode, far, spots, spots + (1 << axis));
        advance(image, axis, mode, near, spots, spots);
    }
    corners->moves |= moves << axis;
}

static void find_corners(Warp *warp, unsigned axis_count, const CpuLanes *in, Corners *corners)
{
    Ints fractions[3];
    corners->moves = 0;
    corners->spots[0] = warp->layer;
    for (unsigned axis = 0; axis < axis_count; axis++)
        add_axis(warp, axis, in[axis], corners, fractions[axis]);
    if (!corners->moves) {
        fill(corners->weights[0], FULL_WEIGHT);
        return;
    }
    for (unsigned axis = axis_count; axis < 3; axis++)
        fill(fractions[axis], 0);
    for (unsigned plane = 0; plane <= (corners->moves & 4); plane += 4)
        EVERY_LANE (lane) {
            int32_t weight = plane ? fractions[2][lane] : FULL_WEIGHT - fractions[2][lane];
            QuadWeights w = divide_weight(weight, fractions[0][lane], fractions[1][lane]);
            corners->weights[plane][lane] = w.top_left;
            corners->weights[plane + 1][lane] = w.top_right;
            corners->weights[plane + 2][lane] = w.bottom_left;
            corners->weights[plane + 3][lane] = w.bottom_right;
        }
}

static void blend_integers(Warp *warp, const Corners *corners, unsigned channel)
{
    const Image *image = warp->image;
    CUarray_format format = image->format;
    Ints sums, values;
    fill(sums, 0);
    for (unsigned corner = 0; corner <= corners->moves; corner++) {
        if (!has_weight(corners, corner))
            continue;
        read_channel(image, &corners->spots[corner], channel, image->border.integers[channel],
                     values);
        EVERY_LANE (lane)
            sums[lane] += corners->weights[corner][lane] * values[lane];
    }
    EVERY_LANE (lane)
        warp->channels[channel][lane] = bits_of(blended_integer(format, sums[lane]));
}

// Gives up on lanes that meet anything but +0 or a finite float that is not tiny.
static void read_floats(Warp *warp, const Spots *spots, unsigned channel, int32_t *restrict values)
{
    read_channel(warp->image, spots, channel, warp->image->border.integers[channel], values);
    EVERY_LANE (lane) {
        uint32_t field = values[lane] >> 23 & 0xff;
        warp->is_served[lane] &= -((field - LEAST_FIELD < 0xff - LEAST_FIELD) | !values[lane]);
        values[lane] &= warp->is_served[lane];
    }
}

// Adds the weighted sum of the four corners from `plane`, which is exact.
static void weigh_floats(Warp *warp, const Corners *corners, unsigned plane, unsigned channel,
                         double *restrict sums)
{
    enum { KEPT = FLOAT_DIGITS + GUARD_DIGITS - 1 }; // bits below the largest exponent
    Ints values[4], top;
    fill(top, LEAST_FIELD << 23);
    for (unsigned i = 0; i < 4; i++) {
        if (!has_weight(corners, plane + i))
            continue;
        read_floats(warp, &corners->spots[plane + i], channel, values[i]);
        EVERY_LANE (lane)
            top[lane] = larger(top[lane], values[i][lane] & 0x7f800000 &
                                              -(corners->weights[plane + i][lane] != 0));
    }
    // A texel times its weight needs 36 bits, so it is taken in two parts.
    Ints high, low;
    EVERY_LANE (lane) {
        top[lane] -= KEPT << 23;
        high[lane] = low[lane] = 0;
    }
    for (unsigned i = 0; i < 4; i++) {
        if (!has_weight(corners, plane + i))
            continue;
        EVERY_LANE (lane) {
            int32_t weight = corners->weights[plane + i][lane];
            int32_t units = (int32_t)(real_of(values[i][lane] & -(weight != 0)) *
                                      real_of((254 << 23) - top[lane]));
            high[lane] += (units >> WEIGHT_BITS) * weight;
            low[lane] += (units & (FULL_WEIGHT - 1)) * weight;
        }
    }
    EVERY_LANE (lane)
        sums[lane] += (high[lane] + low[lane] * (1.0 / FULL_WEIGHT)) * real_of(top[lane]);
}

// To a float's digits, with ties away from zero.
static float round_away(double value)
{
    enum { DROPPED = 53 - FLOAT_DIGITS };
    union {
        double real;
        uint64_t bits;
    } number = {value};
    number.bits = (number.bits + (1 << (DROPPED - 1))) >> DROPPED << DROPPED;
    return (float)number.real;
}

static void blend_floats(Warp *warp, const Corners *corners, unsigned channel)
{
    if (!corners->moves) {
        read_floats(warp, corners->spots, channel, warp->channels[channel]);
        return;
    }
    double sums[CPU_WARP_LANES];
    EVERY_LANE (lane)
        sums[lane] = 0;
    for (unsigned plane = 0; plane <= (corners->moves & 4); plane += 4)
        weigh_floats(warp, corners, plane, channel, sums);
    EVERY_LANE (lane)
        warp->channels[channel][lane] = bits_of(round_away(sums[lane]));
}

static void filter(Warp *warp, unsigned axis_count, const CpuLanes *in)
{
    Corners corners;
    find_corners(warp, axis_count, in, &corners);
    for (unsigned i = 0; i < warp->image->channel_count; i++) {
        if (warp->image->integer_scale)
            blend_integers(warp, &corners, i);
        else
            blend_floats(warp, &corners, i);
    }
}

// Instructions

static bool is_usual(const Image *image, ImageRequest request)
{
    const int32_t *size = image->levels->size;
    if (request.action == IMAGE_GATHER || request.is_cube || request.has_level ||
        request.has_gradients || request.has_offsets || request.value_bytes != 4 ||
        image->level_count != 1 || image->is_srgb)
        return false;
    if (request.action == IMAGE_SAMPLE &&
        ((image->is_filtered && image->format == CU_AD_FORMAT_HALF) ||
         (has_normalized_coordinates(image) && larger(size[0], size[1]) > LONGEST_NORMALIZED)))
        return false;
    uint64_t bytes = (uint64_t)size[0] * pitch_of(image, 0) +
                     (size[1] - 1) * image->levels->row_pitch +
                     (size[2] - 1) * image->levels->slice_pitch;
    return bytes <= UINT64_C(1) << 32;
}

static LaneMask write_results(const Warp *warp, CpuLanes *restrict out)
{
    LaneMask served = 0;
    EVERY_LANE (lane)
        served |= warp->is_served[lane] & 1U << lane;
    unsigned count = warp->image->channel_count;
    for (unsigned i = 0; i < 4; i++) {
        if (served != UINT32_MAX) // the others may hold what another texture gave
            EVERY_LANE (lane)
                out[i][lane] = !warp->is_served[lane] ? out[i][lane]
                               : i < count            ? (uint32_t)warp->channels[i][lane]
                                                      : 0;
        else if (i < count)
            EVERY_LANE (lane)
                out[i][lane] = (uint32_t)warp->channels[i][lane];
        else
            EVERY_LANE (lane)
                out[i][lane] = 0;
    }
    return served;
}

static LaneMask serve(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                      const CpuLanes *in)
{
    Warp warp;
    warp.image = image;
    EVERY_LANE (lane) {
        warp.is_served[lane] = -(int32_t)(lanes >> lane & 1);
        warp.layer.offsets[lane] = warp.layer.is_outside[lane] = 0;
    }
    if (request.has_layer) {
        uint32_t last = image->levels->size[2] - 1;
        EVERY_LANE (lane)
            warp.layer.offsets[lane] =
                ((uint32_t)in[0][lane] < last ? (uint32_t)in[0][lane] : last) * pitch_of(image, 2);
        in++;
    }
    if (request.action == IMAGE_SAMPLE && image->is_filtered)
        filter(&warp, request.coordinate_count, in);
    else
        read_nearest(&warp, request.coordinate_count, request.action == IMAGE_FETCH, in);
    return write_results(&warp, out);
}

#ifdef __x86_64__ // whose baseline lacks vector products and minima of integers
__attribute__((flatten, target("avx2"))) static LaneMask
serve_with_avx2(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                const CpuLanes *in)
{
    return serve(image, request, lanes, out, in);
}
#endif

LaneMask sample_warp(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                     const CpuLanes *in)
{
    if (!is_usual(image, request))
        return lanes;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return lanes & ~serve_with_avx2(image, request, lanes, out, in);
#endif
    return lanes & ~serve(image, request, lanes, out, in);
}
