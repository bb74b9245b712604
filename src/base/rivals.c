#include "base/rivals.h"

#include <dirent.h>
#include <unistd.h>

// Each end of a path, such as "c/d.h" of "/b/c/d.h", may be how an #include names the file.
static void add_ends(Arena *arena, Spellings *spellings, const char *path)
{
    for (const char *end = path; *(end += strspn(end, "/")); end += strcspn(end, "/")) {
        void **list = map_slot(arena, &spellings->by_first_part, end, strcspn(end, "/"));
        if (!*list)
            *list = ARENA_NEW(arena, Words);
        WORDS_ADD(arena, *list, end);
    }
}

Spellings spellings_of(Arena *arena, Words files)
{
    Spellings spellings = {0};
    VEC_EACH (file, &files)
        add_ends(arena, &spellings, *file);
    return spellings;
}

Words rivals_in(Arena *arena, const char *folder, const Spellings *spellings)
{
    Words rivals = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return rivals;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *part = entry->d_name;
        const Words *names = map_get(&spellings->by_first_part, part, strlen(part));
        if (!names || text_equal(part, ".") || text_equal(part, ".."))
            continue;
        VEC_EACH (name, names) {
            const char *path = arena_printf(arena, "%s/%s", folder, *name);
            if (access(path, F_OK) == 0)
                WORDS_ADD(arena, &rivals, path);
        }
    }
    closedir(listing);
    return rivals;
}
