// Writes a program to a temporary folder and runs heddle-cc on it, so that Clang never enters the
// caller's process.
#include "cc/nvrtc/program.h"

#include "cc/commands.h"
#include "cc/compile.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <unistd.h>

// Each name expression initialises a variable, whose line in the PTX then shows the symbol.
#define PROBE "__heddle_lowered_"

typedef enum Treatment { PASS, DROP, REFUSE, RELOCATABLE, ALL_ON_DEVICE } Treatment;

// Where NVRTC's options differ from nvcc's. Any other is heddle-cc's to judge.
static const struct {
    const char *pattern;
    Treatment treatment;
} OPTIONS[] = {
    {"@(default-device|device-as-default-execution-space)", ALL_ON_DEVICE},
    {"@(dc|device-c)", RELOCATABLE},
    {"@(dlto|dlink-time-opt)", REFUSE},
    {"@(dw|device-w|minimal|ewp|extensible-whole-program|no-source-include|no-cache)", DROP},
    {"@(builtin-*|device-int128|device-float128|version-ident*|dQ*|brief*|*pch*)", DROP},
};

typedef struct Request {
    Words arguments;
    bool is_all_on_device;
} Request;

static Treatment treatment_of(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (*option == '-' && !strpbrk(option + 1, "/DI") &&
            fnmatch(OPTIONS[i].pattern, option + strspn(option, "-"), FNM_EXTMATCH) == 0)
            return OPTIONS[i].treatment;
    return PASS;
}

// Here a comma separates nothing, and a space may stand between an option and its value.
static const char *respell(Arena *arena, const char *option)
{
    char *spelled = arena_alloc(arena, strlen(option) + 1, 2), *out = spelled;
    for (const char *in = option; *in; *out++ = *in++)
        if (*in == ',')
            *out++ = '\\';
    char *end_of_name = spelled + strcspn(spelled, "= ");
    bool is_joined = *spelled == '-' && strchr("DIU", spelled[1]) && end_of_name > spelled + 2;
    if (*spelled == '-' && *end_of_name == ' ' && !is_joined)
        *end_of_name = '=';
    return spelled;
}

static Request translate(Arena *arena, Words options)
{
    Request request = {0};
    VEC_EACH (option, &options) {
        switch (treatment_of(*option)) {
        case PASS: WORDS_ADD(arena, &request.arguments, respell(arena, *option)); break;
        case RELOCATABLE: WORDS_ADD(arena, &request.arguments, "-rdc=true"); break;
        case ALL_ON_DEVICE: request.is_all_on_device = true; break;
        case REFUSE: bail_out(arena->bailout, "Heddle does not support %s", *option);
        case DROP: break;
        }
    }
    return request;
}

static const char *write_source(Program *program, bool is_all_on_device)
{
    Arena *arena = &program->arena;
    const char *after_mark = text_after(program->source, BYTE_ORDER_MARK);
    Words text = {0};
    WORDS_ADD(arena, &text, is_all_on_device ? "#pragma clang force_cuda_host_device begin\n" : "",
              "#line 1 ", c_string_literal(arena, (Bytes){program->name, strlen(program->name)}),
              "\n", after_mark ? after_mark : program->source,
              "\n\n#line 1 \"name expressions\"\n");
    for (uint32_t i = 0; i < program->expressions.count; i++)
        WORDS_ADD(arena, &text,
                  arena_printf(arena, "__device__ const void *" PROBE "%u = (const void *)(%s);\n",
                               i, program->expressions.items[i]));
    const char *path = arena_printf(arena, "%s/program.cu", program->scratch);
    file_write_text(arena, path, words_join(arena, text, ""));
    return path;
}

// Clang is told to see each header under its name, so no name decides where a file is written.
// The system's headers come first for <...>, since the prelude needs the real ones.
static Words write_headers(Program *program)
{
    Arena *arena = &program->arena;
    Words flags = {0};
    WORDS_ADD(arena, &flags, "-iquote", program->scratch, "-idirafter", program->scratch, "-iquote",
              path_folder(arena, program->name));
    for (uint32_t i = 0; i < program->headers.count; i++) {
        const char *name = program->header_names.items[i];
        const char *path = arena_printf(arena, "%s/header.%u", program->scratch, i);
        file_write_text(arena, path, program->headers.items[i]);
        if (*name != '/')
            name = arena_printf(arena, "%s/%s", program->scratch, name);
        if (strchr(name, ';'))
            bail_out(arena->bailout, "Clang takes no header with a semicolon in its path: '%s'",
                     name);
        WORDS_ADD(arena, &flags, "-Xclang", "-remap-file", "-Xclang",
                  arena_printf(arena, "%s;%s", name, path));
    }
    return flags;
}

// Reads the symbol from "PROBE0 = symbol;" or "PROBE0 = generic(symbol);", and blanks that line.
static const char *take_symbol(Arena *arena, char *ptx, uint32_t index)
{
    const char *start = arena_printf(arena, " " PROBE "%u = ", index);
    char *found = strstr(ptx, start);
    if (!found)
        return NULL;
    const char *value = found + strlen(start), *inner = text_after(value, "generic(");
    value = inner ? inner : value;
    const char *symbol = arena_strndup(arena, value, strcspn(value, ");"));
    char *line = (char *)memrchr(ptx, '\n', found - ptx) + 1;
    memset(line, ' ', strcspn(line, "\n"));
    return symbol;
}

static Tree own_tree(Arena *arena)
{
    Dl_info library;
    return tree_around(arena, dladdr(OPTIONS, &library) ? library.dli_fname : "");
}

nvrtcResult program_compile(Program *program, Words options)
{
    Arena *arena = &program->arena;
    program->if_failed = NVRTC_ERROR_INVALID_OPTION;
    Request request = translate(arena, options);
    Options parsed = options_parse(arena, request.arguments);
    if (parsed.inputs.count || parsed.output || parsed.phase != PHASE_LINK)
        bail_out(arena->bailout, "NVRTC's options name no input, output or phase");
    Target target = targets_reduce(arena, targets_requested(arena, &parsed, 0)).items[0];

    program->if_failed = NVRTC_ERROR_INTERNAL_ERROR;
    program->scratch = folder_make_temporary(arena, NULL);
    const char *output = arena_printf(arena, "%s/program.ptx", program->scratch);
    const char *log = arena_printf(arena, "%s/program.log", program->scratch);
    Words command = {0};
    WORDS_ADD(arena, &command, own_tree(arena).compiler, "-nvrtc", "-ptx", "-o", output,
              write_source(program, request.is_all_on_device));
    Words header_flags = write_headers(program);
    VEC_EACH (flag, &header_flags)
        WORDS_ADD(arena, &command, "-nvrtc-headers", *flag);
    words_extend(arena, &command, request.arguments);
    // A caller that ignores SIGCHLD gets no exit status, so the output is the sign of success.
    process_run(arena, command, (Redirection){.errors = log});
    program->log = text_bytes(file_read(arena, log).data);
    if (access(output, F_OK) != 0)
        return NVRTC_ERROR_COMPILATION;

    Bytes text = file_read(arena, output);
    char *ptx = arena_strndup(arena, text.data, text.size);
    for (uint32_t i = 0; i < program->expressions.count; i++) {
        const char *symbol = take_symbol(arena, ptx, i);
        program->if_failed = NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
        if (!symbol)
            bail_out(arena->bailout, "'%s' names no kernel or variable",
                     program->expressions.items[i]);
        VEC_PUSH(arena, &program->symbols, symbol);
    }
    program->ptx = text_bytes(ptx);
    Image image = {IMAGE_PTX, target.compiled, target.is_specific, ptx, text.size};
    if (parsed.architecture && text_after(parsed.architecture, "sm_"))
        program->cubin = pack_images(arena, &image, 1);
    return NVRTC_SUCCESS;
}
