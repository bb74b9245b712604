// Finds the texels that a texture instruction reads, and their weights. Like a GPU, it works in
// fixed point, with eight bits for the place between two texels. This file serves one lane at a
// time, and only those that sampler_warp.c leaves.
#include "cpu/texture/sampler.h"

#include <math.h>
#include <string.h>

enum { OUTSIDE = -1 };

// One thread's question.
typedef struct Sample {
    const Image *image;
    unsigned axis_count; // 2 on a face of a cube
    float place[3];
    int32_t offsets[3];
    uint32_t slice; // the layer, the face, or both
    bool is_normalized, is_seamless;
    CUaddress_mode modes[3];
} Sample;

static float real_operand(uint64_t lane)
{
    return (Texel){.bits = {lane}}.reals[0];
}

// NaN counts as zero, and so does a subnormal number.
static int64_t floor_of(double value)
{
    if (!(fabs(value) < 0x1p44))
        return isnan(value) ? 0 : copysign(0x1p44, value);
    int64_t whole = value;
    return whole - (whole > value && value < -0x1p-100);
}

static int64_t clamp(int64_t value, int64_t lowest, int64_t highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

// A coordinate in texels, with WEIGHT_BITS + 1 bits after the point.
static int64_t locate(const Sample *sample, unsigned axis, int32_t size)
{
    int64_t offset = sample->offsets[axis] * 2 * FULL_WEIGHT;
    if (!sample->is_normalized)
        return floor_of(sample->place[axis] * (2.0 * FULL_WEIGHT)) + offset;
    unsigned bits = coordinate_bits(size);
    int64_t fraction = floor_of(sample->place[axis] * (double)(1 << bits));
    return (fraction * size >> (bits - WEIGHT_BITS - 1)) + offset;
}

static int32_t apply_mode(int64_t index, int32_t size, CUaddress_mode mode)
{
    if (index >= 0 && index < size)
        return index;
    if (mode == CU_TR_ADDRESS_MODE_CLAMP)
        return index < 0 ? 0 : size - 1;
    if (mode == CU_TR_ADDRESS_MODE_BORDER)
        return OUTSIDE;
    int32_t period = mode == CU_TR_ADDRESS_MODE_WRAP ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static const char *address_of(const Image *image, const ImageLevel *level, const int32_t at[3])
{
    return level->start + (size_t)at[0] * image->channel_count * image->channel_bytes +
           at[1] * level->row_pitch + at[2] * level->slice_pitch;
}

// Cubes

// For each face: the axis and the sign of the direction that its x and its y run in.
static const struct {
    int axis, sign;
} face_axes[CUBE_FACES][2] = {{{2, -1}, {1, -1}}, {{2, 1}, {1, -1}}, {{0, 1}, {2, 1}},
                              {{0, 1}, {2, -1}},  {{0, 1}, {1, -1}}, {{0, -1}, {1, -1}}};

// Returns the face, and leaves the normalised place on it in the first two coordinates.
static unsigned project(float place[3])
{
    float x = fabsf(place[0]), y = fabsf(place[1]), z = fabsf(place[2]);
    unsigned major = z >= x && z >= y ? 2 : y >= x, face = 2 * major + (place[major] < 0);
    float scale = place[major] ? 0.5f / fabsf(place[major]) : 0, on_face[2];
    for (int i = 0; i < 2; i++)
        on_face[i] = face_axes[face][i].sign * place[face_axes[face][i].axis] * scale + 0.5f;
    memcpy(place, on_face, sizeof on_face);
    return face;
}

// Moves a texel that lies beyond the edge of its face to the face next to it.
static void cross_edge(int32_t at[3], int32_t size)
{
    unsigned face = at[2] % CUBE_FACES;
    float direction[3];
    direction[face / 2] = face % 2 ? -size : size;
    for (int i = 0; i < 2; i++)
        direction[face_axes[face][i].axis] = face_axes[face][i].sign * (2 * at[i] + 1 - size);
    at[2] += project(direction) - face;
    for (int i = 0; i < 2; i++)
        at[i] = clamp(floor_of(direction[i] * size), 0, size - 1);
}

// Texels

static Texel read_at(const Sample *sample, const ImageLevel *level, const int64_t index[3])
{
    int32_t at[3] = {0, 0, sample->slice};
    for (unsigned axis = 0; axis < sample->axis_count; axis++) {
        at[axis] = apply_mode(index[axis], level->size[axis], sample->modes[axis]);
        if (at[axis] == OUTSIDE)
            return sample->image->border;
    }
    if (sample->is_seamless && (at[0] != index[0] || at[1] != index[1])) {
        at[0] = clamp(index[0], -1, level->size[0]);
        at[1] = clamp(index[1], -1, level->size[1]);
        cross_edge(at, level->size[0]);
    }
    return texel_read(sample->image, address_of(sample->image, level, at));
}

static Texel read_nearest(const Sample *sample, const ImageLevel *level)
{
    int64_t index[3] = {0};
    for (unsigned axis = 0; axis < sample->axis_count; axis++) {
        index[axis] = locate(sample, axis, level->size[axis]) >> (WEIGHT_BITS + 1);
        if (sample->is_seamless)
            index[axis] = clamp(index[axis], 0, level->size[axis] - 1);
    }
    return read_at(sample, level, index);
}

// The first of the two texels along each axis, and the weight of the second.
static void find_neighbours(const Sample *sample, const ImageLevel *level, int64_t first[3],
                            int32_t weights[3])
{
    for (unsigned axis = 0; axis < sample->axis_count; axis++) {
        int32_t size = level->size[axis];
        int64_t place = (locate(sample, axis, size) - FULL_WEIGHT + 1) >> 1;
        first[axis] = place >> WEIGHT_BITS;
        weights[axis] = place & (FULL_WEIGHT - 1);
        bool is_clamped = sample->modes[axis] == CU_TR_ADDRESS_MODE_CLAMP && !sample->is_seamless;
        if (is_clamped && (first[axis] < 0 || first[axis] >= size - 1))
            weights[axis] = 0;
    }
}

// Divides `weight` among the level's texels around the sample. Returns the end of the quads.
static Quad *spread(const Sample *sample, const ImageLevel *level, int32_t weight, Quad *quad)
{
    if (!sample->image->is_filtered) {
        *quad = (Quad){{read_nearest(sample, level)}, {weight}, 1};
        return quad + 1;
    }
    int64_t first[3] = {0};
    int32_t fractions[3] = {0};
    find_neighbours(sample, level, first, fractions);
    int32_t far = share_of(weight, fractions[2]);
    for (int z = 0; z < (fractions[2] ? 2 : 1); z++, quad++) {
        QuadWeights w = divide_weight(z ? far : weight - far, fractions[0], fractions[1]);
        *quad = (Quad){.weights = {w.top_left, w.top_right, w.bottom_left, w.bottom_right},
                       .read = (fractions[0] ? 3 : 1) * (fractions[1] ? 5 : 1)};
        for (int i = 0; i < 4; i++)
            if (quad->read >> i & 1)
                quad->texels[i] = read_at(
                    sample, level, (int64_t[]){first[0] + i % 2, first[1] + i / 2, first[2] + z});
    }
    return quad;
}

// `level` has WEIGHT_BITS bits after the point.
static Texel sample_at(const Sample *sample, int32_t level)
{
    const Image *image = sample->image;
    bool blends_levels = image->sampling.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR &&
                         image->level_count > 1 &&
                         (image->integer_scale || is_real_format(image->format));
    int32_t fraction = blends_levels ? level % FULL_WEIGHT : 0;
    const ImageLevel *finer =
        &image->levels[(level + (blends_levels ? 0 : FULL_WEIGHT / 2)) / FULL_WEIGHT];
    if (!image->is_filtered && !blends_levels)
        return texel_convert(image, read_nearest(sample, finer));
    Quad quads[4], *end = spread(sample, finer, FULL_WEIGHT - fraction, quads);
    if (fraction)
        end = spread(sample, finer + 1, fraction, end);
    return texel_blend(image, quads, end - quads);
}

static Texel gather(const Sample *sample, unsigned channel)
{
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const Image *image = sample->image;
    int64_t first[3] = {0};
    int32_t unused[3];
    find_neighbours(sample, image->levels, first, unused);
    Texel result;
    for (int i = 0; i < 4; i++) {
        int64_t index[3] = {first[0] + corners[i][0], first[1] + corners[i][1]};
        result.bits[i] = texel_convert(image, read_at(sample, image->levels, index)).bits[channel];
    }
    return result;
}

// Levels

static int32_t clamp_level(const Image *image, float level)
{
    const CUDA_TEXTURE_DESC *sampling = &image->sampling;
    int64_t fixed =
        floor_of((double)level * FULL_WEIGHT) + floor_of(sampling->mipmapLevelBias * FULL_WEIGHT);
    fixed = clamp(fixed, floor_of(sampling->minMipmapLevelClamp * FULL_WEIGHT),
                  floor_of(sampling->maxMipmapLevelClamp * FULL_WEIGHT));
    return clamp(fixed, 0, (image->level_count - 1) * FULL_WEIGHT);
}

// The unit's estimate of a vector's length.
static float rough_length(const float vector[3])
{
    float x = fabsf(vector[0]), y = fabsf(vector[1]), z = fabsf(vector[2]);
    float longest = fmaxf(x, fmaxf(y, z)), shortest = fminf(x, fminf(y, z));
    return longest + (x + y + z - longest - shortest) * 11 / 32 + shortest / 4;
}

// From the longest of the footprint's sides and diagonals.
static float level_of_gradients(const Sample *sample, float gradients[2][3])
{
    float lines[4][3] = {0};
    for (unsigned axis = 0; axis < sample->axis_count; axis++) {
        float texels = sample->image->levels->size[axis];
        lines[0][axis] = gradients[0][axis] * texels;
        lines[1][axis] = gradients[1][axis] * texels;
        lines[2][axis] = (lines[0][axis] + lines[1][axis]) * (float)M_SQRT1_2;
        lines[3][axis] = (lines[0][axis] - lines[1][axis]) * (float)M_SQRT1_2;
    }
    float longest = 0;
    for (int i = 0; i < 4; i++)
        longest = fmaxf(longest, rough_length(lines[i]));
    return log2f(longest) + 0.5f / FULL_WEIGHT;
}

// Turns a cube's gradients into ones on a face, at the place that `direction` points to.
static void project_gradients(float gradients[2][3], const float direction[3], unsigned face)
{
    float major = direction[face / 2];
    for (int i = 0; i < 2; i++) {
        float on_face[3] = {0};
        for (int j = 0; j < 2; j++) {
            int axis = face_axes[face][j].axis;
            on_face[j] = (gradients[i][axis] - direction[axis] * gradients[i][face / 2] / major) /
                         (2 * major);
        }
        memcpy(gradients[i], on_face, sizeof on_face);
    }
}

// Instructions

static uint32_t first_slice(const Image *image, ImageRequest request, uint32_t layer)
{
    unsigned faces = request.is_cube ? CUBE_FACES : 1;
    return min_u64(layer, image->levels->size[2] / faces - 1) * faces;
}

static Texel sample_lane(Sample sample, ImageRequest request, const CpuLanes *in, unsigned lane)
{
    const Image *image = sample.image;
    unsigned count = request.coordinate_count;
    float direction[3] = {0}, gradients[2][3] = {0}, level = 0;
    if (request.has_layer)
        sample.slice = first_slice(image, request, (*in++)[lane]);
    for (unsigned i = 0; i < count; i++)
        sample.place[i] = direction[i] = real_operand((*in++)[lane]);
    unsigned face = request.is_cube ? project(sample.place) : 0;
    sample.slice += face;
    if (request.has_level)
        level = real_operand((*in++)[lane]);
    if (request.has_gradients) {
        for (unsigned i = 0; i < 2 * count; i++)
            gradients[i / count][i % count] = real_operand((*in++)[lane]);
        if (request.is_cube)
            project_gradients(gradients, direction, face);
        level = level_of_gradients(&sample, gradients);
    }
    for (unsigned i = 0; request.has_offsets && i < count; i++)
        sample.offsets[i] = sign_extend((*in++)[lane], 4);
    if (request.action == IMAGE_GATHER)
        return gather(&sample, request.detail);
    return sample_at(&sample, image->level_count > 1 ? clamp_level(image, level) : 0);
}

// Outside the image there are zeros, whatever the address mode.
static Texel fetch_lane(const Image *image, ImageRequest request, const CpuLanes *in, unsigned lane)
{
    int32_t at[3] = {0};
    if (request.has_layer)
        at[2] = first_slice(image, request, (*in++)[lane]);
    for (unsigned i = 0; i < request.coordinate_count; i++)
        at[i] = (*in++)[lane];
    uint32_t level = request.has_level ? (*in++)[lane] : 0;
    for (unsigned i = 0; request.has_offsets && i < request.coordinate_count; i++)
        at[i] = (uint32_t)at[i] + sign_extend((*in++)[lane], 4);
    bool is_inside = level < image->level_count;
    for (int i = 0; is_inside && i < 3; i++)
        is_inside = at[i] >= 0 && at[i] < image->levels[level].size[i];
    if (!is_inside)
        return (Texel){0};
    return texel_convert(image, texel_read(image, address_of(image, &image->levels[level], at)));
}

static Sample prepare(const Image *image, ImageRequest request)
{
    Sample sample = {
        .image = image,
        .axis_count = request.is_cube ? 2 : request.coordinate_count,
        .is_normalized = has_normalized_coordinates(image) || request.is_cube,
        .is_seamless = request.is_cube && image->sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP,
    };
    for (int axis = 0; axis < 3; axis++)
        sample.modes[axis] = sample.is_seamless ? CU_TR_ADDRESS_MODE_CLAMP
                                                : address_mode(image, axis, sample.is_normalized);
    return sample;
}

void image_sample(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                  const CpuLanes *in)
{
    lanes = sample_warp(image, request, lanes, out, in);
    if (!lanes)
        return;
    bool is_readable =
        image->level_count && (!request.is_cube || image->levels->size[2] >= CUBE_FACES);
    Sample sample = prepare(image, request);
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = __builtin_ctz(lanes);
        Texel texel = {0};
        if (is_readable)
            texel = request.action == IMAGE_FETCH ? fetch_lane(image, request, in, lane)
                                                  : sample_lane(sample, request, in, lane);
        for (int i = 0; i < 4; i++)
            out[i][lane] =
                request.value_bytes == 2 ? half_from_float(texel.reals[i]) : texel.bits[i];
    }
}
