// A variable's initialiser, as bytes and relocations.
#include "ptx/parser.h"

typedef struct Initializer {
    Parser *p;
    PtxVariable *variable;
    Dimensions *dimensions;
    unsigned element_size;
    uint8_t *bytes; // in the parser's `scratch`
    uint64_t capacity;
} Initializer;

static void write_element(Initializer *init, uint64_t offset, uint64_t value)
{
    Parser *p = init->p;
    uint64_t end = offset + init->element_size;
    if (!value)
        return;
    if (end > PTX_MAX_INITIALIZED_BYTES - p->initialized_bytes)
        parser_fail(p, PTX_TOO_LARGE, "initialisers fill more than %d bytes",
                    PTX_MAX_INITIALIZED_BYTES);
    if (!init->bytes || end > init->capacity) {
        init->capacity = max_u64(end, 2 * init->capacity);
        uint8_t *grown = arena_alloc(&p->scratch, init->capacity, 1);
        if (init->bytes)
            memcpy(grown, init->bytes, init->variable->initial_size);
        init->bytes = grown;
    }
    memcpy(init->bytes + offset, &value, min_u64(init->element_size, sizeof value));
    init->variable->initial_size = end;
}

static void parse_address(Initializer *init, PtxRelocation relocation)
{
    Parser *p = init->p;
    Span name = parser_take(p).text;
    relocation.is_generic = span_equals(name, span_of("generic")) && parser_accept(p, '(');
    if (relocation.is_generic) {
        name = parser_expect(p, TOKEN_NAME).text;
        parser_expect(p, ')');
    }

    const Symbol *symbol = scope_find(p, name);
    if (symbol->kind == SYMBOL_FUNCTION) {
        symbol->function->is_address_taken = true;
        relocation.function = symbol->function;
    } else if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->space <= PTX_SPACE_CONST) {
        relocation.variable = symbol->variable;
    } else {
        INVALID(p, "an initialiser cannot hold the address of '%.*s'", SPAN_ARGS(name));
    }
    relocation.addend = parse_offset(p);
    VEC_PUSH(p->arena, &init->variable->relocations, relocation);
}

// 0xff00(address) is the second byte of the address. Unaligned pointers are written in this way.
static void parse_masked(Initializer *init, uint64_t offset, uint64_t mask)
{
    Parser *p = init->p;
    unsigned shift = mask ? __builtin_ctzll(mask) : 0;
    if (shift % 8 || mask >> shift != 0xff)
        INVALID(p, "a mask must select one byte");
    if (parser_at_symbol(p))
        parse_address(init, (PtxRelocation){.offset = offset, .size = 1, .shift = shift});
    else
        write_element(init, offset, (parse_integer(p) & mask) >> shift);
    parser_expect(p, ')');
}

static void parse_element(Initializer *init, uint64_t offset)
{
    Parser *p = init->p;
    PtxType type = init->variable->type;
    if (parser_at_symbol(p)) {
        if (ptx_is_float(type) || (init->element_size != 4 && init->element_size != 8))
            INVALID(p, "a .%s cannot hold an address", ptx_types[type].name);
        parse_address(init, (PtxRelocation){.offset = offset, .size = init->element_size});
        return;
    }
    Constant constant = parse_constant(p);
    if (parser_accept(p, '('))
        parse_masked(init, offset, constant.bits);
    else
        write_element(init, offset, constant_as(p, constant, type));
}

static void parse_level(Initializer *init, unsigned level, uint64_t offset)
{
    Parser *p = init->p;
    Dimensions *dimensions = init->dimensions;
    if (level == dimensions->count) {
        parse_element(init, offset);
        return;
    }
    uint64_t stride = init->element_size, length = dimensions->lengths[level], count = 0;
    for (unsigned i = level + 1; i < dimensions->count; i++)
        stride *= dimensions->lengths[i];

    parser_expect(p, '{');
    if (p->token.kind != '}') {
        do {
            if (count == (length ? length : PTX_MAX_VARIABLE_BYTES / stride))
                INVALID(p, "too many values for '%.200s'", init->variable->name);
            parse_level(init, level + 1, offset + count++ * stride);
        } while (parser_accept(p, ','));
    }
    parser_expect(p, '}');
    if (!length)
        dimensions->lengths[level] = count;
}

void parse_initializer(Parser *p, PtxVariable *variable, Dimensions *dimensions)
{
    if (ptx_types[variable->type].type_class == PTX_CLASS_OPAQUE)
        INVALID(p, "an initialiser for a .%s is not supported", ptx_types[variable->type].name);
    Initializer init = {p, variable, dimensions, .element_size = ptx_bits(variable->type) / 8};
    parse_level(&init, 0, 0);
    variable->initial = arena_copy(p->arena, init.bytes, variable->initial_size, 1);
    p->initialized_bytes += variable->initial_size;
}
