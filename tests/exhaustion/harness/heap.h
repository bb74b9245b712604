// The memory behind the test's malloc. It tells which blocks nothing points at any more.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `site` is where Heddle asked for the block, or NULL if its fate is not Heddle's business.
void *heap_take(size_t size, size_t alignment, const void *site);
void heap_give_back(void *start);
size_t heap_size_of(void *start);

// Names the lost blocks on standard error if `explains`. The stack from `frames` up, if that is not
// NULL, counts as a place that points at blocks.
bool heap_has_leak(const void *frames, bool explains);

// Counts the live blocks that come from the same site as `example`, and that `counts` accepts.
size_t heap_count_alike(const void *example, bool (*counts)(const void *block));
