// Finds the files that could hide those which a compiler or a linker read, by standing earlier on
// its search path under the same name. A list of what it read does not show when a new one appears.
#pragma once

#include "base/map.h"
#include "base/text.h"

// The names by which some files may have been asked for.
typedef struct Spellings {
    Map by_first_part;
} Spellings;

Spellings spellings_of(Arena *arena, Words files);

// The path of everything in the folder that has one of those names.
Words rivals_in(Arena *arena, const char *folder, const Spellings *spellings);
