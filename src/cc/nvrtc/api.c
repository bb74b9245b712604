// NVRTC's entry points: they check their arguments, and turn a bailout into a result.
#include "cc/commands.h"
#include "cc/nvrtc/program.h"

#include <stdlib.h>

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define NAME(name) #name,
    static const char *const names[] = {__HEDDLE_NVRTC_RESULTS(NAME)};
    return (size_t)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = CUDA_MAJOR;
    *minor = CUDA_MINOR;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = COUNT_OF(CURRENT_ARCHITECTURES);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *capabilities)
{
    if (!capabilities)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(capabilities, CURRENT_ARCHITECTURES, sizeof CURRENT_ARCHITECTURES);
    return NVRTC_SUCCESS;
}

static bool are_strings(int count, const char *const *strings)
{
    for (int i = 0; i < count; i++)
        if (!strings || !strings[i])
            return false;
    return count >= 0;
}

static const char *copy_text(Program *program, const char *text)
{
    return arena_strndup(&program->arena, text, strlen(text));
}

static Words copy_texts(Program *program, int count, const char *const *texts)
{
    Words words = {0};
    for (int i = 0; i < count; i++)
        VEC_PUSH(&program->arena, &words, copy_text(program, texts[i]));
    return words;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !are_strings(header_count, headers) || !are_strings(header_count, header_names))
        return NVRTC_ERROR_INVALID_INPUT;
    Program *made = *program = calloc(1, sizeof *made);
    if (!made)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    made->arena.bailout = &made->bailout;
    if (setjmp(made->bailout.jump)) {
        nvrtcDestroyProgram(program);
        return NVRTC_ERROR_OUT_OF_MEMORY;
    }
    made->source = copy_text(made, source);
    made->name = copy_text(made, name && *name ? name : "default_program");
    made->headers = copy_texts(made, header_count, headers);
    made->header_names = copy_texts(made, header_count, header_names);
    made->log = made->ptx = text_bytes("");
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    arena_release(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

static nvrtcResult compile_or_log(Program *program, int option_count, const char *const *options)
{
    program->bailout.out_of_memory = false;
    if (setjmp(program->bailout.jump) == 0)
        return program_compile(program, copy_texts(program, option_count, options));
    program->log = text_bytes(program->bailout.message);
    return program->bailout.out_of_memory ? NVRTC_ERROR_OUT_OF_MEMORY : program->if_failed;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!are_strings(option_count, options))
        return NVRTC_ERROR_INVALID_INPUT;
    program->was_compiled = true;
    program->ptx = text_bytes("");
    program->cubin = (Bytes){0};
    program->symbols = (Words){0};
    nvrtcResult result = compile_or_log(program, option_count, options);
    if (program->scratch)
        folder_remove(program->scratch);
    program->scratch = NULL;
    return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (program->was_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    if (setjmp(program->bailout.jump))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    VEC_PUSH(&program->arena, &program->expressions, copy_text(program, expression));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !symbol)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!program->was_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (uint32_t i = 0; i < program->symbols.count; i++)
        if (text_equal(program->expressions.items[i], expression)) {
            *symbol = program->symbols.items[i];
            return NVRTC_SUCCESS;
        }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

#define RESULT_GETTERS(Name, bytes)                                           \
    nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *size)      \
    {                                                                         \
        return program ? get_size(bytes, size) : NVRTC_ERROR_INVALID_PROGRAM; \
    }                                                                         \
    nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *out)               \
    {                                                                         \
        return program ? get_bytes(bytes, out) : NVRTC_ERROR_INVALID_PROGRAM; \
    }

static nvrtcResult get_size(Bytes bytes, size_t *size)
{
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = bytes.size;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_bytes(Bytes bytes, char *out)
{
    if (!out)
        return NVRTC_ERROR_INVALID_INPUT;
    if (bytes.size)
        memcpy(out, bytes.data, bytes.size);
    return NVRTC_SUCCESS;
}

RESULT_GETTERS(ProgramLog, program->log)
RESULT_GETTERS(PTX, program->ptx)
RESULT_GETTERS(CUBIN, program->cubin)
RESULT_GETTERS(LTOIR, (Bytes){0})
RESULT_GETTERS(OptiXIR, (Bytes){0})
