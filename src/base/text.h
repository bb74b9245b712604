// Strings and lists of them, in an arena.
#pragma once

#include "base/vec.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef VEC(const char *) Words;

// Appends each of the strings that is not NULL.
#define WORDS_ADD(arena, words, ...)                            \
    words_add(arena, words, (const char *const[]){__VA_ARGS__}, \
              sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

void words_add(Arena *arena, Words *words, const char *const *items, size_t count);
void words_extend(Arena *arena, Words *words, Words more);
bool words_contain(Words words, const char *word);
char *words_join(Arena *arena, Words words, const char *separator);

// Empty pieces are left out.
Words text_split(Arena *arena, const char *text, const char *separators);

// Splits as a shell does, minding quotes and backslashes, but expands nothing.
Words shell_split(Arena *arena, const char *text);

// Text that a shell reads back as this word, or these words.
const char *shell_quote(Arena *arena, const char *word);
char *shell_join(Arena *arena, Words words);

static inline bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

// What follows the prefix, or NULL if the text does not start with it.
static inline const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}
