// A unit is cut into its top-level statements, and those that are needed are written out again in
// the order that LLVM uses: prototypes, variables after those that they point at, and functions.
// Inside a statement only names and the numbers of source files change, so no instruction has to
// be known.
#include "cc/ptx_link.h"

#include "base/demangle.h"
#include "base/file.h"
#include "base/map.h"
#include "cc/linkage.h"

#include <ctype.h>
#include <stdlib.h>

// Of two definitions the higher one counts.
typedef enum Linkage { LINKAGE_LOCAL, LINKAGE_EXTERN, LINKAGE_WEAK, LINKAGE_STRONG } Linkage;

typedef enum Kind { KIND_VARIABLE, KIND_SHARED, KIND_FUNCTION, KIND_KERNEL } Kind;

typedef struct Unit {
    Map symbols;         // by the names that it declares
    unsigned file_shift; // is added to the numbers of its source files
} Unit;

typedef struct Statement {
    Bytes text, name;
    Bytes head; // of a function: its prototype, less the semicolon
    Linkage linkage;
    Kind kind;
    unsigned alignment;
    bool is_alias, defines;
    const Unit *unit;
} Statement;

typedef struct Symbol {
    const char *name;
    Statement declaration, definition; // the second is zeroed if there is none
    bool is_reached, is_declared;
} Symbol;

typedef struct Linker {
    Arena *arena;
    Map shared_names;
    VEC(Symbol *) symbols;
    unsigned version, file_count;
    Words prototypes, variables, files;
    // Functions are written only after a variable that points at them, which they may use in turn.
    VEC(const Statement *) waiting;
} Linker;

// Tokens

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("_$%.", letter));
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\r\n");
}

static const char *skip_blanks(const char *at)
{
    for (const char *end;;)
        if (isspace((unsigned char)*at))
            at++;
        else if (text_after(at, "//"))
            at = line_end(at);
        else if (text_after(at, "/*") && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
}

// A word with its dots, a string, or one sign. Empty at the end of the text.
static Bytes next_token(const char **at)
{
    const char *start = skip_blanks(*at), *end = start;
    if (*start == '"')
        for (end++; *end && *end != '"';)
            end += end[0] == '\\' && end[1] ? 2 : 1;
    while (is_word_letter(*end))
        end++;
    if (*end && (end == start || *start == '"'))
        end++;
    *at = end;
    return (Bytes){start, end - start};
}

static bool spells(Bytes token, const char *text)
{
    return token.size == strlen(text) && memcmp(token.data, text, token.size) == 0;
}

static bool is_name(Bytes token)
{
    return is_word_letter(*token.data) && *token.data != '.' && !isdigit((uint8_t)*token.data);
}

static unsigned next_number(const char **at)
{
    return strtoul(next_token(at).data, NULL, 10);
}

// Reading

static void read_attribute(Statement *statement, Bytes token, const char *after)
{
    if (spells(token, ".extern"))
        statement->linkage = LINKAGE_EXTERN;
    else if (spells(token, ".weak") || spells(token, ".common"))
        statement->linkage = LINKAGE_WEAK;
    else if (spells(token, ".visible"))
        statement->linkage = LINKAGE_STRONG;
    else if (spells(token, ".shared"))
        statement->kind = KIND_SHARED;
    else if (spells(token, ".func"))
        statement->kind = KIND_FUNCTION;
    else if (spells(token, ".entry"))
        statement->kind = KIND_KERNEL;
    else if (spells(token, ".align"))
        statement->alignment = next_number(&after);
    else if (spells(token, ".alias"))
        statement->is_alias = true;
    else if (is_name(token))
        statement->name = token;
}

// Up to a semicolon, or to the end of a body in braces.
static Statement read_statement(Linker *linker, const char **at)
{
    Statement statement = {.text.data = skip_blanks(*at)};
    const char *start = statement.text.data;
    bool has_body = false, has_value = false;
    for (int depth = 0;;) {
        Bytes token = next_token(at);
        char sign = *token.data;
        if (!sign)
            bail_out(linker->arena->bailout, "an object's device code is cut short");
        if (depth == 0 && !statement.name.data)
            read_attribute(&statement, token, *at);
        has_value |= depth == 0 && sign == '=';
        has_body |= sign == '{' && !has_value;
        depth += (sign == '(' || sign == '{') - (sign == ')' || sign == '}');
        if (depth == 0 && sign == (has_body ? '}' : ';'))
            break;
        // A kernel's prototype has no launch bounds.
        if (!has_body && (sign == ')' || statement.kind != KIND_KERNEL))
            statement.head = (Bytes){start, *at - start};
    }
    statement.text.size = *at - start;
    statement.defines =
        statement.kind >= KIND_FUNCTION ? has_body : statement.linkage != LINKAGE_EXTERN;
    return statement;
}

static Symbol *symbol_of(Linker *linker, Unit *unit, const Statement *statement)
{
    Arena *arena = linker->arena;
    Bytes name = statement->name;
    void **in_unit = map_slot(arena, &unit->symbols, name.data, name.size), **slot = in_unit;
    if (!*slot && statement->linkage != LINKAGE_LOCAL)
        slot = map_slot(arena, &linker->shared_names, name.data, name.size);
    if (!*slot) {
        Symbol *symbol = *slot = ARENA_NEW(arena, Symbol);
        *symbol = (Symbol){arena_strndup(arena, name.data, name.size), .declaration = *statement};
        VEC_PUSH(arena, &linker->symbols, symbol);
    }
    return *in_unit = *slot;
}

static void add_statement(Linker *linker, Unit *unit, Statement statement)
{
    statement.unit = unit;
    Symbol *symbol = symbol_of(linker, unit, &statement);
    Statement *definition = &symbol->definition;
    if (statement.is_alias) {
        statement.kind = KIND_FUNCTION;
        statement.head = symbol->declaration.head;
    }
    // Files that declare the same dynamic shared memory may ask for different alignments.
    if (statement.alignment > symbol->declaration.alignment)
        symbol->declaration = statement;
    if (!statement.defines)
        return;
    if (definition->linkage == LINKAGE_STRONG && statement.linkage == LINKAGE_STRONG)
        bail_out(linker->arena->bailout, "'%s' is defined in the device code of two files",
                 demangle(linker->arena, symbol->name));
    if (!definition->defines || statement.linkage > definition->linkage)
        *definition = statement;
}

// These end with their line. Returns false for any other statement.
static bool read_directive(Linker *linker, const Unit *unit, const char **at)
{
    const char *rest = *at;
    Bytes token = next_token(&rest);
    const char *end = line_end(rest);
    if (spells(token, ".version")) {
        char *dot;
        unsigned long major = strtoul(rest, &dot, 10);
        linker->version = max_u64(linker->version, 10 * major + strtoul(dot + !!*dot, NULL, 10));
    } else if (spells(token, ".file")) {
        unsigned number = unit->file_shift + next_number(&rest);
        linker->file_count = max_u64(linker->file_count, number);
        WORDS_ADD(linker->arena, &linker->files,
                  arena_printf(linker->arena, ".file %u%.*s", number, (int)(end - rest), rest));
    } else if (!spells(token, ".target") && !spells(token, ".address_size")) {
        return false;
    }
    *at = end;
    return true;
}

static void read_unit(Linker *linker, const char *text)
{
    Unit *unit = ARENA_NEW(linker->arena, Unit);
    unit->file_shift = linker->file_count;
    for (const char *at = text; *skip_blanks(at);) {
        if (read_directive(linker, unit, &at))
            continue;
        // What has no name is a hint, or one of the empty sections that come with line tables.
        Statement statement = read_statement(linker, &at);
        if (statement.name.data)
            add_statement(linker, unit, statement);
    }
}

// A local symbol keeps its name, for the sake of reports, unless another has it.
static void name_local_symbol(Linker *linker, Symbol *symbol)
{
    const char *name = symbol->name;
    for (unsigned n = 2; map_get(&linker->shared_names, symbol->name, strlen(symbol->name)); n++)
        symbol->name = arena_printf(linker->arena, "%s$%u", name, n);
    *map_slot(linker->arena, &linker->shared_names, symbol->name, strlen(symbol->name)) = symbol;
}

// Writing

static void reach(Linker *linker, Symbol *symbol);
static void declare(Linker *linker, Symbol *symbol);

// Also reaches every symbol that the text uses.
static const char *rewrite(Linker *linker, const Statement *statement, Bytes text, const char *end)
{
    Arena *arena = linker->arena;
    Words pieces = {0};
    const char *copied = text.data;
    for (const char *at = text.data; at < text.data + text.size;) {
        Bytes token = next_token(&at);
        const char *replacement = NULL;
        Symbol *used = map_get(&statement->unit->symbols, token.data, token.size);
        if (used && token.data != statement->name.data) {
            declare(linker, used);
            reach(linker, used);
        }
        if (used && !spells(token, used->name))
            replacement = used->name;
        else if (spells(token, ".loc"))
            replacement =
                arena_printf(arena, ".loc\t%u", statement->unit->file_shift + next_number(&at));
        if (replacement) {
            WORDS_ADD(arena, &pieces, arena_strndup(arena, copied, token.data - copied),
                      replacement);
            copied = at;
        }
    }
    WORDS_ADD(arena, &pieces, arena_strndup(arena, copied, text.data + text.size - copied), end);
    return words_join(arena, pieces, "");
}

static const Statement *chosen_statement(const Symbol *symbol)
{
    return symbol->definition.defines ? &symbol->definition : &symbol->declaration;
}

static void declare(Linker *linker, Symbol *symbol)
{
    const Statement *statement = chosen_statement(symbol);
    if (statement->kind < KIND_FUNCTION || symbol->is_declared)
        return;
    symbol->is_declared = true;
    const char *prototype = rewrite(linker, statement, statement->head, ";");
    WORDS_ADD(linker->arena, &linker->prototypes, prototype);
}

static bool may_be_undefined(const Symbol *symbol)
{
    for (size_t i = 0; i < COUNT_OF(DRIVER_FUNCTIONS); i++)
        if (text_equal(symbol->name, DRIVER_FUNCTIONS[i]))
            return true;
    return symbol->declaration.kind == KIND_SHARED;
}

static void reach(Linker *linker, Symbol *symbol)
{
    const Statement *statement = chosen_statement(symbol);
    if (symbol->is_reached)
        return;
    symbol->is_reached = true;
    if (!statement->defines && !may_be_undefined(symbol))
        bail_out(linker->arena->bailout, "'%s' %s", demangle(linker->arena, symbol->name),
                 undefined_problem(symbol->name));
    if (statement->kind >= KIND_FUNCTION) {
        if (statement->defines)
            VEC_PUSH(linker->arena, &linker->waiting, statement);
        return;
    }
    const char *variable = rewrite(linker, statement, statement->text, "");
    WORDS_ADD(linker->arena, &linker->variables, variable);
}

// Host code can ask for these by name.
static bool is_root(const Statement *definition)
{
    return definition->defines &&
           (definition->kind == KIND_KERNEL ||
            (definition->kind == KIND_VARIABLE && definition->linkage != LINKAGE_LOCAL));
}

const char *ptx_link(Arena *arena, Words units, Target target)
{
    Linker linker = {.arena = arena, .version = target.ptx_version};
    VEC_EACH (text, &units)
        read_unit(&linker, *text);
    VEC_EACH (symbol, &linker.symbols)
        if ((*symbol)->declaration.linkage == LINKAGE_LOCAL)
            name_local_symbol(&linker, *symbol);
    VEC_EACH (symbol, &linker.symbols)
        if (is_root(&(*symbol)->definition))
            reach(&linker, *symbol);

    Words functions = {0}, aliases = {0};
    for (uint32_t i = 0; i < linker.waiting.count; i++) {
        const Statement *function = linker.waiting.items[i];
        const char *text = rewrite(&linker, function, function->text, "");
        WORDS_ADD(arena, function->is_alias ? &aliases : &functions, text);
    }

    Words lines = {0};
    WORDS_ADD(arena, &lines,
              arena_printf(arena, ".version %u.%u\n.target sm_%s\n.address_size 64",
                           linker.version / 10, linker.version % 10, target_name(arena, target)));
    const Words parts[] = {linker.prototypes, linker.variables, functions, aliases, linker.files};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        words_extend(arena, &lines, parts[i]);
    WORDS_ADD(arena, &lines, "");
    return words_join(arena, lines, "\n");
}
