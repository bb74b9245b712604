// Draws random numbers, and expands the templates that generator.h describes.
#include "generator.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SYMBOL_DEPTH = 4, MAX_TEMPLATE_BYTES = 1024 };

uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

unsigned below(Generator *g, unsigned limit)
{
    assert(limit);
    return next_random(&g->random) % limit;
}

bool one_in(Generator *g, unsigned count)
{
    return below(g, count) == 0;
}

const char *new_name(Generator *g, const char *prefix)
{
    return FORMAT(g, "%s%u", prefix, g->names++);
}

void place_label(Generator *g, const char *label)
{
    WORDS_ADD(g->arena, g->lines, FORMAT(g, "%s:", label));
}

typedef struct Expansion {
    Generator *g;
    const char *bound['z' - 'a' + 1];
    const char *last_register;
} Expansion;

static const char *expand(Expansion *e, const char *text, const char *end);

// The first `wanted` that is outside all brackets, or `end`.
static const char *find_outside(const char *text, const char *end, char wanted)
{
    for (int depth = 0; text < end && (depth || *text != wanted); text++)
        depth += (*text == '<') - (*text == '>');
    return text;
}

static const char *expand_template(Generator *g, const char *text)
{
    Expansion e = {.g = g};
    const char *rest = expand(&e, text, text + strlen(text));
    return *rest ? rest : e.last_register;
}

static const char *expand_symbol(Generator *g, const Rule *rule)
{
    if (below(g, MAX_SYMBOL_DEPTH) >= g->symbol_depth) {
        unsigned total = 0;
        for (const Rule *each = rule; each->weight; each++)
            total += each->weight;
        for (unsigned ticket = below(g, total); ticket >= rule->weight; rule++)
            ticket -= rule->weight;
    }
    g->symbol_depth++;
    const char *value = expand_template(g, rule->text);
    g->symbol_depth--;
    return value;
}

static const char *expand_choice(Expansion *e, const char *text, const char *end)
{
    unsigned count = 1;
    for (const char *bar = text; (bar = find_outside(bar, end, '|')) < end; bar++)
        count++;
    for (unsigned skipped = below(e->g, count); skipped; skipped--)
        text = find_outside(text, end, '|') + 1;
    return expand(e, text, find_outside(text, end, '|'));
}

static const char *perhaps_hide(Generator *g, const char *number)
{
    if (!g->function->is_kernel || g->number_count == MAX_NUMBERS || !one_in(g, 3))
        return number;
    g->kernel.numbers[g->number_count] = strtoll(number, NULL, 0);
    return emit(g, "ld.param.u32 <+r>, [numbers+%u];", 4 * g->number_count++);
}

static const char *expand_brackets(Expansion *e, const char *text, const char *end)
{
    Generator *g = e->g;
    if (text[1] == '=')
        return e->bound[text[0] - 'a'] = expand_brackets(e, text + 2, end);
    if (text[0] == '?')
        return perhaps_hide(g, expand_choice(e, text + 1, end));
    if (find_outside(text, end, '|') < end)
        return expand_choice(e, text, end);
    if (text[0] == '+')
        return e->last_register = FORMAT(g, "%%%c%u", text[1], g->function->registers++);
    if (isalpha(text[0]))
        return expand_symbol(g, find_symbol(text, end - text));
    char *dots;
    long least = strtol(text, &dots, 10), most = strtol(dots + 2, NULL, 10);
    return FORMAT(g, "%ld", least + below(g, most - least + 1));
}

static const char *look_up(const Expansion *e, char letter)
{
    switch (letter) {
    case 'N': return FORMAT(e->g, "%u", e->g->threads);
    case 'M': return e->g->scope.members;
    case 'I': return e->g->scope.counter;
    case 'U': return e->g->scope.uniform_counter;
    default: return e->bound[letter - 'a'];
    }
}

// Gives the text after the last instruction.
static const char *expand(Expansion *e, const char *text, const char *end)
{
    Generator *g = e->g;
    const char *line = "";
    while (text < end) {
        const char *piece = "", *next = text + 1;
        if (*text == ';') {
            WORDS_ADD(g->arena, g->lines, FORMAT(g, "    %s;", line));
            g->instructions++;
            line = "";
            next += strspn(next, " ");
        } else if (*text == '<') {
            next = find_outside(text + 1, end, '>');
            piece = expand_brackets(e, text + 1, next++);
        } else if (*text == '$') {
            piece = look_up(e, *next++);
        } else {
            next = text + min_u64(strcspn(text, ";<$"), end - text);
            piece = arena_strndup(g->arena, text, next - text);
        }
        assert(piece);
        line = FORMAT(g, "%s%s", line, piece);
        text = next;
    }
    return line;
}

const char *emit(Generator *g, const char *format, ...)
{
    char text[MAX_TEMPLATE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert(length < MAX_TEMPLATE_BYTES);
    return expand_template(g, text);
}
