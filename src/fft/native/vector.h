// Vectors of REAL, in the compiler's portable notation. A *chunk* is 128 bits of one: most
// processors shuffle cheaply only within those.
#pragma once

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

typedef REAL Real;
typedef Real Vector __attribute__((vector_size(VECTOR_BITS / 8)));
typedef Real Chunk __attribute__((vector_size(16), aligned(sizeof(Real))));

enum { LANES = VECTOR_BITS / REAL_BITS, CHUNK_REALS = 128 / REAL_BITS };

// Within each chunk: the even and the odd elements of two vectors, and the two halves interleaved.
#if REAL_BITS == 32 && VECTOR_BITS == 256
#define EVENS 0, 2, 8, 10, 4, 6, 12, 14
#define ODDS 1, 3, 9, 11, 5, 7, 13, 15
#define LOWS 0, 8, 1, 9, 4, 12, 5, 13
#define HIGHS 2, 10, 3, 11, 6, 14, 7, 15
#define FIRST_CHUNK 0, 1, 2, 3
#define SECOND_CHUNK 4, 5, 6, 7
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#elif REAL_BITS == 32
#define EVENS 0, 2, 4, 6
#define ODDS 1, 3, 5, 7
#define LOWS 0, 4, 1, 5
#define HIGHS 2, 6, 3, 7
#define BACKWARDS 3, 2, 1, 0
#elif VECTOR_BITS == 256
#define EVENS 0, 4, 2, 6
#define ODDS 1, 5, 3, 7
#define LOWS EVENS
#define HIGHS ODDS
#define FIRST_CHUNK 0, 1
#define SECOND_CHUNK 2, 3
#define BACKWARDS 3, 2, 1, 0
#else
#define EVENS 0, 2
#define ODDS 1, 3
#define LOWS EVENS
#define HIGHS ODDS
#define BACKWARDS 1, 0
#endif
#define SHUFFLE __builtin_shufflevector

// A vector of one chunk has no use for `second`.
INLINE Vector load_chunks(const Real *first, const Real *second)
{
#if VECTOR_BITS == 256
    return SHUFFLE(*(const Chunk *)first, *(const Chunk *)second, FIRST_CHUNK, SECOND_CHUNK);
#else
    (void)second;
    return *(const Chunk *)first;
#endif
}

INLINE void store_chunks(Real *first, Real *second, Vector v)
{
#if VECTOR_BITS == 256
    *(Chunk *)first = SHUFFLE(v, v, FIRST_CHUNK);
    *(Chunk *)second = SHUFFLE(v, v, SECOND_CHUNK);
#else
    (void)second;
    *(Chunk *)first = v;
#endif
}

// Transposes the square that each chunk of these vectors makes.
INLINE void transpose_chunks(Vector v[CHUNK_REALS])
{
#pragma GCC unroll 16
    for (unsigned width = 1; width < CHUNK_REALS; width *= 2) {
        Vector next[CHUNK_REALS];
#pragma GCC unroll 16
        for (unsigned i = 0; i < CHUNK_REALS / 2; i++) {
            next[i] = SHUFFLE(v[2 * i], v[2 * i + 1], EVENS);
            next[i + CHUNK_REALS / 2] = SHUFFLE(v[2 * i], v[2 * i + 1], ODDS);
        }
#pragma GCC unroll 16
        for (unsigned i = 0; i < CHUNK_REALS; i++)
            v[i] = next[i];
    }
}

// The same point of each lane's line.
typedef struct Point {
    Vector re, im;
} Point;

typedef struct Scalar {
    Real re, im;
} Scalar;

// LANES neighbouring complex numbers.
INLINE Point load_neighbours(const Real *at)
{
    Vector a = load_chunks(at, at + 2 * CHUNK_REALS);
    Vector b = load_chunks(at + CHUNK_REALS, at + 3 * CHUNK_REALS);
    return (Point){SHUFFLE(a, b, EVENS), SHUFFLE(a, b, ODDS)};
}

INLINE void store_neighbours(Real *at, Point p)
{
    store_chunks(at, at + 2 * CHUNK_REALS, SHUFFLE(p.re, p.im, LOWS));
    store_chunks(at + CHUNK_REALS, at + 3 * CHUNK_REALS, SHUFFLE(p.re, p.im, HIGHS));
}

INLINE Point backwards(Point p)
{
    return (Point){SHUFFLE(p.re, p.re, BACKWARDS), SHUFFLE(p.im, p.im, BACKWARDS)};
}

// Subtracting zero changes nothing, not even a negative zero.
INLINE Point spread(Scalar s)
{
    return (Point){s.re - (Vector){0}, s.im - (Vector){0}};
}

INLINE void set_lane(Point *p, unsigned lane, Scalar s)
{
    p->re[lane] = s.re;
    p->im[lane] = s.im;
}

INLINE Point add(Point a, Point b)
{
    return (Point){a.re + b.re, a.im + b.im};
}

INLINE Point subtract(Point a, Point b)
{
    return (Point){a.re - b.re, a.im - b.im};
}

INLINE Point multiply(Point a, Point b)
{
    return (Point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

INLINE Point scale(Point a, Real factor)
{
    return (Point){a.re * factor, a.im * factor};
}

INLINE Point times_i(Point a)
{
    return (Point){-a.im, a.re};
}

// With a sign of -1, the conjugate.
INLINE Point with_sign(Point a, Real sign)
{
    return (Point){a.re, a.im * sign};
}
