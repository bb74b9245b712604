// Everything that the runtime exports. In the static library these stay hidden, so a shared
// library that links it keeps its copy to itself.
#include "runtime/references.h"
#include "runtime/registry.h"

#ifdef STATIC_RUNTIME
#undef EXPORT
#define EXPORT
// Each object from heddle-cc defines it.
extern const char __heddle_tree[] __attribute__((weak, visibility("default")));
#define RECORDED_TREE __heddle_tree
#else
// The driver lies beside the shared runtime. To take a library's symbol would pin that library.
#define RECORDED_TREE NULL
#endif

const char *recorded_tree(void)
{
    return RECORDED_TREE;
}

static cudaError_t record(Status status)
{
    // "Not ready" is an answer, not a failure.
    if (status != cudaSuccess && status != cudaErrorNotReady)
        this_thread.last_error = status;
    return status;
}

// The table's `how` column: what prepares a call, and what makes it.
#define PREPARE_OWN enter_context()
#define PREPARE_AS(function) enter_context()
#define PREPARE_GLOBAL_OWN start_driver()
#define PREPARE_GLOBAL_AS(function) start_driver()
#define PREPARE_EARLY cudaSuccess
#define CALLEE_OWN(name) rt_##name
#define CALLEE_GLOBAL_OWN CALLEE_OWN
#define CALLEE_EARLY CALLEE_OWN
#define CALLEE_AS(function) ((void (*)(void))driver()->function) WITHOUT_NAME
#define CALLEE_GLOBAL_AS CALLEE_AS
#define WITHOUT_NAME(name)

#define CUDA_CALL(name, how, ...)                                                  \
    EXPORT cudaError_t name(__HEDDLE_PARAMETERS(__VA_ARGS__))                      \
    {                                                                              \
        typedef Status (*Body)(__HEDDLE_PARAMETERS(__VA_ARGS__));                  \
        Status outcome = PREPARE_##how;                                            \
        if (outcome == cudaSuccess)                                                \
            outcome = ((Body)CALLEE_##how(name))(__HEDDLE_ARGUMENTS(__VA_ARGS__)); \
        return record(outcome);                                                    \
    }

#define WITH_TWIN(name, twin, how, ...)                              \
    CUDA_CALL(name, how, __VA_ARGS__)                                \
    EXPORT cudaError_t twin(__HEDDLE_PARAMETERS(__VA_ARGS__))        \
    {                                                                \
        this_thread.default_stream = STREAM_PER_THREAD;              \
        cudaError_t outcome = name(__HEDDLE_ARGUMENTS(__VA_ARGS__)); \
        this_thread.default_stream = STREAM_LEGACY;                  \
        return outcome;                                              \
    }
#define CUDA_QUEUED(name, ...) WITH_TWIN(name, name##_ptsz, __VA_ARGS__)
#define CUDA_BLOCKING(name, ...) WITH_TWIN(name, name##_ptds, __VA_ARGS__)

#include <heddle/runtime/functions.def>

// Errors and versions

EXPORT cudaError_t cudaPeekAtLastError(void)
{
    return this_thread.last_error;
}

EXPORT cudaError_t cudaGetLastError(void)
{
    cudaError_t error = this_thread.last_error;
    this_thread.last_error = cudaSuccess;
    return error;
}

static const char UNKNOWN_CODE[] = "unrecognized error code";

EXPORT const char *cudaGetErrorName(cudaError_t error)
{
    switch (error) {
#define __HEDDLE_RUNTIME_ERROR(code, number, text) \
    case code: return #code;
#include <heddle/errors.def>
    }
    return UNKNOWN_CODE;
}

EXPORT const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
#define __HEDDLE_RUNTIME_ERROR(code, number, text) \
    case code: return text;
#include <heddle/errors.def>
    }
    return UNKNOWN_CODE;
}

EXPORT cudaError_t cudaRuntimeGetVersion(int *version)
{
    if (!version)
        return cudaErrorInvalidValue;
    *version = CUDART_VERSION;
    return cudaSuccess;
}

EXPORT cudaError_t cudaDriverGetVersion(int *version)
{
    if (!version)
        return cudaErrorInvalidValue;
    *version = 0; // which says that there is no driver
    start_driver();
    return driver()->cuDriverGetVersion ? (cudaError_t)driver()->cuDriverGetVersion(version)
                                        : cudaSuccess;
}

EXPORT struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                          enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

// What the compiler calls for <<<...>>>. It is a stack because working out a launch's arguments
// may launch another kernel, and a ring so that configurations which an exception abandoned do no
// harm.

typedef struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} Configuration;

enum { MAX_NESTED_LAUNCHES = 16 };
static _Thread_local Configuration configurations[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned configuration_count;

EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream)
{
    configurations[configuration_count++ % MAX_NESTED_LAUNCHES] =
        (Configuration){grid, block, shared_bytes, stream};
    return 0;
}

EXPORT unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                                 cudaStream_t stream)
{
    return __cudaPushCallConfiguration(grid, block, shared_bytes,
                                       stream ? stream : cudaStreamPerThread);
}

// A kernel that is called like a function finds none, and its launch fails on the empty grid.
EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream)
{
    Configuration top = {0};
    Status status = configuration_count ? cudaSuccess : cudaErrorMissingConfiguration;
    if (status == cudaSuccess)
        top = configurations[--configuration_count % MAX_NESTED_LAUNCHES];
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    return record(status);
}

// What the compiler calls when a program or library is loaded and unloaded

typedef struct CodeWrapper {
    int magic, version;
    const void *code;
} CodeWrapper;

#define UNUSED __attribute__((unused))

EXPORT Module *__cudaRegisterFatBinary(const CodeWrapper *wrapper)
{
    return registry_add_module(wrapper->code);
}

// Nothing is left to do here, since code is loaded when it is first used.
EXPORT void __cudaRegisterFatBinaryEnd(UNUSED Module *module) {}

EXPORT void __cudaUnregisterFatBinary(Module *module)
{
    registry_remove_module(module, forget_texture_reference);
}

// The compiler passes more arguments to these than they need.

EXPORT void __cudaRegisterFunction(Module *module, const void *stub, UNUSED char *address,
                                   const char *name)
{
    registry_add_symbol(module, (SymbolInfo){SYMBOL_KERNEL, stub, name, false});
}

EXPORT void __cudaRegisterVar(Module *module, const void *shadow, UNUSED char *address,
                              const char *name)
{
    registry_add_symbol(module, (SymbolInfo){SYMBOL_VARIABLE, shadow, name, false});
}

EXPORT void __cudaRegisterTexture(Module *module, const void *reference, UNUSED char *address,
                                  const char *name, UNUSED int type, int read_mode)
{
    registry_add_symbol(module, (SymbolInfo){SYMBOL_TEXTURE, reference, name,
                                             read_mode == cudaReadModeNormalizedFloat});
}

EXPORT void __cudaRegisterSurface(Module *module, const void *reference, UNUSED char *address,
                                  const char *name)
{
    registry_add_symbol(module, (SymbolInfo){SYMBOL_SURFACE, reference, name, false});
}

// What the compiler calls for each use of a __managed__ variable in host code.
EXPORT void *__heddleManagedAddress(const void *shadow)
{
    void *pointer = (void *)shadow;
    record(registry_find_managed(shadow, &pointer));
    return pointer;
}
