// Literals and constant expressions: C's operators on 64-bit integers and doubles.
#include "ptx/parser.h"

#include <locale.h>
#include <stdlib.h>

static bool is_integer(Constant c)
{
    return !ptx_is_float(c.type);
}

static Constant from_double(double value)
{
    Constant c = {.type = PTX_F64};
    memcpy(&c.bits, &value, sizeof value);
    return c;
}

static double to_double(Constant c)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)c.bits};
    union {
        uint64_t bits;
        double value;
    } wide = {c.bits};
    return c.type == PTX_F32 ? narrow.value : wide.value;
}

static Constant truth(bool value)
{
    return (Constant){PTX_S64, value};
}

static bool read_digits(Span digits, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        char c = digits.start[i];
        unsigned digit = c <= '9' ? (unsigned)(c - '0') : (unsigned)((c | 0x20) - 'a' + 10);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return digits.length > 0;
}

static bool read_decimal_fraction(Parser *p, Span text, Constant *result)
{
    // The process may have chosen a locale with a decimal comma.
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    if (!c_locale)
        parser_fail(p, PTX_OUT_OF_MEMORY, "out of memory");
    char *end;
    *result = from_double(strtod_l(text.start, &end, c_locale));
    freelocale(c_locale);
    return end == text.start + text.length;
}

static bool read_literal(Parser *p, Span text, Constant *result)
{
    int prefix = text.length > 2 && text.start[0] == '0' ? text.start[1] | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') {
        result->type = prefix == 'f' ? PTX_F32 : PTX_F64;
        Span digits = {text.start + 2, text.length - 2};
        return 4 * digits.length == ptx_bits(result->type) &&
               read_digits(digits, 16, &result->bits);
    }

    bool is_unsigned = text.start[text.length - 1] == 'U',
         has_prefix = prefix == 'x' || prefix == 'b';
    Span digits = {text.start + 2 * has_prefix, text.length - 2 * has_prefix - is_unsigned};
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.start[0] == '0' ? 8 : 10;
    if (read_digits(digits, base, &result->bits)) {
        result->type = is_unsigned || result->bits > INT64_MAX ? PTX_U64 : PTX_S64;
        return true;
    }
    return !has_prefix && strcspn(text.start, ".eE") < text.length &&
           read_decimal_fraction(p, text, result);
}

Constant parse_literal(Parser *p)
{
    Span text = parser_expect(p, TOKEN_NUMBER).text;
    Constant result;
    if (!read_literal(p, text, &result))
        INVALID(p, "'%.*s' is not a number that fits 64 bits", SPAN_ARGS(text));
    return result;
}

static Constant require_integer(Parser *p, Constant c)
{
    if (!is_integer(c))
        INVALID(p, "expected an integer, not a floating-point number");
    return c;
}

static Constant parse_unary(Parser *p);

static Constant parse_parenthesised(Parser *p)
{
    PtxType cast = parser_accept_directive(p, "s64")   ? PTX_S64
                   : parser_accept_directive(p, "u64") ? PTX_U64
                                                       : PTX_NO_TYPE;
    Constant inner = cast ? (Constant){0} : parse_constant(p);
    parser_expect(p, ')');
    return cast ? (Constant){cast, require_integer(p, parse_unary(p)).bits} : inner;
}

static Constant negate(Constant c)
{
    c.bits = is_integer(c) ? -c.bits : c.bits ^ UINT64_C(1) << (ptx_bits(c.type) - 1);
    return c;
}

static Constant parse_unary(Parser *p)
{
    if (p->token.kind == TOKEN_NUMBER)
        return parse_literal(p);
    parser_descend(p);
    Constant result;
    if (span_equals(p->token.text, span_of("WARP_SZ")) && parser_accept(p, TOKEN_NAME))
        result = (Constant){PTX_S64, 32};
    else if (parser_accept(p, '('))
        result = parse_parenthesised(p);
    else if (parser_accept(p, '+'))
        result = parse_unary(p);
    else if (parser_accept(p, '-'))
        result = negate(parse_unary(p));
    else if (parser_accept(p, '!'))
        result = truth(!require_integer(p, parse_unary(p)).bits);
    else if (parser_accept(p, '~'))
        result = (Constant){PTX_U64, ~require_integer(p, parse_unary(p)).bits};
    else
        parser_fail_expecting(p, "a value");
    p->nesting--;
    return result;
}

// 0 for what is not a binary operator.
static int precedence(int kind)
{
    switch (kind) {
    case '*':
    case '/':
    case '%': return 10;
    case '+':
    case '-': return 9;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return 8;
    case '<':
    case '>':
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL: return 7;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return 6;
    case '&': return 5;
    case '^': return 4;
    case '|': return 3;
    case TOKEN_AND: return 2;
    case TOKEN_OR: return 1;
    default: return 0;
    }
}

static Constant compare(Parser *p, int kind, bool less, bool equal, bool greater)
{
    switch (kind) {
    case '<': return truth(less);
    case '>': return truth(greater);
    case TOKEN_LESS_EQUAL: return truth(less || equal);
    case TOKEN_GREATER_EQUAL: return truth(greater || equal);
    case TOKEN_EQUAL: return truth(equal);
    case TOKEN_NOT_EQUAL: return truth(!equal);
    default: INVALID(p, "this operator takes integers");
    }
}

static Constant apply_to_doubles(Parser *p, int kind, double a, double b)
{
    switch (kind) {
    case '*': return from_double(a * b);
    case '/': return from_double(a / b);
    case '+': return from_double(a + b);
    case '-': return from_double(a - b);
    default: return compare(p, kind, a < b, a == b, b < a);
    }
}

static Constant apply_to_integers(Parser *p, int kind, Constant left, Constant right)
{
    PtxType type = left.type == right.type ? left.type : PTX_U64;
    uint64_t a = left.bits, b = right.bits;
    if ((kind == '/' || kind == '%') && !b)
        INVALID(p, "division by zero");
    switch (kind) {
    case '*': return (Constant){type, a * b};
    case '/':
        if (type == PTX_U64)
            return (Constant){type, a / b};
        return (Constant){type, b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b)};
    case '%': return (Constant){PTX_S64, a % b}; // unlike C's, it reads its operands as unsigned
    case '+': return (Constant){type, a + b};
    case '-': return (Constant){type, a - b};
    case TOKEN_SHIFT_LEFT: return (Constant){left.type, b < 64 ? a << b : 0};
    case TOKEN_SHIFT_RIGHT:
        if (left.type == PTX_S64)
            return (Constant){PTX_S64, (int64_t)a >> min_u64(b, 63)};
        return (Constant){PTX_U64, b < 64 ? a >> b : 0};
    case '&': return (Constant){PTX_U64, a & b};
    case '^': return (Constant){PTX_U64, a ^ b};
    case '|': return (Constant){PTX_U64, a | b};
    case TOKEN_AND: return truth(a && b);
    case TOKEN_OR: return truth(a || b);
    default: {
        bool less = type == PTX_S64 ? (int64_t)a < (int64_t)b : a < b;
        return compare(p, kind, less, a == b, !less && a != b);
    }
    }
}

static Constant parse_binary(Parser *p, int least_precedence)
{
    Constant left = parse_unary(p);
    while (precedence(p->token.kind) >= least_precedence) {
        int kind = parser_take(p).kind;
        Constant right = parse_binary(p, precedence(kind) + 1);
        if (is_integer(left) != is_integer(right))
            INVALID(p, "an expression mixes integers and floating-point numbers");
        left = is_integer(left) ? apply_to_integers(p, kind, left, right)
                                : apply_to_doubles(p, kind, to_double(left), to_double(right));
    }
    return left;
}

Constant parse_constant(Parser *p)
{
    Constant first = parse_binary(p, 1);
    if (!parser_accept(p, '?'))
        return first;
    parser_descend(p);
    Constant if_true = parse_constant(p);
    parser_expect(p, ':');
    Constant if_false = parse_constant(p);
    p->nesting--;
    return require_integer(p, first).bits ? if_true : if_false;
}

int64_t parse_integer(Parser *p)
{
    return (int64_t)require_integer(p, parse_constant(p)).bits;
}

int64_t parse_offset(Parser *p)
{
    return p->token.kind == '+' || p->token.kind == '-' ? parse_integer(p) : 0;
}

uint64_t parse_count(Parser *p, uint64_t most)
{
    uint64_t count = require_integer(p, parse_literal(p)).bits;
    if (count > most)
        INVALID(p, "expected a number up to %llu", (unsigned long long)most);
    return count;
}

uint64_t constant_as(Parser *p, Constant constant, PtxType type)
{
    unsigned bits = ptx_bits(type);
    if (is_integer(constant) && !ptx_is_float(type))
        return type == PTX_PRED ? constant.bits != 0 : constant.bits & low_bits(bits);
    if (!is_integer(constant)) {
        bool takes_floats = type == PTX_F32 || type == PTX_F64;
        if (bits == ptx_bits(constant.type) &&
            (takes_floats || ptx_types[type].type_class == PTX_CLASS_BITS))
            return constant.bits;
        if (type == PTX_F64)
            return from_double(to_double(constant)).bits;
        if (type == PTX_F32) {
            union {
                float value;
                uint32_t bits;
            } narrow = {(float)to_double(constant)};
            return narrow.bits;
        }
    }
    INVALID(p, "%s constant cannot be a .%s",
            is_integer(constant) ? "an integer" : "this floating-point", ptx_types[type].name);
}
