// The source files that a tool's report quotes.
#pragma once

#include "base/map.h"
#include "base/text.h"

// A file's lines, without their ends. There are none if it cannot be read. `files` starts empty,
// and keeps each file that has been read.
const Words *source_lines(Arena *arena, Map *files, const char *path);

// Empty where the file has no such line.
static inline const char *source_line(const Words *lines, uint64_t number)
{
    return number - 1 < lines->count ? lines->items[number - 1] : "";
}
