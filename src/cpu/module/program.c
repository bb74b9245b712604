// Parses an image, and holds it to the limits that a GPU's loader would.
#include "cpu/module/program.h"

#include "cpu/device.h"
#include "cpu/memory/memory.h"
#include "cpu/object.h"
#include "cpu/tool.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

CUresult jit_options_read(ErrorLog *log, unsigned count, const CUjit_option *options, void **values)
{
    ErrorLog information = {0};
    *log = (ErrorLog){0};
    REQUIRE(!count || (options && values), INVALID_VALUE);
    for (unsigned i = 0; i < count; i++) {
        REQUIRE(options[i] < CU_JIT_NUM_OPTIONS, INVALID_VALUE);
        bool is_for_errors = options[i] >= CU_JIT_ERROR_LOG_BUFFER;
        ErrorLog *named = is_for_errors ? log : &information;
        switch (options[i]) {
        case CU_JIT_INFO_LOG_BUFFER:
        case CU_JIT_ERROR_LOG_BUFFER: named->text = values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
        case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
            named->capacity = (unsigned)(uintptr_t)values[i];
            named->length = &values[i];
            values[i] = NULL;
            break;
        case CU_JIT_WALL_TIME: values[i] = NULL; break; // kernels are compiled when first launched
        case CU_JIT_GLOBAL_SYMBOL_COUNT:
            if (values[i])
                return refuse_feature("binding a module's symbols to host addresses");
            break;
        default: break;
        }
    }
    if (information.text && information.capacity)
        information.text[0] = '\0';
    if (log->text && log->capacity)
        log->text[0] = '\0';
    return CUDA_SUCCESS;
}

CUresult jit_fail(const ErrorLog *log, CUresult error, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (log->text && log->capacity) {
        snprintf(log->text, log->capacity, "%s", message);
        *log->length = (void *)strlen(log->text);
    } else {
        report("cannot load PTX: %s", message);
    }
    return error;
}

static CUresult check_program(Program *program, const ErrorLog *log)
{
    VEC_EACH (variable, &program->ptx->variables) {
        if ((*variable)->space == PTX_SPACE_CONST && is_device_variable(*variable))
            program->constant_bytes += (*variable)->size;
        VEC_EACH (relocation, &(*variable)->relocations)
            if (relocation->variable && relocation->variable->linkage == PTX_EXTERN)
                return jit_fail(log, CUDA_ERROR_INVALID_PTX,
                                "line %u: the module does not define %s", (*variable)->line,
                                relocation->variable->name);
    }
    if (program->constant_bytes > CONSTANT_BYTES)
        return jit_fail(log, CUDA_ERROR_INVALID_PTX,
                        "constant variables take %" PRIu64 " bytes, and the limit is %d",
                        program->constant_bytes, CONSTANT_BYTES);
    return CUDA_SUCCESS;
}

CUresult parse_error_code(const PtxError *error)
{
    static const CUresult codes[] = {
        [PTX_INVALID] = CUDA_ERROR_INVALID_PTX,
        [PTX_UNSUPPORTED_VERSION] = CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
        [PTX_TOO_LARGE] = CUDA_ERROR_INVALID_PTX,
        [PTX_OUT_OF_MEMORY] = CUDA_ERROR_OUT_OF_MEMORY,
    };
    return codes[error->status];
}

static CUresult parse(Program *program, const char *image, const ErrorLog *log)
{
    if (!strncmp(image, "\177ELF", 4) || !strncmp(image, "\x50\xed\x55\xba", 4))
        return jit_fail(log, CUDA_ERROR_NO_BINARY_FOR_GPU,
                        "this is code that NVIDIA's tools built; rebuild it with heddle-cc");
    size_t length = strlen(image);
    PtxError error;
    if (!(program->ptx = ptx_parse(image, length, &error)))
        return jit_fail(
            log, strstr(image, ".version") ? parse_error_code(&error) : CUDA_ERROR_INVALID_IMAGE,
            "%s", error.message);
    program->source = (Source){{strdup(image), length}, XXH3_128bits(image, length)};
    REQUIRE(program->source.text.data, OUT_OF_MEMORY);
    TELL_TOOL(load_module, program->ptx);
    return check_program(program, log);
}

CUresult program_load(Program **program, const void *image, const ErrorLog *log)
{
    REQUIRE(image, INVALID_VALUE);
    REQUIRE(*program = calloc(1, sizeof **program), OUT_OF_MEMORY);
    (*program)->references = 1;
    CUresult status = parse(*program, image, log);
    if (status)
        program_release(*program);
    return status;
}

void variables_release(Variables *variables, const PtxModule *ptx, bool are_managed)
{
    for (uint32_t i = 0; variables->addresses && i < ptx->variables.count; i++) {
        void *address = (void *)variables->addresses[i];
        if (is_reference(ptx->variables.items[i]))
            object_delete(address);
        else
            memory_free(address, are_managed ? MEMORY_MANAGED : MEMORY_VARIABLE);
    }
    storage_free(variables->storage);
    free(variables->addresses);
    *variables = (Variables){0};
}

void program_release(Program *program)
{
    if (--program->references)
        return;
    if (program->ptx) {
        variables_release(&program->managed, program->ptx, true);
        ptx_free(program->ptx);
    }
    free((char *)program->source.text.data);
    free(program);
}

unsigned program_kernel_count(const Program *program)
{
    unsigned count = 0;
    VEC_EACH (function, &program->ptx->functions)
        count += is_launchable(*function);
    return count;
}

CUresult parameter_place(const PtxFunction *kernel, size_t index, size_t *offset, size_t *size)
{
    const PtxVariables *parameters = &kernel->signature.parameters;
    REQUIRE(index < parameters->count, INVALID_VALUE);
    ANSWER_IF_ASKED(size, parameters->items[index]->size);
    return ANSWER(offset, parameters->items[index]->offset);
}
