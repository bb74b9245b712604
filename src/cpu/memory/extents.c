// Next-fit allocation over a bitmap.
#include "cpu/memory/extents.h"

#include "base/util.h"

#include <stdlib.h>

static bool has_bit(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static void flip_bits(uint64_t *bits, size_t from, size_t to)
{
    while (from < to) {
        size_t count = min_u64(to - from, 64 - from % 64);
        bits[from / 64] ^= low_bits(count) << from % 64;
        from += count;
    }
}

// The first index in [from, to) whose bit is `value`, or `to`.
static size_t find_bit(const uint64_t *bits, size_t from, size_t to, bool value)
{
    while (from < to) {
        uint64_t word = (value ? bits[from / 64] : ~bits[from / 64]) >> from % 64;
        if (word)
            return min_u64(from + __builtin_ctzll(word), to);
        from = align_up(from + 1, 64);
    }
    return to;
}

static size_t find_room(const Extents *extents, size_t from, size_t length)
{
    for (;;) {
        size_t first = find_bit(extents->taken, from, extents->count, false);
        if (length > extents->count - first)
            return EXTENTS_FULL;
        from = find_bit(extents->taken, first, first + length, true);
        if (from == first + length)
            return first;
    }
}

bool extents_init(Extents *extents, size_t count)
{
    size_t words = count / 64 + 1;
    uint64_t *bits = calloc(2 * words, sizeof *bits);
    if (bits)
        *extents = (Extents){.taken = bits, .ends = bits + words, .count = count};
    return bits;
}

void extents_release(Extents *extents)
{
    free(extents->taken);
    *extents = (Extents){0};
}

size_t extents_take(Extents *extents, size_t length)
{
    if (length > extents->count - extents->taken_count)
        return EXTENTS_FULL;
    size_t first = find_room(extents, extents->rover, length);
    if (first == EXTENTS_FULL)
        first = find_room(extents, 0, length);
    if (first == EXTENTS_FULL)
        return first;
    extents->rover = first + length;
    extents->taken_count += length;
    flip_bits(extents->taken, first, first + length);
    flip_bits(extents->ends, first + length - 1, first + length);
    return first;
}

bool extents_give_back(Extents *extents, size_t first)
{
    if (first >= extents->count || !has_bit(extents->taken, first))
        return false;
    if (first > 0 && has_bit(extents->taken, first - 1) && !has_bit(extents->ends, first - 1))
        return false;
    size_t end = find_bit(extents->ends, first, extents->count, true) + 1;
    flip_bits(extents->taken, first, end);
    flip_bits(extents->ends, end - 1, end);
    extents->taken_count -= end - first;
    if (extents->rover == end) // what was taken last is still in the caches
        extents->rover = first;
    return true;
}
