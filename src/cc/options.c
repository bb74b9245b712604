// Parses the command line by the table in options.def, and prints the help from it.
#include "cc/options.h"

#include "base/file.h"

#include <ctype.h>
#include <unistd.h>

typedef enum OptionKind {
    OPTION_HEADING,
    OPTION_FLAG,
    OPTION_PHASE,
    OPTION_ALIAS,
    OPTION_TEXT,
    OPTION_SWITCH,
    OPTION_LIST,
    OPTION_WHOLE,
    OPTION_WORDS,
    OPTION_HINT,
    OPTION_REFUSED,
} OptionKind;

typedef struct Option {
    OptionKind kind;
    Phase phase;
    const char *name, *short_name, *help;
    const char *value; // how the help shows it, or NULL if the option takes none
    size_t field;
    const char *prefix;
} Option;

#define ROW(which, long_name, brief, ...) \
    {.kind = OPTION_##which, .name = (long_name), .short_name = (brief), __VA_ARGS__},
#define STORES(member, shown, text) \
    .field = offsetof(Options, member), .value = (shown), .help = (text)

#define HEADING(text) ROW(HEADING, "", "", .help = (text))
#define FLAG(name, brief, member, text) ROW(FLAG, name, brief, STORES(member, NULL, text))
#define PHASE(name, brief, which, text) ROW(PHASE, name, brief, .phase = (which), .help = (text))
#define ALIAS(name, brief, text) ROW(ALIAS, name, brief, .help = (text))
#define TEXT(name, brief, member, shown, text) ROW(TEXT, name, brief, STORES(member, shown, text))
#define SWITCH(name, brief, member, text) \
    ROW(SWITCH, name, brief, STORES(member, "true|false", text))
#define LIST(name, brief, member, before, shown, text) \
    ROW(LIST, name, brief, STORES(member, shown, text), .prefix = (before))
#define WHOLE(name, brief, member, shown, text) ROW(WHOLE, name, brief, STORES(member, shown, text))
#define WORDS(name, brief, member, text) ROW(WORDS, name, brief, STORES(member, "OPTIONS", text))
#define HINT(name, brief, shown) ROW(HINT, name, brief, .value = (shown))
#define REFUSED(name, brief, text) ROW(REFUSED, name, brief, .help = (text))

static const Option OPTIONS[] = {
#include "cc/options.def"
};

// Files of options may name others. A deeper chain than this is a cycle.
enum { MAX_NESTING = 16 };

typedef struct Parser {
    Arena *arena;
    Options options;
    unsigned nesting;
} Parser;

static void parse_words(Parser *parser, Words arguments);

static bool spells(const char *text, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(text, name, length) == 0;
}

// Also finds a value in the same word: "-name=value", or "-Xvalue" for a one-letter option.
static const Option *find_option(const char *argument, const char **value)
{
    bool has_two_dashes = argument[1] == '-';
    const char *name = argument + 1 + has_two_dashes;
    size_t length = strcspn(name, "=");
    const Option *joined = NULL;
    for (const Option *option = OPTIONS; length && option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (spells(name, length, option->name) || spells(name, length, option->short_name)) {
            *value = name[length] ? name + length + 1 : NULL;
            return option;
        }
        if (!has_two_dashes && spells(name, 1, option->short_name))
            joined = option;
    }
    // Other words that start with -m or -t are the host compiler's.
    if (!joined || !(strchr("DUILlO", *name) || (strchr("mt", *name) && isdigit(name[1]))))
        return NULL;
    *value = name + 1;
    return joined;
}

// Splits at the commas that no backslash, quotation mark or parenthesis protects.
static Words split_list(Arena *arena, const char *list)
{
    Words items = {0};
    char *out = arena_alloc(arena, strlen(list) + 1, 1);
    for (const char *in = list; *(in += strspn(in, ",")); out++) {
        VEC_PUSH(arena, &items, out);
        bool is_quoted = false;
        for (int depth = 0; *in && (*in != ',' || is_quoted || depth > 0); *out++ = *in++) {
            is_quoted ^= *in == '"';
            depth += is_quoted ? 0 : (*in == '(') - (*in == ')');
            in += in[0] == '\\' && in[1] == ',';
        }
    }
    return items;
}

static Words items_of(Arena *arena, const Option *option, const char *value)
{
    bool is_list = option->kind == OPTION_LIST || option->kind == OPTION_WORDS;
    bool takes_paths =
        is_list && (text_equal(option->value, "DIR") || text_equal(option->value, "FILE"));
    if (is_list && !(takes_paths && access(value, F_OK) == 0))
        return split_list(arena, value);
    Words whole = {0};
    WORDS_ADD(arena, &whole, value);
    return whole;
}

static void check_choices(Arena *arena, const Option *option, Words items)
{
    if (!option->value || strpbrk(option->value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return;
    VEC_EACH (item, &items)
        if (!words_contain(text_split(arena, option->value, "|"), *item))
            bail_out(arena->bailout, "-%s takes %s, not '%s'", option->short_name, option->value,
                     *item);
}

static void apply(Parser *parser, const Option *option, const char *value)
{
    Arena *arena = parser->arena;
    void *field = (char *)&parser->options + option->field;
    Words items = items_of(arena, option, value);
    check_choices(arena, option, items);
    switch (option->kind) {
    case OPTION_FLAG: *(bool *)field = true; break;
    case OPTION_PHASE: parser->options.phase = option->phase; break;
    case OPTION_ALIAS: parse_words(parser, shell_split(arena, option->help)); break;
    case OPTION_TEXT: *(const char **)field = value; break;
    case OPTION_SWITCH:
        *(Switch *)field = text_equal(value, "true") ? SWITCH_ON : SWITCH_OFF;
        break;
    case OPTION_WHOLE: WORDS_ADD(arena, field, value); break;
    case OPTION_LIST:
        VEC_EACH (item, &items)
            WORDS_ADD(arena, field, arena_printf(arena, "%s%s", option->prefix, *item));
        break;
    case OPTION_WORDS:
        // nvcc hands these to a shell, and build files count on its splitting and unquoting.
        VEC_EACH (item, &items)
            words_extend(arena, field, shell_split(arena, *item));
        break;
    case OPTION_REFUSED:
        bail_out(arena->bailout, "-%s: Heddle does not support %s", option->short_name,
                 option->help);
    case OPTION_HEADING:
    case OPTION_HINT: break;
    }
}

// Called after each option, so that a file's options take its place in the order.
static void read_option_files(Parser *parser)
{
    Words files = parser->options.option_files;
    parser->options.option_files = (Words){0};
    VEC_EACH (file, &files) {
        if (++parser->nesting > MAX_NESTING)
            bail_out(parser->arena->bailout, "the options file '%s' includes itself", *file);
        Bytes bytes = file_read(parser->arena, *file);
        WORDS_ADD(parser->arena, &parser->options.files_read, *file);
        if (strlen(bytes.data) != bytes.size)
            bail_out(parser->arena->bailout, "the options file '%s' is not UTF-8 text", *file);
        const char *after_mark = text_after(bytes.data, BYTE_ORDER_MARK);
        parse_words(parser, shell_split(parser->arena, after_mark ? after_mark : bytes.data));
        parser->nesting--;
    }
}

static void parse_words(Parser *parser, Words arguments)
{
    Arena *arena = parser->arena;
    Options *options = &parser->options;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i], *value;
        const Option *option;
        if (argument[0] == '@') {
            WORDS_ADD(arena, &options->option_files, argument + 1);
        } else if (argument[0] != '-') {
            WORDS_ADD(arena, &options->inputs, *argument ? argument : NULL);
        } else if (!(option = find_option(argument, &value))) {
            WORDS_ADD(arena, &options->unknown, argument);
            WORDS_ADD(arena, &options->host_flags, argument);
        } else if (!option->value) {
            if (value)
                bail_out(arena->bailout, "-%s takes no value", option->short_name);
            apply(parser, option, "");
        } else {
            if (!value && i + 1 == arguments.count)
                bail_out(arena->bailout, "%s needs a value: %s", argument, option->value);
            apply(parser, option, value ? value : arguments.items[++i]);
        }
        read_option_files(parser);
    }
}

Options options_parse(Arena *arena, Words arguments)
{
    Parser parser = {.arena = arena};
    parse_words(&parser, arguments);
    Options *options = &parser.options;
    if (options->unknown.count && !options->forward_unknown)
        bail_out(arena->bailout, "unknown option '%s' (%s)", options->unknown.items[0],
                 access(options->unknown.items[0], F_OK) == 0
                     ? "write ./ before the name of a file"
                     : "-Xcompiler passes one to the host compiler");
    options->verbose |= options->dry_run;
    if (options->phase == PHASE_DEVICE_LINK)
        options->relocatable = SWITCH_ON;
    return *options;
}

void options_print_help(FILE *out)
{
    enum { HELP_COLUMN = 42 };
    fputs("Usage: heddle-cc [OPTION]... FILE...\n"
          "Compiles and links CUDA, C and C++, with the options of nvcc.\n",
          out);
    for (const Option *option = OPTIONS; option->kind != OPTION_HEADING || option->help; option++) {
        if (option->kind == OPTION_HEADING)
            fprintf(out, "\n%s:\n", option->help);
        if (option->kind == OPTION_HEADING || option->kind == OPTION_REFUSED)
            continue;
        int width = fprintf(out, "  -%s", option->short_name);
        if (!text_equal(option->name, option->short_name))
            width += fprintf(out, ", --%s", option->name);
        if (option->value)
            width += fprintf(out, " %s", option->value);
        if (option->help && width >= HELP_COLUMN)
            fprintf(out, "\n%*s%s", HELP_COLUMN, "", option->help);
        else if (option->help)
            fprintf(out, "%*s%s", HELP_COLUMN - width, "", option->help);
        fputc('\n', out);
    }
}
