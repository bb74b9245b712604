// NVRTC: compiles CUDA source to PTX while a program runs. Link with -lnvrtc.
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// In the order of their values, from 0.
#define __HEDDLE_NVRTC_RESULTS(X)                        \
    X(NVRTC_SUCCESS)                                     \
    X(NVRTC_ERROR_OUT_OF_MEMORY)                         \
    X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE)              \
    X(NVRTC_ERROR_INVALID_INPUT)                         \
    X(NVRTC_ERROR_INVALID_PROGRAM)                       \
    X(NVRTC_ERROR_INVALID_OPTION)                        \
    X(NVRTC_ERROR_COMPILATION)                           \
    X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)             \
    X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
    X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)   \
    X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)             \
    X(NVRTC_ERROR_INTERNAL_ERROR)                        \
    X(NVRTC_ERROR_TIME_FILE_WRITE_FAILED)                \
    X(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED)               \
    X(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED)             \
    X(NVRTC_ERROR_PCH_CREATE)                            \
    X(NVRTC_ERROR_CANCELLED)                             \
    X(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED)

#define __HEDDLE_NVRTC_ENUMERATOR(name) name,
typedef enum { __HEDDLE_NVRTC_RESULTS(__HEDDLE_NVRTC_ENUMERATOR) } nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *capabilities);

// The strings are copied. `#include` finds each of `headers` by its entry in `header_names`.
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options);

// Before compiling, asks for the symbol of a kernel ("f<int>") or of a variable ("&v").
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol);

// The size of a text includes its NUL.
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *out);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *out);

// Heddle's container of the PTX. It is empty unless the architecture was an sm_ one.
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *out);

// Always empty, since the options that ask for them are refused.
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *out);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *out);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
