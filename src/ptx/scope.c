// Names in nested blocks. A register of a range such as %r<100> is made when it is first used, so a
// large range costs nothing.
#include "ptx/parser.h"

enum { MAX_RANGE_DIGITS = 9 };

static Arena *arena_of(Parser *p, const Scope *scope)
{
    return scope == p->scopes ? &p->scratch : &p->local;
}

static Symbol *insert(Parser *p, Scope *scope, Map *map, Span name, Symbol symbol)
{
    Arena *arena = arena_of(p, scope);
    void **slot = map_slot(arena, map, name.start, name.length);
    if (*slot)
        INVALID(p, "'%.*s' is declared twice", SPAN_ARGS(name));
    if (memchr(name.start, '.', name.length))
        INVALID(p, "'%.*s' is not a valid name", SPAN_ARGS(name));
    return *slot = arena_copy(arena, &symbol, 1, sizeof symbol);
}

Symbol *scope_declare(Parser *p, Span name, Symbol symbol)
{
    Scope *scope = &p->scopes[p->scope_depth];
    return insert(p, scope, &scope->names, name, symbol);
}

void scope_declare_range(Parser *p, Span prefix, Symbol symbol)
{
    Scope *scope = &p->scopes[p->scope_depth];
    insert(p, scope, &scope->ranges, prefix, symbol);
}

const Symbol *scope_find_earlier(Parser *p, Span name, PtxLinkage linkage)
{
    Map *names = &p->scopes[0].names;
    Symbol *symbol = map_get(names, name.start, name.length);
    if (!symbol && linkage != PTX_INTERNAL &&
        (symbol = map_get(&p->exported, name.start, name.length)))
        *map_slot(&p->scratch, names, name.start, name.length) = symbol;
    return symbol;
}

void scope_publish(Parser *p, Map *host_names, Span name, PtxLinkage linkage, void *entity)
{
    void **slot = map_slot(p->arena, host_names, name.start, name.length);
    if (!*slot || linkage != PTX_INTERNAL)
        *slot = entity;
    if (linkage != PTX_INTERNAL)
        *map_slot(&p->scratch, &p->exported, name.start, name.length) = scope_find(p, name);
}

void scope_start_unit(Parser *p)
{
    static const struct {
        const char *name;
        Symbol symbol;
    } specials[] = {
#define X(name, spelling, type_name, component_count, numbered) \
    {spelling,                                                  \
     {SYMBOL_SPECIAL, PTX_##type_name, component_count, numbered, .special = PTX_SPECIAL_##name}},
        PTX_SPECIALS(X)
#undef X
    };
    p->scopes[0] = (Scope){0};
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (specials[i].symbol.range)
            scope_declare_range(p, span_of(specials[i].name), specials[i].symbol);
        else
            scope_declare(p, span_of(specials[i].name), specials[i].symbol);
    }
}

uint32_t scope_new_registers(Parser *p, PtxType type, unsigned count)
{
    uint32_t first = p->function->registers.count;
    do
        VEC_PUSH(p->arena, &p->function->registers, type);
    while (p->function->registers.count < first + count);
    return first;
}

static Symbol *find_in_ranges(Parser *p, Scope *scope, Span name)
{
    uint32_t number = 0, weight = 1;
    for (size_t digits = 1; digits < name.length && digits <= MAX_RANGE_DIGITS; digits++) {
        unsigned digit = name.start[name.length - digits] - '0';
        if (digit > 9)
            break;
        number += digit * weight;
        weight *= 10;
        const Symbol *range = map_get(&scope->ranges, name.start, name.length - digits);
        if (!range || number >= range->range || (!digit && digits > 1))
            continue;
        Symbol member = *range;
        bool is_register = member.kind == SYMBOL_REGISTER;
        member.number =
            is_register ? scope_new_registers(p, member.type, member.components) : number;
        return insert(p, scope, &scope->names, name, member);
    }
    return NULL;
}

Symbol *scope_find(Parser *p, Span name)
{
    for (unsigned depth = p->scope_depth + 1; depth--;) {
        Scope *scope = &p->scopes[depth];
        Symbol *symbol = map_get(&scope->names, name.start, name.length);
        if (symbol || (scope->ranges.count && (symbol = find_in_ranges(p, scope, name))))
            return symbol;
    }
    INVALID(p, "'%.*s' is not declared", SPAN_ARGS(name));
}

void scope_use_label(Parser *p, PtxOperand *operand)
{
    *operand = (PtxOperand){.kind = PTX_OPERAND_LABEL};
    LabelUse use = {parser_expect(p, TOKEN_NAME), operand};
    VEC_PUSH(&p->scratch, &p->label_uses, use);
}

void scope_open(Parser *p)
{
    parser_descend(p);
    p->scopes[++p->scope_depth] = (Scope){.first_label_use = p->label_uses.count};
}

// Uses of labels that this block does not define pass to the one around it.
void scope_close(Parser *p)
{
    const Scope *scope = &p->scopes[p->scope_depth--];
    uint32_t kept = scope->first_label_use;
    for (uint32_t i = kept; i < p->label_uses.count; i++) {
        LabelUse use = p->label_uses.items[i];
        const Symbol *label = map_get(&scope->names, use.name.text.start, use.name.text.length);
        if (label && label->kind == SYMBOL_LABEL) {
            use.operand->value = label->number;
        } else if (label || !p->scope_depth) {
            p->line = use.name.line;
            INVALID(p, "there is no label '%.*s'", SPAN_ARGS(use.name.text));
        } else {
            p->label_uses.items[kept++] = use;
        }
    }
    p->label_uses.count = kept;
    p->nesting--;
}
