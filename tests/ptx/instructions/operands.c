// See operands.h.
#include "operands.h"

#include "base/util.h"

#include <math.h>

enum { EDGES = 40 };

// Steele, Lea and Flood's SplitMix64.
uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

unsigned fraction_bits(PtxType type)
{
    return type == PTX_F16 ? 10 : type == PTX_BF16 ? 7 : type == PTX_F64 ? 52 : 23;
}

static int exponent_bias(PtxType type)
{
    return (int)low_bits(ptx_bits(type) - fraction_bits(type) - 2);
}

double real_value(PtxType type, uint64_t bits)
{
    int places = (int)fraction_bits(type), bias = exponent_bias(type);
    int exponent = (int)(bits >> places) & (2 * bias + 1);
    uint64_t fraction = bits & low_bits(places);
    double size = exponent > 2 * bias ? (fraction ? NAN : INFINITY)
                  : exponent
                      ? ldexp((double)(fraction + low_bits(places) + 1), exponent - bias - places)
                      : ldexp((double)fraction, 1 - bias - places);
    return bits >> (ptx_bits(type) - 1) & 1 ? -size : size;
}

// The bits of 2^exponent, or of the nearest power of two that is normal.
static uint64_t power_of_two(PtxType type, int exponent)
{
    int bias = exponent_bias(type);
    exponent = exponent > bias ? bias : exponent < 1 - bias ? 1 - bias : exponent;
    return (uint64_t)(exponent + bias) << fraction_bits(type);
}

static uint64_t float_edge(PtxType type, unsigned index)
{
    uint64_t sign = UINT64_C(1) << (ptx_bits(type) - 1), normal = UINT64_C(1)
                                                                  << fraction_bits(type);
    uint64_t infinity = sign - normal, one = power_of_two(type, 0), half = normal / 2;
    const uint64_t sizes[EDGES / 2] = {0,
                                       1,
                                       normal - 1,
                                       normal,
                                       normal + 1,
                                       one - normal,
                                       one - 1,
                                       one,
                                       one + 1,
                                       one + half,
                                       one + normal + half / 2,
                                       power_of_two(type, -(int)fraction_bits(type) - 1),
                                       power_of_two(type, 16) - 1,
                                       power_of_two(type, 31),
                                       power_of_two(type, 32),
                                       power_of_two(type, 63),
                                       infinity - normal,
                                       infinity - 1,
                                       infinity,
                                       infinity + half};
    return sizes[index / 2] | index % 2 * sign;
}

static uint64_t integer_edge(unsigned bits, unsigned index)
{
    uint64_t sign = low_bits(bits - 1) + 1;
    const uint64_t edges[EDGES] = {0,
                                   1,
                                   2,
                                   3,
                                   7,
                                   8,
                                   15,
                                   16,
                                   17,
                                   24,
                                   31,
                                   32,
                                   33,
                                   63,
                                   64,
                                   65,
                                   127,
                                   128,
                                   255,
                                   256,
                                   257,
                                   0x7fff,
                                   0x8000,
                                   0xffff,
                                   0x800000,
                                   0x1000001,
                                   0x80ff7f01,
                                   0xffffffff,
                                   0x20000000000001,
                                   0x5555555555555555,
                                   sign - 1,
                                   sign,
                                   sign + 1,
                                   sign + (sign >> 24) + 1,
                                   -0x8001,
                                   -129,
                                   -128,
                                   -32,
                                   -2,
                                   -1};
    return edges[index];
}

static uint64_t random_float(PtxType type, uint64_t *state)
{
    uint64_t bits = random_next(state), choice = random_next(state);
    unsigned places = fraction_bits(type);
    // A short fraction makes ties and exact cancellations.
    if (choice & 1)
        bits &= ~low_bits(random_next(state) % places);
    int bias = exponent_bias(type), spread = (int)(random_next(state) % 1024);
    const int exponents[] = {
        spread % 4 - 2,
        spread % 16 - 8,
        spread % 66,               // everyday values, and those of integers
        spread % 30 - 27,          // the subnormals of binary16
        spread % 30 - 152,         // those of binary32
        spread % 4 - bias / 2 - 2, // products that are barely normal
    };
    unsigned kind = (choice >> 1) % (COUNT_OF(exponents) + 2);
    uint64_t rest = bits & (low_bits(places) | ~low_bits(ptx_bits(type) - 1));
    if (kind < COUNT_OF(exponents))
        return rest | power_of_two(type, exponents[kind]);
    return kind == COUNT_OF(exponents) ? rest : bits;
}

static uint64_t random_integer(unsigned bits, uint64_t *state)
{
    uint64_t value = random_next(state),
             short_value = value & low_bits(random_next(state) % bits + 1);
    const uint64_t kinds[] = {value,        value,      short_value,
                              -short_value, value % 70, value & ~low_bits(bits / 2)};
    return kinds[random_next(state) % COUNT_OF(kinds)];
}

// Just under a power of two where a narrower format's range ends, at every distance.
static uint64_t below_a_limit(PtxType type, unsigned index)
{
    static const int limits[] = {-126, -14, 16, 128};
    uint64_t size = power_of_two(type, limits[index / 2 % 4]) - (UINT64_C(1) << index / 8);
    return size | (uint64_t)(index % 2) << (ptx_bits(type) - 1);
}

static uint64_t scalar_value(PtxType type, Stream stream, unsigned thread)
{
    uint64_t state = (uint64_t)stream << 32 | thread;
    unsigned edge = EDGES;
    if (stream <= STREAM_SECOND && thread < EDGES * EDGES)
        edge = stream == STREAM_FIRST ? thread % EDGES : thread / EDGES;
    else if (stream == STREAM_ALONE)
        edge = thread;
    else if (stream > STREAM_SECOND)
        edge = random_next(&state) % (2 * EDGES);

    unsigned bits = ptx_bits(type);
    if (ptx_is_float(type) && stream == STREAM_ALONE && thread - EDGES < 8 * fraction_bits(type))
        return below_a_limit(type, thread - EDGES);
    if (ptx_is_float(type))
        return (edge < EDGES ? float_edge(type, edge) : random_float(type, &state)) &
               low_bits(bits);
    return (edge < EDGES ? integer_edge(bits, edge) : random_integer(bits, &state)) &
           low_bits(bits);
}

uint64_t operand_value(PtxType type, Stream stream, unsigned thread)
{
    if (!ptx_is_packed(type))
        return scalar_value(type, stream, thread);
    PtxType element = ptx_types[type].element;
    return scalar_value(element, stream, thread) | scalar_value(element, stream, thread + THREADS)
                                                       << 16;
}
