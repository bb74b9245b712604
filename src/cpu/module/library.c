// Libraries, which load their program into each context that uses it.
#include "cpu/module/module.h"

struct CUlib_st {
    Object object;
    Program *program;
    _Atomic CUkernel *kernels; // by the function's index
    LIST_HEAD(, CUmod_st) modules;
};

struct CUkern_st {
    Object object;
    CUlibrary library;
    const PtxFunction *ptx;
    FunctionSettings settings[HOST_MAX_DEVICES];
};

// For making kernels, and for the lists of modules. Nothing waits for the device while it holds
// this.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Takes a module from the library, and keeps its context open. A module whose context is about to
// close is left for that to delete.
static CUmodule take_module(CUlibrary library)
{
    HOLD(&lock);
    for (CUmodule module; (module = LIST_FIRST(&library->modules));) {
        bool is_ours = context_try_keep(module->object.context);
        LIST_REMOVE(module, library_link);
        module->library = NULL;
        if (is_ours)
            return module;
    }
    return NULL;
}

static void dispose_library(void *object)
{
    CUlibrary library = object;
    for (CUmodule module; (module = take_module(library));) {
        CUcontext context = module->object.context;
        context_wait(context);
        object_delete(module);
        context_let_go(context);
    }
    for (uint32_t i = 0; library->kernels && i < library->program->ptx->functions.count; i++)
        object_delete(library->kernels[i]);
    free(library->kernels);
    program_release(library->program);
}

static ObjectType library_type = {.size = sizeof(struct CUlib_st), .dispose = dispose_library};
static ObjectType kernel_type = {.size = sizeof(struct CUkern_st)};

bool is_kernel_handle(const void *handle)
{
    return object_is(handle, &kernel_type);
}

void library_forget(CUmodule module)
{
    HOLD(&lock);
    if (module->library)
        LIST_REMOVE(module, library_link);
}

static CUresult library_module(CUmodule *found, CUlibrary library, CUcontext context)
{
    REQUIRE(object_is(library, &library_type), INVALID_HANDLE);
    TRY(context_resolve(&context));
    HOLD(&lock);
    CUmodule module = LIST_FIRST(&library->modules);
    while (module && module->object.context != context)
        module = LIST_NEXT(module, library_link);
    if (!module) {
        TRY(module_new(&module, context, library->program));
        module->library = library;
        LIST_INSERT_HEAD(&library->modules, module, library_link);
    }
    return ANSWER(found, module);
}

CUresult kernel_function(CUfunction *function, CUkernel kernel, CUcontext context)
{
    CUmodule module;
    REQUIRE(is_kernel_handle(kernel), INVALID_HANDLE);
    TRY(library_module(&module, kernel->library, context));
    return module_function(function, module, kernel->ptx);
}

const FunctionSettings *library_settings(CUfunction function)
{
    CUlibrary library = function->module->library;
    CUkernel kernel = library ? library->kernels[function->ptx->index] : NULL;
    return kernel ? &kernel->settings[function->module->object.context->device] : NULL;
}

static CUresult library_kernel(CUkernel *found, CUlibrary library, const PtxFunction *function)
{
    HOLD(&lock);
    CUkernel kernel = library->kernels[function->index];
    if (!kernel) {
        REQUIRE(kernel = object_new(&kernel_type, NULL), OUT_OF_MEMORY);
        kernel->library = library;
        kernel->ptx = function;
        for (unsigned device = 0; device < host.device_count; device++)
            kernel->settings[device] = default_settings(function);
        library->kernels[function->index] = kernel;
    }
    return ANSWER(found, kernel);
}

CUresult cpu_cuLibraryLoadData(CUlibrary *loaded, const void *image, CUjit_option *jit_options,
                               void **jit_values, unsigned jit_count, CUlibraryOption *options,
                               void **values, unsigned count)
{
    ErrorLog log;
    Program *program;
    REQUIRE(loaded && (!count || (options && values)), INVALID_VALUE);
    for (unsigned i = 0; i < count; i++)
        if (options[i] != CU_LIBRARY_BINARY_IS_PRESERVED)
            return refuse_feature("tables of unified functions");
    TRY(jit_options_read(&log, jit_count, jit_options, jit_values));
    TRY(program_load(&program, image, &log));
    CUlibrary library = object_new(&library_type, NULL);
    if (!library) {
        program_release(program);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    library->program = program;
    if ((library->kernels = calloc(program->ptx->functions.count + 1, sizeof *library->kernels)))
        return ANSWER(loaded, library);
    object_delete(library);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuLibraryUnload(CUlibrary library)
{
    REQUIRE(object_is(library, &library_type), INVALID_HANDLE);
    object_delete(library);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
    REQUIRE(object_is(library, &library_type), INVALID_HANDLE);
    REQUIRE(name, INVALID_VALUE);
    const PtxFunction *function = ptx_find_function(library->program->ptx, name);
    REQUIRE(is_launchable(function), NOT_FOUND);
    return library_kernel(kernel, library, function);
}

CUresult cpu_cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
    REQUIRE(object_is(library, &library_type), INVALID_HANDLE);
    return ANSWER(count, program_kernel_count(library->program));
}

CUresult cpu_cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library)
{
    unsigned found = 0;
    REQUIRE(object_is(library, &library_type), INVALID_HANDLE);
    REQUIRE(kernels, INVALID_VALUE);
    VEC_EACH (function, &library->program->ptx->functions)
        if (is_launchable(*function) && found < count)
            TRY(library_kernel(&kernels[found++], library, *function));
    return CUDA_SUCCESS;
}

CUresult cpu_cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    return library_module(module, library, NULL);
}

CUresult cpu_cuLibraryGetGlobal(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                                const char *name)
{
    CUmodule module;
    TRY(library_module(&module, library, NULL));
    return cpu_cuModuleGetGlobal(address, bytes, module, name);
}

CUresult cpu_cuLibraryGetManaged(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                                 const char *name)
{
    TRY(cpu_cuLibraryGetGlobal(address, bytes, library, name));
    REQUIRE(ptx_find_variable(library->program->ptx, name)->is_managed, NOT_FOUND);
    return CUDA_SUCCESS;
}

// Kernels

CUresult cpu_cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    return kernel_function(function, kernel, NULL);
}

CUresult cpu_cuKernelGetLibrary(CUlibrary *library, CUkernel kernel)
{
    REQUIRE(is_kernel_handle(kernel), INVALID_HANDLE);
    return ANSWER(library, kernel->library);
}

CUresult cpu_cuKernelGetName(const char **name, CUkernel kernel)
{
    REQUIRE(is_kernel_handle(kernel), INVALID_HANDLE);
    return ANSWER(name, kernel->ptx->name);
}

CUresult cpu_cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    REQUIRE(is_kernel_handle(kernel), INVALID_HANDLE);
    return parameter_place(kernel->ptx, index, offset, size);
}

static CUresult check_kernel(CUkernel kernel, CUdevice device)
{
    REQUIRE(is_kernel_handle(kernel), INVALID_HANDLE);
    REQUIRE(is_device(device), INVALID_DEVICE);
    return CUDA_SUCCESS;
}

CUresult cpu_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                                  CUdevice device)
{
    TRY(check_kernel(kernel, device));
    return attribute_get(value, attribute, kernel->library->program, kernel->ptx,
                         &kernel->settings[device]);
}

CUresult cpu_cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                                  CUdevice device)
{
    TRY(check_kernel(kernel, device));
    return attribute_set(attribute, value, kernel->ptx, &kernel->settings[device]);
}

CUresult cpu_cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device)
{
    REQUIRE(config <= CU_FUNC_CACHE_PREFER_EQUAL, INVALID_VALUE);
    return check_kernel(kernel, device);
}
