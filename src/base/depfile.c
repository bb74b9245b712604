// Reads and writes make rules, with the escapes that GCC and Clang use.
#include "base/depfile.h"

#include "base/map.h"

static bool is_escape(const char *at)
{
    return (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
}

void depfile_parse(Arena *arena, const char *text, Words *files)
{
    Map seen = {0};
    VEC_EACH (file, files)
        *map_slot(arena, &seen, *file, strlen(*file)) = files;

    const char *in = strstr(text, ": ");
    if (!in)
        return;
    char *out = arena_alloc(arena, strlen(in), 1);
    for (in++; *in && *in != '\n';) {
        if (*in == ' ' || text_after(in, "\\\n")) {
            in += *in == ' ' ? 1 : 2;
            continue;
        }
        const char *file = out;
        for (; *in && *in != ' ' && *in != '\n'; in++)
            *out++ = *(in += is_escape(in));
        void **slot = map_slot(arena, &seen, file, out++ - file);
        if (!*slot)
            VEC_PUSH(arena, files, file);
        *slot = files;
    }
}

static const char *escape(Arena *arena, const char *file)
{
    char *escaped = arena_alloc(arena, strlen(file) + 1, 2);
    for (char *out = escaped; *file; *out++ = *file++)
        if (strchr(" #$", *file))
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
