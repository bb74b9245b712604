// Loads modules, and gives their variables addresses and first values.
#include "cpu/module.h"

#include "cpu/image.h"
#include "cpu/memory.h"

#include <string.h>

static MemoryKind kind_of(const PtxVariable *variable)
{
    return variable->is_managed ? MEMORY_MANAGED : MEMORY_VARIABLE;
}

static void dispose_module(void *object)
{
    CUmodule module = object;
    const PtxModule *ptx = module->program->ptx;
    if (module->library)
        library_forget(module);
    for (uint32_t i = 0; module->functions && i < ptx->functions.count; i++)
        object_delete(module->functions[i]);

    for (uint32_t i = 0; module->symbols && i < ptx->variables.count; i++) {
        if (!is_reference(ptx->variables.items[i]))
            memory_free((void *)module->symbols[i], kind_of(ptx->variables.items[i]));
        else if (is_image((void *)module->symbols[i])) // an ending context takes references first
            object_delete((void *)module->symbols[i]);
    }
    storage_free(module->storage);
    free(module->functions);

    free(module->symbols);
    program_release(module->program);
}

static ObjectType module_type = {.size = sizeof(struct CUmod_st), .dispose = dispose_module};

// Lays the variables out from `start`, and returns where they end.
static uint64_t lay_out(const PtxModule *ptx, uint64_t start, uint64_t *addresses)
{
    VEC_EACH (each, &ptx->variables) {
        const PtxVariable *variable = *each;
        if (!is_device_variable(variable))
            continue;
        // Programs bind textures to arrays, and cast them to wider types than they declared.
        start = align_up(start, variable->size >= TEXTURE_ALIGNMENT ? TEXTURE_ALIGNMENT : 16);
        if (addresses)
            addresses[variable->index] = start = align_up(start, max_u64(variable->alignment, 1));
        else
            start += variable->alignment + TEXTURE_ALIGNMENT; // the most that aligning can take
        start += max_u64(variable->size, 1);
    }
    return start;
}

static void initialize(const PtxVariable *variable, const uint64_t *symbols)
{
    char *start = (char *)symbols[variable->index];
    if (variable->initial_size)
        memcpy(start, variable->initial, variable->initial_size);
    VEC_EACH (relocation, &variable->relocations) {
        uint64_t target = relocation->function ? CPU_FUNCTION_ID(relocation->function->index)
                                               : symbols[relocation->variable->index];
        uint64_t value = (target + relocation->addend) >> relocation->shift;
        memcpy(start + relocation->offset, &value, relocation->size);
    }
}

static CUresult make_variables(CUmodule module)
{
    const PtxModule *ptx = module->program->ptx;
    CUcontext context = module->object.context;
    uint64_t size = lay_out(ptx, 0, NULL);
    if (!size)
        return CUDA_SUCCESS;
    REQUIRE(storage_allocate(&module->storage, size), OUT_OF_MEMORY);
    storage_clear(module->storage, size);
    lay_out(ptx, (uintptr_t)module->storage.start, module->symbols);
    VEC_EACH (each, &ptx->variables) {
        const PtxVariable *variable = *each;
        if (!is_device_variable(variable))
            continue;
        initialize(variable, module->symbols);
        TRY(memory_adopt(&(Allocation){.start = (char *)module->symbols[variable->index],
                                       .size = max_u64(variable->size, 1),
                                       .kind = kind_of(variable),
                                       .context = context,
                                       .owner = module,
                                       .device = context->device}));
    }
    return CUDA_SUCCESS;
}

static CUresult make_references(CUmodule module)
{
    VEC_EACH (each, &module->program->ptx->variables) {
        if (!is_reference(*each))
            continue;
        Image *image = reference_new(module->object.context, (*each)->type == PTX_SURFREF);
        REQUIRE(image, OUT_OF_MEMORY);
        image->is_in_module = true;
        module->symbols[(*each)->index] = (uintptr_t)image;
    }
    return CUDA_SUCCESS;
}

CUresult module_new(CUmodule *made, CUcontext context, Program *program)
{
    CUmodule module = object_new(&module_type, context);
    REQUIRE(module, OUT_OF_MEMORY);
    module->program = program;
    program->references++;
    pthread_mutex_init(&module->lock, NULL);
    module->functions = calloc(program->ptx->functions.count + 1, sizeof *module->functions);
    module->symbols = calloc(program->ptx->variables.count + 1, sizeof *module->symbols);

    if (module->functions && module->symbols && !make_references(module) && !make_variables(module))
        return ANSWER(made, module);
    object_delete(module);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult module_check(CUmodule module)
{
    REQUIRE(object_is(module, &module_type), INVALID_HANDLE);
    return module->object.context->error;
}

CUresult module_function(CUfunction *function, CUmodule module, const PtxFunction *kernel)
{
    HOLD(&module->lock);
    if (!module->functions[kernel->index])
        TRY(function_new(&module->functions[kernel->index], module, kernel));
    return ANSWER(function, module->functions[kernel->index]);
}

CUresult cpu_cuModuleLoadDataEx(CUmodule *loaded, const void *image, unsigned count,
                                CUjit_option *options, void **values)
{
    CUcontext context;
    ErrorLog log;
    Program *program;
    TRY(context_current(&context));
    REQUIRE(loaded, INVALID_VALUE);
    TRY(jit_options_read(&log, count, options, values));
    TRY(program_load(&program, image, &log));
    CUresult status = module_new(loaded, context, program);
    program_release(program);
    return status;
}

CUresult cpu_cuModuleUnload(CUmodule module)
{
    REQUIRE(object_is(module, &module_type), INVALID_HANDLE);
    REQUIRE(!module->library, NOT_PERMITTED);
    CUresult status = context_wait(module->object.context);
    object_delete(module);
    return status;
}

CUresult cpu_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    return ANSWER(mode, CU_MODULE_LAZY_LOADING);
}

CUresult cpu_cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    TRY(module_check(module));
    REQUIRE(name, INVALID_VALUE);
    const PtxFunction *kernel = ptx_find_function(module->program->ptx, name);
    REQUIRE(is_launchable(kernel), NOT_FOUND);
    return module_function(function, module, kernel);
}

CUresult cpu_cuModuleGetFunctionCount(unsigned *count, CUmodule module)
{
    TRY(module_check(module));
    return ANSWER(count, program_kernel_count(module->program));
}

CUresult cpu_cuModuleEnumerateFunctions(CUfunction *functions, unsigned count, CUmodule module)
{
    TRY(module_check(module));
    unsigned found = 0;
    REQUIRE(functions, INVALID_VALUE);
    VEC_EACH (function, &module->program->ptx->functions)
        if (is_launchable(*function) && found < count)
            TRY(module_function(&functions[found++], module, *function));
    return CUDA_SUCCESS;
}

CUresult cpu_cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module,
                               const char *name)
{
    TRY(module_check(module));
    REQUIRE(name && (address || bytes), INVALID_VALUE);
    const PtxVariable *variable = ptx_find_variable(module->program->ptx, name);
    REQUIRE(variable && is_device_variable(variable), NOT_FOUND);
    ANSWER_IF_ASKED(address, module->symbols[variable->index]);
    ANSWER_IF_ASKED(bytes, variable->size);
    return CUDA_SUCCESS;
}
