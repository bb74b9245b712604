// Declarations of variables, registers and parameters.
#include "ptx/parser.h"

enum { MAX_ALIGNMENT = 1 << 24 };

// What the declarators of one declaration share.
typedef struct Specifiers {
    PtxVariable variable;
    unsigned components; // of a vector type; otherwise 0
} Specifiers;

PtxLinkage parse_linkage(Parser *p)
{
    if (parser_accept_directive(p, "visible"))
        return PTX_VISIBLE;
    if (parser_accept_directive(p, "extern"))
        return PTX_EXTERN;
    if (parser_accept_directive(p, "weak") || parser_accept_directive(p, "common"))
        return PTX_WEAK;
    return PTX_INTERNAL;
}

static uint32_t parse_alignment(Parser *p)
{
    uint32_t alignment = parse_count(p, MAX_ALIGNMENT);
    if (__builtin_popcount(alignment) != 1)
        INVALID(p, "the alignment %u is not a power of two", alignment);
    return alignment;
}

// ".ptr.global.align 16" describes what a parameter points at, and promises nothing that we use.
static void skip_pointer_attributes(Parser *p)
{
    if (p->token.kind == TOKEN_DIRECTIVE &&
        ptx_space_named(p->token.text.start, p->token.text.length))
        parser_take(p);
    if (parser_accept_directive(p, "align"))
        parse_alignment(p);
}

static void parse_specifier(Parser *p, Specifiers *s)
{
    PtxType type = ptx_type_named(p->token.text.start, p->token.text.length);
    if (type && !s->variable.type) {
        parser_take(p);
        s->variable.type = type;
    } else if (parser_accept_directive(p, "align")) {
        s->variable.alignment = parse_alignment(p);
    } else if (parser_accept_directive(p, "v2")) {
        s->components = 2;
    } else if (parser_accept_directive(p, "v4")) {
        s->components = 4;
    } else if (parser_accept_directive(p, "ptr")) {
        skip_pointer_attributes(p);
    } else if (parser_accept_directive(p, "attribute")) {
        parser_expect(p, '(');
        if (!(s->variable.is_managed = parser_accept_directive(p, "managed")))
            parser_fail_expecting(p, ".managed");
        parser_expect(p, ')');
    } else {
        parser_fail_expecting(p, "a type or a name");
    }
}

static bool parse_specifiers(Parser *p, Specifiers *s)
{
    if (p->token.kind != TOKEN_DIRECTIVE)
        return false;
    PtxVariable *v = &s->variable;
    bool is_old_texture = parser_accept_directive(p, "tex");
    v->space = is_old_texture ? PTX_SPACE_GLOBAL
                              : ptx_space_named(p->token.text.start, p->token.text.length);
    if (!v->space)
        return false;
    if (!is_old_texture)
        parser_take(p);
    if (v->space == PTX_SPACE_CONST && parser_accept(p, '[')) { // a bank, before PTX 2.2
        parse_count(p, 10);
        parser_expect(p, ']');
    }

    while (p->token.kind == TOKEN_DIRECTIVE)
        parse_specifier(p, s);
    if (!v->type)
        parser_fail_expecting(p, "a type");
    if (is_old_texture)
        v->type = PTX_TEXREF;
    if (ptx_bits(v->type) < 8 && (v->type != PTX_PRED || v->space != PTX_SPACE_REG))
        INVALID(p, "a .%s variable cannot be a .%s", ptx_space_names[v->space],
                ptx_types[v->type].name);
    if (!v->alignment)
        v->alignment = max_u64(ptx_bits(v->type) / 8, 1) * max_u64(s->components, 1);
    return true;
}

static Dimensions parse_dimensions(Parser *p, unsigned components)
{
    Dimensions dimensions = {0};
    while (parser_accept(p, '[')) {
        if (dimensions.count == MAX_DIMENSIONS)
            parser_fail(p, PTX_TOO_LARGE, "an array has more than %d dimensions", MAX_DIMENSIONS);
        uint64_t length = p->token.kind == ']' ? 0 : parse_integer(p);
        if (!length && dimensions.count)
            INVALID(p, "only an array's first length may be left out");
        dimensions.lengths[dimensions.count++] = length;
        parser_expect(p, ']');
    }
    if (components)
        dimensions.lengths[dimensions.count++] = components;
    return dimensions;
}

static uint64_t size_of(Parser *p, const PtxVariable *variable, const Dimensions *dimensions)
{
    uint64_t size = max_u64(ptx_bits(variable->type) / 8, 1);
    for (unsigned i = dimensions->count; i--;)
        if (__builtin_mul_overflow(size, dimensions->lengths[i], &size) ||
            size > PTX_MAX_VARIABLE_BYTES)
            parser_fail(p, PTX_TOO_LARGE, "'%.200s' is larger than %llu bytes", variable->name,
                        (unsigned long long)PTX_MAX_VARIABLE_BYTES);
    return size;
}

static PtxVariable *parse_declarator(Parser *p, const Specifiers *s, Span name,
                                     Dimensions *dimensions)
{
    PtxVariable *variable = arena_copy(p->arena, &s->variable, 1, sizeof *variable);
    variable->name = arena_strndup(p->arena, name.start, name.length);
    variable->line = p->line;
    variable->owner = p->function;
    *dimensions = parse_dimensions(p, s->components);
    variable->size = size_of(p, variable, dimensions);
    return variable;
}

static void declare_registers(Parser *p, const Specifiers *s, Span name)
{
    Symbol symbol = {SYMBOL_REGISTER, s->variable.type, .components = s->components};
    if (parser_accept(p, '<')) {
        symbol.range = parse_count(p, UINT32_MAX);
        parser_expect(p, '>');
        scope_declare_range(p, name, symbol);
    } else {
        symbol.number = scope_new_registers(p, symbol.type, symbol.components);
        scope_declare(p, name, symbol);
    }
}

bool definition_prevails(Parser *p, const char *name, PtxLinkage first, PtxLinkage second)
{
    if (first != PTX_WEAK && second != PTX_WEAK)
        INVALID(p, "'%.200s' is defined twice", name);
    return second != PTX_WEAK;
}

// Gives the variable that an initialiser should go to: a definition that gives way stays unlisted.
static PtxVariable *redeclare(Parser *p, const Symbol *symbol, PtxVariable *variable)
{
    PtxVariable *earlier = symbol->variable;
    if (symbol->kind != SYMBOL_VARIABLE || earlier->space != variable->space)
        INVALID(p, "'%.200s' was declared differently", variable->name);
    if (variable->linkage == PTX_EXTERN ||
        (earlier->linkage != PTX_EXTERN &&
         !definition_prevails(p, variable->name, earlier->linkage, variable->linkage)))
        return variable;
    variable->index = earlier->index;
    *earlier = *variable;
    return earlier;
}

static PtxVariable *declare_variable(Parser *p, PtxVariable *variable)
{
    Span name = span_of(variable->name);
    const Symbol *earlier = p->function ? NULL : scope_find_earlier(p, name, variable->linkage);
    if (earlier)
        return redeclare(p, earlier, variable);
    bool is_private = variable->space == PTX_SPACE_LOCAL || variable->space == PTX_SPACE_PARAM;
    PtxVariables *list = is_private ? &p->function->variables : &p->module->variables;
    variable->index = list->count;
    VEC_PUSH(p->arena, list, variable);
    if (variable->space == PTX_SPACE_LOCAL)
        p->function->local_size =
            align_up(p->function->local_size, variable->alignment) + variable->size;
    scope_declare(p, name, (Symbol){SYMBOL_VARIABLE, .variable = variable});
    if (!p->function)
        scope_publish(p, &p->module->variable_names, name, variable->linkage, variable);
    return variable;
}

static void parse_variable(Parser *p, const Specifiers *s, Span name)
{
    Dimensions dimensions;
    PtxVariable *variable = declare_variable(p, parse_declarator(p, s, name, &dimensions));
    if (!parser_accept(p, '='))
        return;
    if ((variable->space != PTX_SPACE_GLOBAL && variable->space != PTX_SPACE_CONST) ||
        s->variable.linkage == PTX_EXTERN)
        INVALID(p, "'%.200s' cannot have an initialiser", variable->name);
    parse_initializer(p, variable, &dimensions);
    variable->size = size_of(p, variable, &dimensions);
}

bool parse_variables(Parser *p, PtxLinkage linkage)
{
    Specifiers s = {.variable.linkage = linkage};
    if (!parse_specifiers(p, &s))
        return false;
    PtxSpace space = s.variable.space;
    if (!p->function && space >= PTX_SPACE_LOCAL)
        INVALID(p, "a .%s variable must be inside a function", ptx_space_names[space]);
    do {
        Span name = parser_expect(p, TOKEN_NAME).text;
        if (space == PTX_SPACE_REG)
            declare_registers(p, &s, name);
        else
            parse_variable(p, &s, name);
    } while (parser_accept(p, ','));
    parser_expect(p, ';');
    return true;
}

PtxVariables parse_parameters(Parser *p)
{
    PtxVariables parameters = {0};
    if (!parser_accept(p, '(') || parser_accept(p, ')'))
        return parameters;
    do {
        Specifiers s = {0};
        if (!parse_specifiers(p, &s) || s.variable.space < PTX_SPACE_PARAM)
            parser_fail_expecting(p, "a .param or .reg parameter");
        Dimensions dimensions;
        PtxVariable *parameter =
            parse_declarator(p, &s, parser_expect(p, TOKEN_NAME).text, &dimensions);
        if (parameter->space == PTX_SPACE_REG && dimensions.count)
            INVALID(p, "a .reg parameter that is a vector or an array is not supported");
        VEC_PUSH(p->arena, &parameters, parameter);
    } while (parser_accept(p, ','));
    parser_expect(p, ')');
    return parameters;
}

static bool sizes_agree(const PtxVariables *a, const PtxVariables *b)
{
    bool agree = a->count == b->count;
    for (uint32_t i = 0; agree && i < a->count; i++)
        agree = a->items[i]->size == b->items[i]->size;
    return agree;
}

bool signatures_agree(const PtxSignature *a, const PtxSignature *b)
{
    return sizes_agree(&a->results, &b->results) && sizes_agree(&a->parameters, &b->parameters);
}
