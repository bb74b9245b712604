// Merges what several Clang passes over one source printed, so that each message appears once.
#pragma once

#include "base/text.h"

const char *diagnostics_merge(Arena *arena, Words logs);
