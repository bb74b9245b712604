// A record of what a build read, which tells later whether building again could give another
// program. It has a line for each file, and one for each folder where a new file could hide those.
#pragma once

#include "base/text.h"

#include <time.h>

// `commands` has the words of all that the build ran. Returns NULL if a file has changed since
// `start`, and so may not be what was compiled.
const char *manifest_write(Arena *arena, Words files, Words commands, struct timespec start);

bool manifest_holds(Arena *arena, const char *manifest);

// The variables that list folders for the tools to search.
Words search_variables(Arena *arena);
