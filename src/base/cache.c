// Finds the cache by the XDG base directory rules.
#include "base/cache.h"

#include "base/util.h"

#include <stdlib.h>

const char *cache_folder(Arena *arena)
{
    static const struct {
        const char *variable, *below;
    } places[] = {
        {"HEDDLE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/heddle"}, {"HOME", "/.cache/heddle"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *value = secure_getenv(places[i].variable);
        if (value && *value)
            return arena_printf(arena, "%s%s", value, places[i].below);
    }
    return NULL;
}
