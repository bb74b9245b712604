// Reads the little language in which instructions.c lists a form's words.
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct Span {
    const char *start;
    size_t length;
} Span;

static inline Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

static inline bool span_equals(Span a, Span b)
{
    return a.length == b.length && !memcmp(a.start, b.start, a.length);
}

// Takes what comes before the first separator, and the separator, off the front of `rest`.
static inline Span span_split(Span *rest, char separator)
{
    const char *end = memchr(rest->start, separator, rest->length);
    Span first = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    size_t taken = first.length + (end != NULL);
    *rest = (Span){rest->start + taken, rest->length - taken};
    return first;
}

// One place in a form, which one of several words may fill.
typedef struct PatternSlot {
    Span choices;
    bool is_optional;
} PatternSlot;

typedef struct PatternChoice {
    Span word;
    unsigned least_target; // 0 if it is the form's
} PatternChoice;

static inline PatternSlot pattern_next_slot(Span *words)
{
    Span choices = span_split(words, ' ');
    bool is_optional = choices.start[choices.length - 1] == '?';
    return (PatternSlot){{choices.start, choices.length - is_optional}, is_optional};
}

static inline PatternChoice pattern_next_choice(Span *choices)
{
    Span target = span_split(choices, '|');
    PatternChoice choice = {.word = span_split(&target, '@')};
    for (size_t i = 0; i < target.length; i++)
        choice.least_target = 10 * choice.least_target + (target.start[i] - '0');
    return choice;
}
