// A line is a digest, a space and a path. A folder's path ends in a slash.
#include "cli/manifest.h"

#include "base/file.h"
#include "base/rivals.h"
#include "base/store.h"

#include <stdlib.h>

// Each is followed by a folder, in the same word or the next.
static const char *const SEARCH_OPTIONS[] = {"-I", "-isystem", "-iquote", "-L"};

Words search_variables(Arena *arena)
{
    Words names = {0};
    WORDS_ADD(arena, &names, "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH");
    return names;
}

static void add_folder(Arena *arena, Words *folders, const char *path)
{
    const char *folder = arena_printf(arena, "%s/", path);
    if (!words_contain(*folders, folder))
        WORDS_ADD(arena, folders, folder);
}

static void add_named_folders(Arena *arena, Words *folders, Words commands)
{
    for (uint32_t i = 0; i + 1 < commands.count; i++)
        for (size_t k = 0; k < COUNT_OF(SEARCH_OPTIONS); k++) {
            const char *joined = text_after(commands.items[i], SEARCH_OPTIONS[k]);
            if (joined)
                add_folder(arena, folders, *joined ? joined : commands.items[i + 1]);
        }
    Words variables = search_variables(arena);
    VEC_EACH (variable, &variables) {
        const char *value = getenv(*variable);
        Words paths = text_split(arena, value ? value : "", ":");
        VEC_EACH (path, &paths)
            add_folder(arena, folders, *path);
    }
}

static bool is_folder(const char *path)
{
    return path[strlen(path) - 1] == '/';
}

static const char *line_of(Arena *arena, const char *path, Bytes contents)
{
    XXH128_hash_t hash = XXH3_128bits(contents.data, contents.size);
    return arena_printf(arena, "%016llx%016llx %s", (unsigned long long)hash.high64,
                        (unsigned long long)hash.low64, path);
}

// NULL if the file cannot be read.
static const char *file_line(Arena *arena, const char *path)
{
    Arena scratch = {0};
    Bytes contents;
    const char *line =
        file_try_read(&scratch, path, &contents) ? line_of(arena, path, contents) : NULL;
    arena_release(&scratch);
    return line;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *folder_line(Arena *arena, const char *path, Words rivals)
{
    // Saving a file again may change the order in which its folder is listed.
    if (rivals.count)
        qsort(rivals.items, rivals.count, sizeof *rivals.items, compare_words);
    const char *names = shell_join(arena, rivals);
    return line_of(arena, path, (Bytes){names, strlen(names)});
}

static bool any_changed_since(Words paths, struct timespec start)
{
    VEC_EACH (path, &paths)
        if (file_changed_since(*path, start))
            return true;
    return false;
}

const char *manifest_write(Arena *arena, Words files, Words commands, struct timespec start)
{
    Words lines = {0}, folders = {0};
    VEC_EACH (file, &files)
        VEC_PUSH(arena, &lines, file_line(arena, *file));
    if (any_changed_since(files, start))
        return NULL;

    add_named_folders(arena, &folders, commands);
    // #include "name" looks beside the file that says it.
    VEC_EACH (file, &files)
        add_folder(arena, &folders, path_folder(arena, *file));
    Spellings spellings = spellings_of(arena, files);
    VEC_EACH (folder, &folders) {
        Words rivals = rivals_in(arena, *folder, &spellings);
        if (any_changed_since(rivals, start))
            return NULL;
        WORDS_ADD(arena, &lines, folder_line(arena, *folder, rivals));
    }

    VEC_EACH (line, &lines)
        if (!*line || strchr(*line, '\n'))
            return NULL;
    return words_join(arena, lines, "\n");
}

static const char *path_on(const char *line)
{
    return strchr(line, ' ') + 1;
}

bool manifest_holds(Arena *arena, const char *manifest)
{
    Words lines = text_split(arena, manifest, "\n"), files = {0};
    VEC_EACH (line, &lines)
        if (!is_folder(path_on(*line)))
            WORDS_ADD(arena, &files, path_on(*line));
    Spellings spellings = spellings_of(arena, files);
    VEC_EACH (line, &lines) {
        const char *path = path_on(*line);
        const char *now = is_folder(path)
                              ? folder_line(arena, path, rivals_in(arena, path, &spellings))
                              : file_line(arena, path);
        if (!now || !text_equal(*line, now))
            return false;
    }
    return true;
}
