// Reads and writes make rules, with the escapes that GCC and Clang use.
#include "base/depfile.h"

#include "base/map.h"

#include <unistd.h>

// What a backslash protects. Backslashes that come just before one of these are doubled.
#define SPECIAL " \t#:"

static bool is_special(char letter)
{
    return letter && strchr(SPECIAL, letter);
}

// Copies one name without its escapes, and returns where it ends.
static const char *unescape(const char *in, char *out)
{
    while (*in && *in != ' ' && *in != '\n') {
        size_t run = strspn(in, "\\");
        if (run && is_special(in[run])) {
            out = mempcpy(out, in, run / 2);
            in += run;
            if (run % 2)
                *out++ = *in++;
        } else {
            in += in[0] == '$' && in[1] == '$';
            *out++ = *in++;
        }
    }
    *out = '\0';
    return in;
}

// Clang writes a backslash in a name as a slash. Changes those from `rest` on back, if that is what
// it takes to name a file.
static bool restore_backslashes(const char *path, char *rest)
{
    char *slash = strchr(rest, '/');
    if (access(path, F_OK) == 0)
        return true;
    if (!slash)
        return false;
    *slash = '\0';
    bool leads_on = slash == path || access(path, F_OK) == 0;
    *slash = '/';
    if (leads_on && restore_backslashes(path, slash + 1))
        return true;
    *slash = '\\';
    if (restore_backslashes(path, slash + 1))
        return true;
    *slash = '/';
    return false;
}

void depfile_parse(Arena *arena, const char *text, Words *files)
{
    Map seen = {0};
    VEC_EACH (file, files)
        *map_slot(arena, &seen, *file, strlen(*file)) = files;

    const char *in = strstr(text, ": ");
    if (!in)
        return;
    char *file = arena_alloc(arena, strlen(in), 1);
    for (in++; *in && *in != '\n';) {
        if (*in == ' ' || text_after(in, "\\\n")) {
            in += *in == ' ' ? 1 : 2;
            continue;
        }
        in = unescape(in, file);
        restore_backslashes(file, file);
        void **slot = map_slot(arena, &seen, file, strlen(file));
        if (!*slot)
            VEC_PUSH(arena, files, file);
        *slot = files;
        file += strlen(file) + 1;
    }
}

static const char *escape(Arena *arena, const char *file)
{
    char *escaped = arena_alloc(arena, strlen(file) + 1, 2);
    for (char *out = escaped; *file; *out++ = *file++)
        if (*file == '$' || is_special(file[strspn(file, "\\")]))
            *out++ = *file == '$' ? '$' : '\\';
    return escaped;
}

const char *depfile_format(Arena *arena, const char *target, Words files, bool phony)
{
    // FindCUDA needs the space before the colon.
    Words pieces = {0};
    WORDS_ADD(arena, &pieces, escape(arena, target), " : ");
    for (uint32_t i = 0; i < files.count; i++)
        WORDS_ADD(arena, &pieces, i ? " \\\n    " : "", escape(arena, files.items[i]));
    WORDS_ADD(arena, &pieces, "\n");
    for (uint32_t i = 1; phony && i < files.count; i++)
        WORDS_ADD(arena, &pieces, "\n", escape(arena, files.items[i]), ":\n");
    return words_join(arena, pieces, "");
}
