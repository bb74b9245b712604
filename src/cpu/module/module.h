// A module is a program with its variables, in one context. A function is one of its kernels.
#pragma once

#include "cpu/context.h"
#include "cpu/module/program.h"

struct CUmod_st {
    Object object;
    Program *program;
    Variables variables; // the addresses include those of the managed ones

    pthread_mutex_t lock;  // for making functions, and for changing their settings
    CUfunction *functions; // by index, and made when they are first asked for

    _Atomic CUlibrary library; // that it was made for, or NULL
    LIST_ENTRY(CUmod_st) library_link;
};

// A kernel is compiled for each of its first few block shapes, and then once for all others.
enum { MAX_VARIANTS = 8 };

typedef struct Variant {
    uint32_t block[3];
    Code code;
} Variant;

typedef struct FunctionSettings {
    atomic_uint max_dynamic_shared_bytes;
    atomic_int shared_carveout;
} FunctionSettings;

struct CUfunc_st {
    Object object;
    CUmodule module;
    const PtxFunction *ptx;
    FunctionSettings settings;
    atomic_bool has_own_settings; // otherwise those of its library's kernel count

    pthread_mutex_t lock; // for adding code; finding it takes none
    atomic_uint variant_count;
    Variant variants[MAX_VARIANTS + 1];

    struct KeptLaunch *kept_launch; // for the calls that build a launch step by step
};

CUresult module_new(CUmodule *made, CUcontext context, Program *program);
CUresult module_check(CUmodule module);
CUresult module_function(CUfunction *function, CUmodule module, const PtxFunction *kernel);

// A CUkernel may stand for a function: that of `context`, or of the current one if that is NULL.
CUresult function_resolve(CUfunction *function, CUcontext context);
CUresult function_new(CUfunction *made, CUmodule module, const PtxFunction *kernel);
CUresult function_code(CUfunction function, const uint32_t block[3], const CpuKernel **code);
const FunctionSettings *function_settings(CUfunction function);

// For functions and for the kernels of libraries alike.
unsigned max_block_threads(const PtxFunction *kernel);
FunctionSettings default_settings(const PtxFunction *kernel);
CUresult attribute_get(int *value, CUfunction_attribute attribute, const Program *program,
                       const PtxFunction *kernel, const FunctionSettings *settings);
CUresult attribute_set(CUfunction_attribute attribute, int value, const PtxFunction *kernel,
                       FunctionSettings *settings);

// How many such blocks a multiprocessor holds at once.
unsigned function_occupancy(CUfunction function, unsigned threads, size_t dynamic_shared_bytes);

// Libraries.
bool is_kernel_handle(const void *handle);
CUresult kernel_function(CUfunction *function, CUkernel kernel, CUcontext context);
const FunctionSettings *library_settings(CUfunction function); // NULL if there are none
void library_forget(CUmodule module);
