// The operations on whole sets.
#include "base/bitset.h"

#include <string.h>

Bitset bitset_new(Arena *arena, uint32_t size)
{
    uint32_t word_count = size / 64 + 1;
    return (Bitset){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

void bitset_clear(Bitset set)
{
    memset(set.words, 0, set.word_count * sizeof *set.words);
}

void bitset_assign(Bitset to, Bitset from)
{
    memcpy(to.words, from.words, to.word_count * sizeof *to.words);
}

bool bitset_unite(Bitset to, Bitset from)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < to.word_count; i++) {
        added |= from.words[i] & ~to.words[i];
        to.words[i] |= from.words[i];
    }
    return added != 0;
}

uint32_t bitset_next(Bitset set, uint32_t from)
{
    uint64_t wanted = ~low_bits(from % 64);
    for (uint32_t i = from / 64; i < set.word_count; i++, wanted = UINT64_MAX)
        if (set.words[i] & wanted)
            return i * 64 + __builtin_ctzll(set.words[i] & wanted);
    return BITSET_END;
}
