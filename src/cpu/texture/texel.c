// Reads, converts and blends texels, with the arithmetic of a GPU's texture unit. The rules were
// fitted to what an H200 returns; tests/conformance/texture holds its answers.
#include "cpu/texture/sampler.h"

#include <math.h>
#include <string.h>

enum {
    HALF_DIGITS = 11,
    HALF_LEAST_EXPONENT = -13, // as frexp counts
};

static double power_of_two(int exponent)
{
    union {
        uint64_t bits;
        double real;
    } power = {(uint64_t)(exponent + 1023) << 52};
    return power.real;
}

// As frexp gives it, for a normal number.
static int exponent_of(double value)
{
    union {
        double real;
        uint64_t bits;
    } number = {value};
    return (int)(number.bits >> 52 & 0x7ff) - 1022;
}

static int max_int(int a, int b)
{
    return a > b ? a : b;
}

// Keeps `digits` digits, or fewer below the least exponent. A `bias` of a half rounds ties away
// from zero, and one of zero truncates.
static double keep_digits(double value, int digits, int least_exponent, double bias)
{
    int shift = digits - max_int(exponent_of(value), least_exponent);
    return copysign((int64_t)(fabs(value) * power_of_two(shift) + bias) * power_of_two(-shift),
                    value);
}

static float float_from_half(uint16_t half)
{
    uint32_t magnitude = half & 0x7fff;
    Texel wide = {.bits = {magnitude << 13}};
    if (magnitude >= 0x7c00)
        wide.bits[0] |= 0x7f800000;
    else
        wide.reals[0] = magnitude < 0x400 ? magnitude * 0x1p-24f : wide.reals[0] * 0x1p112f;
    wide.bits[0] |= (uint32_t)(half & 0x8000) << 16;
    return wide.reals[0];
}

uint16_t half_from_float(float value)
{
    uint16_t sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value))
        return 0x7fff;
    if (fabsf(value) >= 65520)
        return sign | 0x7c00;
    int exponent = max_int(exponent_of(value), HALF_LEAST_EXPONENT);
    int digits = lrint(fabsf(value) * power_of_two(HALF_DIGITS - exponent));
    return sign | (((exponent - HALF_LEAST_EXPONENT) << 10) + digits);
}

#define READ_CHANNELS(Type, field, convert)                             \
    for (unsigned i = 0; i < image->channel_count; i++) {               \
        Type channel;                                                   \
        memcpy(&channel, address + i * sizeof channel, sizeof channel); \
        texel.field[i] = convert(channel);                              \
    }                                                                   \
    break

Texel texel_read(const Image *image, const char *address)
{
    Texel texel = {0};
    switch (image->format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: READ_CHANNELS(uint8_t, bits, );
    case CU_AD_FORMAT_UNSIGNED_INT16: READ_CHANNELS(uint16_t, bits, );
    case CU_AD_FORMAT_SIGNED_INT8: READ_CHANNELS(int8_t, integers, (int32_t));
    case CU_AD_FORMAT_SIGNED_INT16: READ_CHANNELS(int16_t, integers, );
    case CU_AD_FORMAT_HALF: READ_CHANNELS(uint16_t, reals, float_from_half);
    default: READ_CHANNELS(uint32_t, bits, );
    }
    return texel;
}

static int64_t clamp_to_channel(const Image *image, int64_t value)
{
    bool is_signed = is_signed_format(image->format);
    int64_t highest = low_bits(8 * image->channel_bytes - is_signed),
            lowest = is_signed ? ~highest : 0;
    return value < lowest ? lowest : value > highest ? highest : value;
}

void texel_write(const Image *image, char *address, Texel texel)
{
    for (unsigned i = 0; i < image->channel_count; i++) {
        uint32_t bits = texel.bits[i];
        if (image->format == CU_AD_FORMAT_HALF)
            bits = half_from_float(texel.reals[i]);
        else if (image->format != CU_AD_FORMAT_FLOAT)
            bits = clamp_to_channel(
                image, is_signed_format(image->format) ? (int64_t)texel.integers[i] : bits);
        memcpy(address + i * image->channel_bytes, &bits, image->channel_bytes);
    }
}

Texel texel_from_color(const Image *image, const float color[4])
{
    Texel texel = {0};
    memcpy(texel.reals, color, image->channel_count * sizeof *color);
    for (unsigned i = 0; i < image->channel_count; i++) {
        double unit = power_of_two(8 * image->channel_bytes + GUARD_DIGITS);
        double scaled = trunc(fmin(fmax(color[i], -1), 1) * unit) / unit * image->integer_scale;
        if (image->integer_scale)
            texel.integers[i] = clamp_to_channel(image, lround(scaled));
        else if (image->format == CU_AD_FORMAT_HALF && isfinite(color[i]))
            texel.reals[i] = keep_digits(color[i], HALF_DIGITS, HALF_LEAST_EXPONENT, 0);
    }
    return texel;
}

static float srgb_table[256];

static void fill_srgb_table(void)
{
    for (int i = 0; i < 256; i++) {
        double coded = i / 255.0;
        double linear = coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
        srgb_table[i] = keep_digits(linear, 8, -6, 0.5);
    }
}

static float decode_srgb(uint32_t coded)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_srgb_table);
    return srgb_table[coded];
}

static bool is_srgb_channel(const Image *image, unsigned channel)
{
    return image->is_srgb && channel < 3;
}

Texel texel_convert(const Image *image, Texel texel)
{
    for (unsigned i = 0; image->integer_scale && i < image->channel_count; i++)
        texel.reals[i] = is_srgb_channel(image, i)
                             ? decode_srgb(texel.bits[i])
                             : normalize(texel.integers[i], image->integer_scale);
    return texel;
}

static float blend_integers(const Image *image, const Quad *quads, unsigned count, unsigned channel)
{
    int32_t sum = 0;
    for (const Quad *quad = quads; quad < quads + count; quad++)
        for (int i = 0; i < 4; i++)
            sum += quad->weights[i] * quad->texels[i].integers[channel];
    return blended_integer(image->format, sum);
}

static double weigh_reals(const double values[4], const int32_t weights[4], int digits,
                          int least_exponent)
{
    int exponent = least_exponent;
    double plain_sum = -0.0;
    for (int i = 0; i < 4; i++) {
        if (weights[i])
            exponent = max_int(exponent, exponent_of(values[i]));
        plain_sum += values[i];
    }
    if (!isfinite(plain_sum) || (plain_sum == 0 && signbit(plain_sum)))
        return plain_sum;
    int shift = digits + GUARD_DIGITS - exponent;
    int64_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += weights[i] ? (int64_t)(values[i] * power_of_two(shift)) * weights[i] : 0;
    return sum * power_of_two(-shift - WEIGHT_BITS);
}

static float flush(float value)
{
    return fabsf(value) < 0x1p-126f ? copysignf(0, value) : value;
}

static uint32_t blend_reals(const Image *image, const Quad *quads, unsigned count, unsigned channel)
{
    bool is_single = image->format == CU_AD_FORMAT_FLOAT;
    int digits = is_single ? FLOAT_DIGITS : HALF_DIGITS;
    int least_exponent = is_single ? -125 : HALF_LEAST_EXPONENT;
    double sum = -0.0;
    for (const Quad *quad = quads; quad < quads + count; quad++) {
        double values[4];
        for (int i = 0; i < 4; i++)
            values[i] = !(quad->read >> i & 1) ? -0.0
                        : image->is_srgb       ? decode_srgb(quad->texels[i].bits[channel])
                                               : flush(quad->texels[i].reals[channel]);
        sum += weigh_reals(values, quad->weights, digits, least_exponent);
    }
    if (isnan(sum))
        return is_single ? 0x7fffffff : 0x7fffe000;
    Texel result = {
        .reals = {isinf(sum) ? sum : flush(keep_digits(sum, digits, least_exponent, 0.5))}};
    return result.bits[0];
}

Texel texel_blend(const Image *image, const Quad *quads, unsigned count)
{
    Texel result = {0};
    for (unsigned i = 0; i < image->channel_count; i++) {
        if (is_real_format(image->format) || is_srgb_channel(image, i))
            result.bits[i] = blend_reals(image, quads, count, i);
        else
            result.reals[i] = blend_integers(image, quads, count, i);
    }
    return result;
}
