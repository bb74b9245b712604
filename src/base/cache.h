// Where Heddle keeps what it can make again. Each part has a folder of its own inside.
#pragma once

#include "base/arena.h"

// $HEDDLE_CACHE_DIR, or "heddle" in the user's cache folder. It may not exist yet. NULL if the user
// has no home, or it belongs to somebody else.
const char *cache_folder(Arena *arena);
