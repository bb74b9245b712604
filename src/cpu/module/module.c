// Loads modules, and gives their variables addresses and first values.
#include "cpu/module/module.h"

#include "cpu/memory/memory.h"
#include "cpu/texture/image.h"
#include "cpu/tool.h"

#include <string.h>

static void dispose_module(void *object)
{
    CUmodule module = object;
    const PtxModule *ptx = module->program->ptx;
    if (module->library)
        library_forget(module);
    for (uint32_t i = 0; module->functions && i < ptx->functions.count; i++)
        object_delete(module->functions[i]);
    free(module->functions);
    variables_release(&module->variables, ptx, false);
    program_release(module->program);
}

static ObjectType module_type = {.size = sizeof(struct CUmod_st), .dispose = dispose_module};

static bool is_among(const PtxVariable *variable, bool are_managed)
{
    return is_device_variable(variable) && variable->is_managed == are_managed;
}

// Programs bind textures to arrays, and cast them to wider types than they declared.
static uint64_t alignment_of(const PtxVariable *variable)
{
    return max_u64(variable->alignment,
                   variable->size >= TEXTURE_ALIGNMENT ? TEXTURE_ALIGNMENT : 16);
}

// Gives zeroed memory to the managed variables, or to the others.
static CUresult place_variables(Variables *variables, CUmodule module, bool are_managed)
{
    const PtxModule *ptx = module->program->ptx;
    REQUIRE(variables->addresses = calloc(ptx->variables.count + 1, sizeof(uint64_t)),
            OUT_OF_MEMORY);
    uint64_t size = 0, gap = cpu_tool.isolates_memory ? STORAGE_ALIGNMENT : 0;
    VEC_EACH (variable, &ptx->variables)
        size += is_among(*variable, are_managed) ? gap + (*variable)->size + alignment_of(*variable)
                                                 : 0;
    if (!size)
        return CUDA_SUCCESS;
    REQUIRE(storage_allocate(&variables->storage, size), OUT_OF_MEMORY);
    storage_clear(variables->storage, size);
    Allocation allocation = {.start = variables->storage.start,
                             .kind = are_managed ? MEMORY_MANAGED : MEMORY_VARIABLE,
                             .context = are_managed ? NULL : module->object.context,
                             .owner = variables,
                             .device = module->object.context->device};
    VEC_EACH (variable, &ptx->variables) {
        if (!is_among(*variable, are_managed))
            continue;
        uint64_t address =
            align_up((uintptr_t)allocation.start + allocation.size + gap, alignment_of(*variable));
        allocation.start = (char *)address;
        allocation.size = max_u64((*variable)->size, 1);
        allocation.name = (*variable)->name;
        TRY(memory_adopt(&allocation));
        variables->addresses[(*variable)->index] = address;
    }
    return CUDA_SUCCESS;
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

static CUresult make_references(CUmodule module)
{
    VEC_EACH (each, &module->program->ptx->variables) {
        if (!is_reference(*each))
            continue;
        Image *image = reference_new(module->object.context, (*each)->type == PTX_SURFREF);
        REQUIRE(image, OUT_OF_MEMORY);
        image->is_in_module = true;
        module->variables.addresses[(*each)->index] = (uintptr_t)image;
    }
    object_make_newest(module);
    return CUDA_SUCCESS;
}

// The modules of one program are made one at a time, under their library's lock.
static CUresult make_variables(CUmodule module)
{
    Program *program = module->program;
    TRY(place_variables(&module->variables, module, false));
    TRY(make_references(module));
    bool is_first = !program->managed.addresses;
    if (is_first && place_variables(&program->managed, module, true)) {
        variables_release(&program->managed, program->ptx, true);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < program->ptx->variables.count; i++)
        module->variables.addresses[i] |= program->managed.addresses[i];
    VEC_EACH (variable, &program->ptx->variables)
        if (is_among(*variable, false) || (is_first && is_among(*variable, true)))
            initialize(*variable, module->variables.addresses);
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

    if (module->functions && !make_variables(module))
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
    ANSWER_IF_ASKED(address, module->variables.addresses[variable->index]);
    ANSWER_IF_ASKED(bytes, variable->size);
    return CUDA_SUCCESS;
}
