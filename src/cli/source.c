// Splits a file into lines as a compiler counts them.
#include "cli/source.h"

#include "base/file.h"

#include <sys/stat.h>

const Words *source_lines(Arena *arena, Map *files, const char *path)
{
    void **slot = map_slot(arena, files, path, strlen(path));
    if (*slot)
        return *slot;
    Words *lines = *slot = ARENA_NEW(arena, Words);
    struct stat file;
    Bytes bytes;
    // A source may have come through a pipe, which would wait for ever now.
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !file_try_read(arena, path, &bytes))
        return lines;
    const char *after_mark = text_after(bytes.data, BYTE_ORDER_MARK);
    for (const char *at = after_mark ? after_mark : bytes.data; *at;) {
        size_t length = strcspn(at, "\r\n");
        VEC_PUSH(arena, lines, arena_strndup(arena, at, length));
        at += length;
        at += *at == '\r';
        at += *at == '\n';
    }
    return lines;
}
