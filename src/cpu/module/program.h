// PTX that has been checked, and that modules in any context may share.
#pragma once

#include "cpu/memory/storage.h"
#include "cpu/module/code.h"
#include "ptx/module.h"

// A set of a program's variables in memory.
typedef struct Variables {
    Storage storage;
    uint64_t *addresses; // by index; of a texture or surface reference, its handle
} Variables;

typedef struct Program {
    PtxModule *ptx;
    Source source;
    uint64_t constant_bytes;
    atomic_uint references;
    Variables managed; // one set for all contexts, made with the first module
} Program;

// Where the caller's JIT options want errors to go.
typedef struct ErrorLog {
    char *text;
    size_t capacity;
    void **length;
} ErrorLog;

// Answers the options that ask for something. The others tune a GPU's compiler, and are hints.
CUresult jit_options_read(ErrorLog *log, unsigned count, const CUjit_option *options,
                          void **values);

// Writes to the log, or to standard error if there is none, and returns `error`.
CUresult jit_fail(const ErrorLog *log, CUresult error, const char *format, ...) PRINTF_LIKE(3);

CUresult parse_error_code(const PtxError *error);

CUresult program_load(Program **program, const void *image, const ErrorLog *log);
void program_release(Program *program);
unsigned program_kernel_count(const Program *program);

static inline bool is_reference(const PtxVariable *variable)
{
    return variable->type == PTX_TEXREF || variable->type == PTX_SURFREF;
}

static inline bool is_device_variable(const PtxVariable *variable)
{
    return variable->space != PTX_SPACE_SHARED && variable->linkage != PTX_EXTERN &&
           !is_reference(variable);
}

static inline bool is_launchable(const PtxFunction *function)
{
    return function && function->is_kernel && function->is_defined;
}

// Accepts a set that is only partly made.
void variables_release(Variables *variables, const PtxModule *ptx, bool are_managed);

CUresult parameter_place(const PtxFunction *kernel, size_t index, size_t *offset, size_t *size);
