// Small arithmetic that every folder needs.
#pragma once

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { CACHE_LINE_BYTES = 64 };

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

// These give UINT64_MAX where the answer is larger, and any check of a limit then refuses it.
static inline uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

static inline uint64_t saturating_product(uint64_t a, uint64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

// A word with its `count` lowest bits set, for 0 to 64.
static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

// 64 for zero.
static inline unsigned trailing_zeros(uint64_t value)
{
    return value ? __builtin_ctzll(value) : 64;
}

// Reads the `bits` lowest bits, 1 to 64, as a signed number.
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    unsigned spare = -bits % 64;
    return (int64_t)(value << spare) >> spare;
}
