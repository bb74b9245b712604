// Types for the pointers that cuGetProcAddress returns: PFN_cuInit, and so on for the current form
// of every entry point.
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H
#pragma GCC system_header

#include "cuda.h"

#define CU_CALL(name, version, ...) \
    typedef CUresult (*PFN_##name)(__HEDDLE_PARAMETERS(__VA_ARGS__));
#include "heddle/driver/functions.def"

typedef PFN_cuGetProcAddress PFN_cuGetProcAddress_v12000;
typedef PFN_cuTensorMapEncodeTiled PFN_cuTensorMapEncodeTiled_v12000;

#endif
