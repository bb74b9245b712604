// Dependency files: the make rules in which compilers list what they read.
#pragma once

#include "base/text.h"

// Appends those prerequisites of the text's first rule that `files` lacks.
void depfile_parse(Arena *arena, const char *text, Words *files);

// With `phony`, each file but the first also gets an empty rule, so that make survives its removal.
const char *depfile_format(Arena *arena, const char *target, Words files, bool phony);
