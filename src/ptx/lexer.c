// Splits the text, which ends in a NUL, into tokens, and words the parser's errors.
#include "ptx/parser.h"

#include <stdarg.h>
#include <stdio.h>

_Noreturn void parser_fail(Parser *p, PtxStatus status, const char *format, ...)
{
    char reason[sizeof p->bailout.message];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    p->error->status = status;
    bail_out(&p->bailout, "%.100s%s%s", p->within ? p->within : "", p->within ? ": " : "", reason);
}

_Noreturn void parser_fail_expecting(Parser *p, const char *what)
{
    if (p->token.kind == TOKEN_END)
        INVALID(p, "expected %s, but the text ends", what);
    p->line = p->token.line;
    INVALID(p, "expected %s before '%s%.*s'", what, p->token.kind == TOKEN_DIRECTIVE ? "." : "",
            SPAN_ARGS(p->token.text));
}

static _Noreturn void fail_at_cursor(Parser *p, const char *reason)
{
    p->line = p->cursor_line;
    p->within = NULL;
    INVALID(p, "%s", reason);
}

// These do not use <ctype.h>, whose answers depend on the locale of the process.
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

// A line ends with LF, CR LF or CR alone.
static bool ends_line(const char *s)
{
    return s[0] == '\n' || (s[0] == '\r' && s[1] != '\n');
}

static const char *skip_block_comment(Parser *p, const char *s)
{
    uint32_t lines = 0;
    for (s += 2; s[0] != '*' || s[1] != '/'; s++) {
        if (!*s)
            fail_at_cursor(p, "the comment does not end");
        lines += ends_line(s);
    }
    p->cursor_line += lines;
    return s + 2;
}

static const char *skip_space(Parser *p, const char *s)
{
    for (;;) {
        if (*s == ' ' || (*s >= '\t' && *s <= '\r'))
            p->cursor_line += ends_line(s++);
        else if ((s[0] == '/' && s[1] == '/') || (s[0] == '@' && s[1] == '@')) // @@DWARF data
            s += strcspn(s, "\r\n");
        else if (s[0] == '/' && s[1] == '*')
            s = skip_block_comment(p, s);
        else
            return s;
    }
}

static const char *skip_word(const char *s)
{
    for (;; s += 2) {
        while (is_word_character(*s))
            s++;
        if (s[0] != ':' || s[1] != ':') // L2::128B is one word
            return s;
    }
}

static const char *skip_number(const char *start)
{
    bool is_decimal = !(start[0] == '0' && start[1] && strchr("xXfFdD", start[1]));
    const char *s = start + 1;
    while (is_word_character(*s) || *s == '.' ||
           (is_decimal && (*s == '+' || *s == '-') && (s[-1] | 0x20) == 'e'))
        s++;
    return s;
}

static const char *skip_string(Parser *p, const char *s)
{
    for (; *s != '"'; s++) {
        s += *s == '\\';
        if (!*s || ends_line(s))
            fail_at_cursor(p, "the string does not end");
    }
    return s;
}

static int punctuation_kind(Parser *p, const char *s)
{
    static const struct {
        char text[3];
        int kind;
    } pairs[] = {
        {"<<", TOKEN_SHIFT_LEFT},    {">>", TOKEN_SHIFT_RIGHT}, {"<=", TOKEN_LESS_EQUAL},
        {">=", TOKEN_GREATER_EQUAL}, {"==", TOKEN_EQUAL},       {"!=", TOKEN_NOT_EQUAL},
        {"&&", TOKEN_AND},           {"||", TOKEN_OR},
    };
    if (*s == ',' || *s == ';')
        return *s;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (s[0] == pairs[i].text[0] && s[1] == pairs[i].text[1])
            return pairs[i].kind;
    if ((unsigned char)*s <= ' ' || (unsigned char)*s > '~')
        fail_at_cursor(p, arena_printf(&p->scratch, "the byte 0x%02x is not PTX text", *s & 0xff));
    return *s;
}

static Token scan(Parser *p)
{
    const char *start = skip_space(p, p->cursor), *end = start;
    int kind;
    if (!*start) {
        kind = TOKEN_END;
    } else if (is_digit(start[*start == '.'])) {
        kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_word_character(start[*start == '%'])) {
        kind = TOKEN_NAME;
        do
            end = skip_word(end + 1);
        while (*end == '.' && is_word_character(end[1]));
    } else if (*start == '.' && is_word_character(start[1])) {
        kind = TOKEN_DIRECTIVE;
        end = skip_word(++start);
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        end = skip_string(p, ++start);
    } else {
        kind = punctuation_kind(p, start);
        end += kind > TOKEN_END ? 2 : 1;
    }
    p->cursor = end + (kind == TOKEN_STRING);
    return (Token){kind, p->cursor_line, {start, end - start}};
}

Token parser_take(Parser *p)
{
    Token taken = p->token;
    p->token = scan(p);
    p->line = taken.line;
    return taken;
}

Token parser_expect(Parser *p, int kind)
{
    if (p->token.kind == kind)
        return parser_take(p);
    switch (kind) {
    case TOKEN_NAME: parser_fail_expecting(p, "a name");
    case TOKEN_NUMBER: parser_fail_expecting(p, "a number");
    case TOKEN_STRING: parser_fail_expecting(p, "a string");
    case TOKEN_DIRECTIVE: parser_fail_expecting(p, "a directive");
    default: parser_fail_expecting(p, (char[]){'\'', (char)kind, '\'', 0});
    }
}

bool parser_accept_directive(Parser *p, const char *name)
{
    return p->token.kind == TOKEN_DIRECTIVE && span_equals(p->token.text, span_of(name)) &&
           parser_accept(p, TOKEN_DIRECTIVE);
}

void parser_descend(Parser *p)
{
    if (++p->nesting > PTX_MAX_NESTING)
        parser_fail(p, PTX_TOO_LARGE, "nested more than %d deep", PTX_MAX_NESTING);
}
