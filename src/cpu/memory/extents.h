// Hands out runs of numbered units. Its records lie apart from what the units stand for, so a
// kernel that writes out of bounds cannot corrupt them. The caller does the locking.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXTENTS_FULL SIZE_MAX

typedef struct Extents {
    uint64_t *taken, *ends; // a bit for each unit; `ends` marks the last unit of each run
    size_t count, taken_count;
    size_t rover; // where the next search starts
} Extents;

bool extents_init(Extents *extents, size_t count);
void extents_release(Extents *extents);

// The first unit of a run of `length` (at least 1), or EXTENTS_FULL.
size_t extents_take(Extents *extents, size_t length);

// False if no run starts at `first`.
bool extents_give_back(Extents *extents, size_t first);
