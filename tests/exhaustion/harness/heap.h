// The memory behind the test's malloc. It tells which blocks nothing points at any more.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `site` is where Heddle asked for the block, or NULL if its fate is not Heddle's business.
void *heap_take(size_t size, size_t alignment, const void *site);
void heap_give_back(void *block);
size_t heap_size_of(void *block);

// Names the lost blocks on standard error if `explains`. The stack from `frames` up, if that is not
// NULL, counts as a place that points at blocks.
bool heap_has_leak(const void *frames, bool explains);
