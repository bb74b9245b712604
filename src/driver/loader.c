// Stands in front of the back end's functions that load code. It reads files and unwraps our
// container, so that a back end needs only three of them, and never sees either.
#include "base/file.h"
#include "client/unwrap.h"
#include "driver/driver.h"

static DriverTable inner;

// On success the bytes are the arena's.
static CUresult read_code(Arena *arena, const char *path, Code *code)
{
    if (!path)
        return CUDA_ERROR_INVALID_VALUE;
    Bailout bailout;
    arena->bailout = &bailout;
    if (setjmp(bailout.jump))
        return CUDA_ERROR_OUT_OF_MEMORY;
    Bytes bytes;
    if (!file_try_read(arena, path, &bytes))
        return is_shortage(errno) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_FILE_NOT_FOUND;
    *code = (Code){bytes.data, bytes.size};
    return CUDA_SUCCESS;
}

// A file's size is known, so a container that was cut short is caught here.
static CUresult read_and_unwrap(Arena *arena, const char *path, Code *code)
{
    CUresult result = read_code(arena, path, code);
    return result ? result : unwrap_code(&inner, code);
}

static CUresult load_module_with(CUmodule *loaded, const void *image, unsigned count,
                                 CUjit_option *options, void **values)
{
    if (!inner.cuModuleLoadDataEx)
        return refuse("cuModuleLoadDataEx");
    Code code = {image, CONTAINER_SIZE_UNKNOWN};
    CUresult result = unwrap_code(&inner, &code);
    return result ? result : inner.cuModuleLoadDataEx(loaded, code.bytes, count, options, values);
}

static CUresult load_module(CUmodule *loaded, const void *image)
{
    return load_module_with(loaded, image, 0, NULL, NULL);
}

static CUresult load_module_file(CUmodule *loaded, const char *path)
{
    Arena arena = {0};
    Code code;
    CUresult result = read_and_unwrap(&arena, path, &code);
    if (result == CUDA_SUCCESS)
        result = load_module(loaded, code.bytes);
    arena_release(&arena);
    return result;
}

static CUresult load_library(CUlibrary *library, const void *image, CUjit_option *jit_options,
                             void **jit_values, unsigned jit_count, CUlibraryOption *options,
                             void **values, unsigned count)
{
    if (!inner.cuLibraryLoadData)
        return refuse("cuLibraryLoadData");
    Code code = {image, CONTAINER_SIZE_UNKNOWN};
    CUresult result = unwrap_code(&inner, &code);
    return result ? result
                  : inner.cuLibraryLoadData(library, code.bytes, jit_options, jit_values, jit_count,
                                            options, values, count);
}

static CUresult load_library_file(CUlibrary *library, const char *path, CUjit_option *jit_options,
                                  void **jit_values, unsigned jit_count, CUlibraryOption *options,
                                  void **values, unsigned count)
{
    // Only memory that the caller holds can be promised to stay.
    for (unsigned i = 0; options && i < count; i++)
        if (options[i] == CU_LIBRARY_BINARY_IS_PRESERVED)
            return CUDA_ERROR_INVALID_VALUE;
    Arena arena = {0};
    Code code;
    CUresult result = read_and_unwrap(&arena, path, &code);
    if (result == CUDA_SUCCESS)
        result = load_library(library, code.bytes, jit_options, jit_values, jit_count, options,
                              values, count);
    arena_release(&arena);
    return result;
}

static CUresult link_data(CUlinkState link, CUjitInputType type, void *data, size_t size,
                          const char *name, unsigned count, CUjit_option *options, void **values)
{
    if (!inner.cuLinkAddData)
        return refuse("cuLinkAddData");
    Code code = {data, size};
    CUresult result = unwrap_code(&inner, &code);
    if (result != CUDA_SUCCESS)
        return result;
    // What the caller takes for a cubin or a fatbin may have been our container.
    if (code.bytes != data)
        type = CU_JIT_INPUT_PTX;
    return inner.cuLinkAddData(link, type, (void *)code.bytes, code.size, name, count, options,
                               values);
}

static CUresult link_file(CUlinkState link, CUjitInputType type, const char *path, unsigned count,
                          CUjit_option *options, void **values)
{
    Arena arena = {0};
    Code code;
    CUresult result = read_code(&arena, path, &code);
    if (result == CUDA_SUCCESS)
        result = link_data(link, type, (void *)code.bytes, code.size, path, count, options, values);
    arena_release(&arena);
    return result;
}

void loader_interpose(DriverTable *table)
{
    inner = *table;
    table->cuModuleLoad = load_module_file;
    table->cuModuleLoadData = load_module;
    table->cuModuleLoadDataEx = load_module_with;
    table->cuModuleLoadFatBinary = load_module;
    table->cuLibraryLoadData = load_library;
    table->cuLibraryLoadFromFile = load_library_file;
    table->cuLinkAddData = link_data;
    table->cuLinkAddFile = link_file;
}
