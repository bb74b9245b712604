// Splits, joins and quotes strings.
#include "base/text.h"

#include <ctype.h>

void words_add(Arena *arena, Words *words, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i])
            VEC_PUSH(arena, words, items[i]);
}

void words_extend(Arena *arena, Words *words, Words more)
{
    words_add(arena, words, more.items, more.count);
}

bool words_contain(Words words, const char *word)
{
    VEC_EACH (item, &words)
        if (text_equal(*item, word))
            return true;
    return false;
}

char *words_join(Arena *arena, Words words, const char *separator)
{
    size_t size = 1;
    VEC_EACH (word, &words)
        size += strlen(*word) + strlen(separator);
    char *text = arena_alloc(arena, size, 1), *end = text;
    VEC_EACH (word, &words)
        end = stpcpy(word == words.items ? end : stpcpy(end, separator), *word);
    return text;
}

Words text_split(Arena *arena, const char *text, const char *separators)
{
    Words words = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        VEC_PUSH(arena, &words, arena_strndup(arena, text, length));
        text += length;
    }
    return words;
}

// Passes a backslash at the end of a line, which joins that to the next.
static const char *skip_continuations(const char *in)
{
    for (const char *rest; (rest = text_after(in, "\\\n")) || (rest = text_after(in, "\\\r\n"));)
        in = rest;
    return in;
}

static const char *skip_blanks(const char *in)
{
    while (isspace((unsigned char)*(in = skip_continuations(in))))
        in++;
    return in;
}

Words shell_split(Arena *arena, const char *text)
{
    Words words = {0};
    char *out = arena_alloc(arena, strlen(text) + 1, 1);
    for (const char *in = text; *(in = skip_blanks(in)); out++) {
        VEC_PUSH(arena, &words, out);
        char quote = 0;
        for (; *in && (quote || !isspace((unsigned char)*in));
             in = quote == '\'' ? in + 1 : skip_continuations(in + 1)) {
            if (*in == '\\' && in[1] && (!quote || (quote == '"' && strchr("\"\\$`", in[1]))))
                *out++ = *++in;
            else if (*in == quote)
                quote = 0;
            else if (!quote && (*in == '"' || *in == '\''))
                quote = *in;
            else
                *out++ = *in;
        }
        if (quote)
            bail_out(arena->bailout, "a quotation mark is not closed in: %s", text);
    }
    return words;
}

const char *shell_quote(Arena *arena, const char *word)
{
    const char *at = word;
    while (*at && (isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at)))
        at++;
    if (*word && !*at)
        return word;

    char *quoted = arena_alloc(arena, strlen(word) + 1, strlen("'\\''")), *out = quoted;
    *out++ = '\'';
    for (at = word; *at; at++) {
        if (*at == '\'')
            out = stpcpy(out, "'\\'");
        *out++ = *at;
    }
    *out = '\'';
    return quoted;
}

char *shell_join(Arena *arena, Words words)
{
    Words quoted = {0};
    VEC_EACH (word, &words)
        VEC_PUSH(arena, &quoted, shell_quote(arena, *word));
    return words_join(arena, quoted, " ");
}
