// Reads operands as they are written. check.c then holds them against the instruction's form.
#include "ptx/parser.h"

enum { MAX_COMPONENTS = 4 };

PtxOperand operand_group(Parser *p, PtxOperandKind kind, const PtxOperand *elements, uint32_t count)
{
    PtxOperand *copy = arena_copy(p->arena, elements, count, sizeof *elements);
    return (PtxOperand){.kind = kind, .count = count, .elements = copy};
}

void note_use(Parser *p, Symbol *symbol)
{
    if (symbol->last_user == p->body_number)
        return;
    symbol->last_user = p->body_number;
    if (symbol->kind == SYMBOL_FUNCTION)
        VEC_PUSH(p->arena, &p->function->callees, symbol->function);
    else if (symbol->variable->space <= PTX_SPACE_SHARED)
        VEC_PUSH(p->arena, &p->function->used_variables, symbol->variable);
}

static PtxOperand component_of(const Symbol *symbol, unsigned component)
{
    if (symbol->kind == SYMBOL_REGISTER)
        return (PtxOperand){PTX_OPERAND_REGISTER, symbol->type, .reg = symbol->number + component};
    return (PtxOperand){PTX_OPERAND_SPECIAL, symbol->type, .value = symbol->number + component,
                        .special = symbol->special};
}

static bool read_selector(Span suffix, PtxSelector *selector)
{
    selector->bits = *suffix.start == 'b' ? 8 : *suffix.start == 'h' ? 16 : 0;
    if (!selector->bits || suffix.length < 2 || suffix.length - 1 > 32U / selector->bits)
        return false;
    while (--suffix.length) {
        unsigned part = suffix.start[suffix.length] - '0';
        if (part >= 64U / selector->bits)
            return false;
        selector->parts[selector->count++] = part;
    }
    return true;
}

static PtxOperand register_operand(Parser *p, const Symbol *symbol, Span suffix)
{
    if (!symbol->components) {
        PtxOperand operand = component_of(symbol, 0);
        if (!suffix.length || read_selector(suffix, &operand.selector))
            return operand;
    } else if (!suffix.length) {
        PtxOperand components[MAX_COMPONENTS];
        for (unsigned i = 0; i < symbol->components; i++)
            components[i] = component_of(symbol, i);
        return operand_group(p, PTX_OPERAND_VECTOR, components, symbol->components);
    } else if (suffix.length == 1) {
        for (unsigned i = 0; i < symbol->components; i++)
            if (*suffix.start == "xyzw"[i] || *suffix.start == "rgba"[i])
                return component_of(symbol, i);
    }
    INVALID(p, "the register has no part .%.*s", SPAN_ARGS(suffix));
}

// variable, variable+4, variable[3] or variable[register+3]
static PtxOperand variable_operand(Parser *p, const PtxVariable *variable)
{
    PtxOperand operand = {0};
    if (parser_accept(p, '[')) {
        uint64_t items;
        if (parser_at_symbol(p)) {
            const Symbol *index = scope_find(p, parser_take(p).text);
            if (!is_integer_register(index))
                INVALID(p, "an array's index must be an integer");
            PtxOperand element = component_of(index, 0);
            operand = operand_group(p, PTX_OPERAND_VARIABLE, &element, 1);
            items = parse_offset(p);
        } else {
            items = parse_integer(p);
        }
        parser_expect(p, ']');
        operand.value = (int64_t)(items * (ptx_bits(variable->type) / 8));
    } else {
        operand.value = parse_offset(p);
    }
    operand.kind = PTX_OPERAND_VARIABLE;
    operand.variable = variable;
    return operand;
}

static PtxOperand parse_name(Parser *p)
{
    Span whole = parser_expect(p, TOKEN_NAME).text, suffix = whole, name = span_split(&suffix, '.');
    if (span_equals(whole, span_of("_")))
        return (PtxOperand){0};
    Symbol *symbol = scope_find(p, name);
    if (symbol->kind == SYMBOL_REGISTER || symbol->kind == SYMBOL_SPECIAL)
        return register_operand(p, symbol, suffix);
    if (symbol->kind == SYMBOL_VARIABLE && !suffix.length) {
        note_use(p, symbol);
        return variable_operand(p, symbol->variable);
    }
    if (symbol->kind == SYMBOL_FUNCTION && !suffix.length) {
        symbol->function->is_address_taken = true;
        return (PtxOperand){PTX_OPERAND_FUNCTION, .function = symbol->function};
    }
    INVALID(p, "'%.*s' is not a value", SPAN_ARGS(whole));
}

// Whether the sign that comes next belongs to a register, rather than to a constant.
static bool starts_negated_name(const Parser *p)
{
    if (p->token.kind != '!' && p->token.kind != '-')
        return false;
    const char *next = p->cursor + strspn(p->cursor, " \t");
    return !strchr("0123456789.(+-!~", *next) && strncmp(next, "WARP_SZ", strlen("WARP_SZ")) != 0;
}

static PtxOperand parse_scalar(Parser *p)
{
    if (parser_at_symbol(p))
        return parse_name(p);
    if (starts_negated_name(p)) {
        bool is_logical = parser_take(p).kind == '!';
        PtxOperand operand = parse_name(p);
        if (operand.kind != PTX_OPERAND_REGISTER || is_logical != (operand.type == PTX_PRED))
            INVALID(p, "this operand cannot take '%c'", is_logical ? '!' : '-');
        operand.is_negated = true;
        return operand;
    }
    Constant constant = parse_constant(p);
    return (PtxOperand){PTX_OPERAND_IMMEDIATE, constant.type, .value = (int64_t)constant.bits};
}

PtxOperand parse_operand_list(Parser *p, PtxOperandKind kind, int closer)
{
    p->operands.count = 0;
    if (p->token.kind != closer) {
        do {
            PtxOperand element = parse_scalar(p);
            VEC_PUSH(&p->scratch, &p->operands, element);
        } while (parser_accept(p, ','));
    }
    parser_expect(p, closer);
    return operand_group(p, kind, p->operands.items, p->operands.count);
}

static PtxOperand parse_value(Parser *p)
{
    return parser_accept(p, '{') ? parse_operand_list(p, PTX_OPERAND_VECTOR, '}') : parse_scalar(p);
}

PtxOperand parse_image(Parser *p)
{
    PtxOperand parts[3] = {0};
    parser_expect(p, '[');
    parts[0] = parse_scalar(p);
    if (parser_accept(p, ','))
        parts[2] = parse_value(p);
    if (parser_accept(p, ',')) {
        parts[1] = parts[2];
        parts[2] = parse_value(p);
    }
    parser_expect(p, ']');
    return operand_group(p, PTX_OPERAND_IMAGE, parts, COUNT_OF(parts));
}

PtxOperand parse_operand(Parser *p)
{
    if (parser_accept(p, '[')) {
        PtxOperand address = parse_scalar(p);
        if (address.kind == PTX_OPERAND_VECTOR)
            INVALID(p, "a vector is not an address");
        if (address.kind == PTX_OPERAND_REGISTER)
            address.value = parse_offset(p);
        address.is_address = true;
        parser_expect(p, ']');
        return address;
    }
    PtxOperand first = parse_value(p);
    if (!parser_accept(p, '|'))
        return first;
    return operand_group(p, PTX_OPERAND_PAIR, (PtxOperand[]){first, parse_scalar(p)}, 2);
}
