// The directives at module scope, and the entry points of module.h.
#include "ptx/parser.h"

#include <stdio.h>
#include <stdlib.h>

static void parse_version(Parser *p)
{
    Span text = parser_expect(p, TOKEN_NUMBER).text;
    char *dot, *end;
    unsigned long major = strtoul(text.start, &dot, 10);
    unsigned long minor = *dot == '.' ? strtoul(dot + 1, &end, 10) : 0;
    if (*dot != '.' || end == dot + 1 || end != text.start + text.length)
        INVALID(p, "'%.*s' is not a version", SPAN_ARGS(text));
    if (!major || major > 99 || minor > 9 || 10 * major + minor > PTX_NEWEST_VERSION)
        parser_fail(p, PTX_UNSUPPORTED_VERSION, "PTX %.*s is not supported; the newest is %d.%d",
                    SPAN_ARGS(text), PTX_NEWEST_VERSION / 10, PTX_NEWEST_VERSION % 10);
    p->unit.version = 10 * major + minor;
    p->module->version = max_u64(p->module->version, p->unit.version);
}

// sm_80, sm_90a or compute_80; 0 for any other word.
static unsigned read_architecture(Span word)
{
    Span family = span_split(&word, '_');
    if (!span_equals(family, span_of("sm")) && !span_equals(family, span_of("compute")))
        return 0;
    size_t digits = strspn(word.start, "0123456789");
    bool has_suffix = word.length == digits + 1 && strchr("af", word.start[digits]);
    return (digits == 2 || digits == 3) && word.length == digits + has_suffix
               ? strtoul(word.start, NULL, 10)
               : 0;
}

static void parse_target(Parser *p)
{
    do {
        Span word = parser_expect(p, TOKEN_NAME).text;
        unsigned architecture = read_architecture(word);
        if (architecture)
            p->unit.target = architecture;
        else if (span_equals(word, span_of("map_f64_to_f32")))
            p->unit.demotes_doubles = true;
        else if (!span_equals(word, span_of("debug")) &&
                 !span_equals(word, span_of("texmode_unified")) &&
                 !span_equals(word, span_of("texmode_independent")))
            INVALID(p, "unknown target '%.*s'", SPAN_ARGS(word));
    } while (parser_accept(p, ','));
    if (!p->unit.target)
        INVALID(p, ".target names no architecture");
    p->module->target = max_u64(p->module->target, p->unit.target);
}

static void parse_unit_header(Parser *p)
{
    p->unit = (Unit){.first_file = p->file_count};
    scope_start_unit(p);
    parse_version(p);
    if (!parser_accept_directive(p, "target"))
        parser_fail_expecting(p, ".target");
    parse_target(p);
}

// Clang writes a byte that is not printable ASCII in octal.
static const char *parse_string(Parser *p)
{
    Span text = parser_expect(p, TOKEN_STRING).text;
    char *result = arena_alloc(p->arena, text.length + 1, 1), *out = result;
    for (const char *s = text.start; s < text.start + text.length; s++) {
        if (*s == '\\' && strspn(s + 1, "01234567") >= 3) {
            *out++ = (char)((s[1] - '0') << 6 | (s[2] - '0') << 3 | (s[3] - '0'));
            s += 3;
        } else {
            s += *s == '\\' && (s[1] == '\\' || s[1] == '"');
            *out++ = *s;
        }
    }
    return result;
}

// .file 1 "path", timestamp, size     or     .file 1 "folder" "name"
static void parse_file(Parser *p)
{
    PtxSourceFile file = {.number = parse_file_number(p)};
    file.path = parse_string(p);
    if (p->token.kind == TOKEN_STRING) {
        const char *name = parse_string(p);
        file.path = *name == '/' ? name : arena_printf(p->arena, "%s/%s", file.path, name);
    }
    while (parser_accept(p, ','))
        parse_literal(p);
    VEC_PUSH(p->arena, &p->module->files, file);
}

// DWARF data. Lines come from .loc, so none of it is needed.
static void skip_section(Parser *p)
{
    if (!parser_accept(p, TOKEN_NAME))
        parser_expect(p, TOKEN_DIRECTIVE);
    parser_expect(p, '{');
    while (p->token.kind != '}' && p->token.kind != TOKEN_END)
        parser_take(p);
    parser_expect(p, '}');
}

static void parse_extents(Parser *p, uint32_t extents[3])
{
    extents[0] = extents[1] = extents[2] = 1;
    unsigned count = 0;
    do
        extents[count++] = parse_count(p, INT32_MAX);
    while (count < 3 && parser_accept(p, ','));
}

static void parse_tuning(Parser *p, PtxKernel *kernel)
{
    for (;;) {
        if (parser_accept_directive(p, "maxntid"))
            parse_extents(p, kernel->max_threads);
        else if (parser_accept_directive(p, "reqntid"))
            parse_extents(p, kernel->required_threads);
        else if (parser_accept_directive(p, "minnctapersm") ||
                 parser_accept_directive(p, "maxnctapersm"))
            kernel->min_blocks_per_multiprocessor = parse_count(p, INT32_MAX);
        else if (parser_accept_directive(p, "maxnreg"))
            kernel->max_registers = parse_count(p, INT32_MAX);
        else if (parser_accept_directive(p, "maxclusterrank"))
            parse_count(p, INT32_MAX);
        else if (parser_accept_directive(p, "pragma"))
            parse_pragma(p);
        else if (!parser_accept_directive(p, "noreturn"))
            return;
    }
}

static void lay_out_parameters(Parser *p, PtxFunction *kernel)
{
    uint64_t size = 0;
    VEC_EACH (item, &kernel->signature.parameters) {
        PtxVariable *parameter = *item;
        parameter->offset = align_up(size, parameter->alignment);
        size = parameter->offset + parameter->size;
        if (parameter->space != PTX_SPACE_PARAM)
            INVALID(p, "a kernel's parameters must be in the .param space");
        if (size > PTX_MAX_PARAMETER_BYTES)
            INVALID(p, "the parameters of '%.200s' take more than %d bytes", kernel->name,
                    PTX_MAX_PARAMETER_BYTES);
    }
    kernel->kernel.parameter_size = size;
}

static PtxFunction *declare_function(Parser *p, Span name, const PtxFunction *header)
{
    PtxModule *module = p->module;
    const Symbol *earlier = scope_find_earlier(p, name, header->linkage);
    if (earlier) {
        if (earlier->kind != SYMBOL_FUNCTION || earlier->function->is_kernel != header->is_kernel ||
            !signatures_agree(&earlier->function->signature, &header->signature))
            INVALID(p, "'%.*s' was declared differently", SPAN_ARGS(name));
        return earlier->function;
    }
    if (module->functions.count == PTX_MAX_FUNCTIONS)
        parser_fail(p, PTX_TOO_LARGE, "more than %d functions", PTX_MAX_FUNCTIONS);
    PtxFunction *function = arena_copy(p->arena, header, 1, sizeof *header);
    function->name = arena_strndup(p->arena, name.start, name.length);
    function->index = module->functions.count;
    VEC_PUSH(p->arena, &module->functions, function);
    scope_declare(p, name, (Symbol){SYMBOL_FUNCTION, .function = function});
    scope_publish(p, &module->function_names, name, header->linkage, function);
    return function;
}

// Gives `function` the header and the body of `definition`, and keeps who it is.
static void take_definition(PtxFunction *function, const PtxFunction *definition)
{
    PtxFunction declared = *function;
    *function = *definition;
    function->name = declared.name;
    function->index = declared.index;
    function->is_address_taken = declared.is_address_taken;
    function->is_defined = true;
}

static void parse_function(Parser *p, PtxLinkage linkage, bool is_kernel)
{
    PtxFunction header = {.line = p->line, .linkage = linkage, .is_kernel = is_kernel};
    if (!is_kernel)
        header.signature.results = parse_parameters(p);
    Span name = parser_expect(p, TOKEN_NAME).text;
    header.signature.parameters = parse_parameters(p);
    parse_tuning(p, &header.kernel);
    PtxFunction *function = declare_function(p, name, &header);
    if (parser_accept(p, ';'))
        return;

    parser_expect(p, '{');
    // A definition that gives way is still checked, in a copy that nothing refers to.
    if (function->is_defined && !definition_prevails(p, function->name, function->linkage, linkage))
        function = arena_copy(p->arena, function, 1, sizeof *function);
    take_definition(function, &header);
    if (is_kernel)
        lay_out_parameters(p, function);
    parse_body(p, function);
}

static PtxFunction *parse_function_name(Parser *p)
{
    Span name = parser_expect(p, TOKEN_NAME).text;
    const Symbol *symbol = scope_find(p, name);
    if (symbol->kind != SYMBOL_FUNCTION || symbol->function->is_kernel)
        INVALID(p, "'%.*s' is not a .func", SPAN_ARGS(name));
    return symbol->function;
}

typedef struct Alias {
    PtxFunction *name;
    const PtxFunction *target;
    uint32_t line;
} Alias;

static Alias parse_alias(Parser *p)
{
    Alias alias = {.line = p->line};
    alias.name = parse_function_name(p);
    parser_expect(p, ',');
    alias.target = parse_function_name(p);
    parser_expect(p, ';');
    return alias;
}

// An alias shares its target's body, which may come later in the text.
static void resolve_alias(Parser *p, const Alias *alias)
{
    p->line = alias->line;
    if (alias->name->is_defined || !alias->target->is_defined ||
        !signatures_agree(&alias->name->signature, &alias->target->signature))
        INVALID(p, "'%.200s' cannot be an alias of '%.200s'", alias->name->name,
                alias->target->name);
    take_definition(alias->name, alias->target);
}

static void parse_declaration(Parser *p)
{
    PtxLinkage linkage = parse_linkage(p);
    if (parser_accept_directive(p, "entry"))
        parse_function(p, linkage, true);
    else if (parser_accept_directive(p, "func"))
        parse_function(p, linkage, false);
    else if (!parse_variables(p, linkage))
        parser_fail_expecting(p, "a function, a variable or a supported directive");
}

static void parse_module(Parser *p)
{
    if (!parser_accept_directive(p, "version"))
        parser_fail_expecting(p, ".version");
    parse_unit_header(p);

    VEC(Alias) aliases = {0};
    while (p->token.kind != TOKEN_END) {
        if (parser_accept_directive(p, "version")) {
            parse_unit_header(p);
        } else if (parser_accept_directive(p, "address_size")) {
            if (parse_count(p, 64) != 64)
                INVALID(p, "only 64-bit addresses are supported");
        } else if (parser_accept_directive(p, "target")) {
            parse_target(p);
        } else if (parser_accept_directive(p, "file")) {
            parse_file(p);
        } else if (parser_accept_directive(p, "section")) {
            skip_section(p);
        } else if (parser_accept_directive(p, "pragma")) {
            parse_pragma(p);
        } else if (parser_accept_directive(p, "alias")) {
            VEC_PUSH(&p->scratch, &aliases, parse_alias(p));
        } else if (!parser_accept(p, ';')) {
            parse_declaration(p);
        }
    }
    VEC_EACH (alias, &aliases)
        resolve_alias(p, alias);
    lay_out_shared_memory(p);
}

static bool parse_text(Parser *p, const char *text, size_t length)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (setjmp(p->bailout.jump))
        return false;
    size_t size = strnlen(text, min_u64(length, PTX_MAX_TEXT_BYTES + 1));
    if (size > PTX_MAX_TEXT_BYTES)
        parser_fail(p, PTX_TOO_LARGE, "the text is longer than %d bytes", PTX_MAX_TEXT_BYTES);
    p->cursor = arena_strndup(&p->scratch, text, size);
    if (!strncmp(p->cursor, byte_order_mark, strlen(byte_order_mark)))
        p->cursor += strlen(byte_order_mark);
    parser_take(p);
    parse_module(p);
    return true;
}

PtxModule *ptx_parse(const char *text, size_t length, PtxError *error)
{
    *error = (PtxError){PTX_OUT_OF_MEMORY, .message = "out of memory"};
    PtxModule *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    Parser p = {.module = module, .arena = &module->arena, .error = error};
    p.line = p.cursor_line = p.token.line = 1;
    module->arena.bailout = p.scratch.bailout = p.local.bailout = &p.bailout;

    bool parsed = parse_text(&p, text, length);
    arena_release(&p.scratch);
    arena_release(&p.local);
    module->arena.bailout = NULL;
    if (parsed) {
        *error = (PtxError){.status = PTX_OK};
        return module;
    }
    error->line = p.line;
    snprintf(error->message, sizeof error->message, "line %u: %s", p.line, p.bailout.message);
    ptx_free(module);
    return NULL;
}

void ptx_free(PtxModule *module)
{
    if (module)
        arena_release(&module->arena);
    free(module);
}

const PtxFunction *ptx_find_function(const PtxModule *module, const char *name)
{
    return map_get(&module->function_names, name, strlen(name));
}

const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name)
{
    return map_get(&module->variable_names, name, strlen(name));
}

const char *ptx_source_path(const PtxModule *module, uint32_t number)
{
    VEC_EACH (file, &module->files)
        if (file->number == number)
            return file->path;
    return NULL;
}
