// The linker. The parser reads several units of PTX as one module, so linking is joining texts.
#include "cpu/module/program.h"
#include "cpu/object.h"

#include <string.h>

struct CUlinkState_st {
    Object object;
    ErrorLog log;
    char *text;
    size_t length;
};

static void dispose_link(void *object)
{
    free(((CUlinkState)object)->text);
}

static ObjectType link_type = {.size = sizeof(struct CUlinkState_st), .dispose = dispose_link};

CUresult cpu_cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *link)
{
    ErrorLog log;
    REQUIRE(link, INVALID_VALUE);
    TRY(jit_options_read(&log, count, options, values));
    REQUIRE(*link = object_new(&link_type, NULL), OUT_OF_MEMORY);
    (*link)->log = log;
    return CUDA_SUCCESS;
}

CUresult cpu_cuLinkAddData(CUlinkState link, CUjitInputType type, void *data, size_t size,
                           const char *name, unsigned count, CUjit_option *options, void **values)
{
    ErrorLog unused;
    REQUIRE(object_is(link, &link_type), INVALID_HANDLE);
    REQUIRE(data && size && type < CU_JIT_NUM_INPUT_TYPES, INVALID_VALUE);
    TRY(jit_options_read(&unused, count, options, values));
    if (type >= CU_JIT_INPUT_OBJECT) {
        bool is_empty_archive = size == 8 && !memcmp(data, "!<arch>\n", 8); // as cudadevrt is
        return is_empty_archive ? CUDA_SUCCESS
                                : refuse_feature("linking anything but PTX at run time");
    }

    size_t length = strnlen(data, size);
    PtxError error;
    PtxModule *unit = ptx_parse(data, length, &error);
    if (!unit)
        return jit_fail(&link->log, parse_error_code(&error), "%s: %s", name ? name : "input",
                        error.message);
    ptx_free(unit);

    char *text = realloc(link->text, link->length + length + 2);
    REQUIRE(text, OUT_OF_MEMORY);
    link->text = text;
    memcpy(mempcpy(text + link->length, data, length), "\n", sizeof "\n");
    link->length += length + 1;
    return CUDA_SUCCESS;
}

CUresult cpu_cuLinkComplete(CUlinkState link, void **image, size_t *size)
{
    Program *program;
    REQUIRE(object_is(link, &link_type), INVALID_HANDLE);
    TRY(program_load(&program, link->text, &link->log));
    program_release(program);
    ANSWER_IF_ASKED(size, link->length + 1);
    return ANSWER(image, link->text);
}

CUresult cpu_cuLinkDestroy(CUlinkState link)
{
    REQUIRE(object_is(link, &link_type), INVALID_HANDLE);
    object_delete(link);
    return CUDA_SUCCESS;
}
