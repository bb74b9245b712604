// The CUDA driver API. Its entry points are the rows of heddle/driver/functions.def.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#pragma GCC system_header

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
#ifndef CUDAAPI
#define CUDAAPI
#endif
#define CUDA_CB

#include "heddle/driver/graphs.h"
#include "heddle/driver/textures.h"
#include "heddle/pairs.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_TWIN(suffix) suffix
#else
#define __HEDDLE_TWIN(suffix)
#endif

// A name binds to the symbol of its version, and a versioned symbol can also be called directly.
#define __HEDDLE_DECLARE(name, symbol, ...) \
    CUresult name(__HEDDLE_PARAMETERS(__VA_ARGS__)) __asm__(symbol);
#define __HEDDLE_VERSIONED(...)
#define __HEDDLE_VERSIONED_v2 __HEDDLE_DECLARE
#define __HEDDLE_VERSIONED_v3 __HEDDLE_DECLARE
#define __HEDDLE_VERSIONED_v4 __HEDDLE_DECLARE
#define __HEDDLE_ENTRY(identifier, name, version, twin, ...)       \
    __HEDDLE_DECLARE(identifier, #name #version twin, __VA_ARGS__) \
    __HEDDLE_VERSIONED##version(name##version, #name #version twin, __VA_ARGS__)

#define CU_CALL(name, version, ...) __HEDDLE_ENTRY(name, name, version, , __VA_ARGS__)
#define CU_QUEUED(name, version, ...) \
    __HEDDLE_ENTRY(name, name, version, __HEDDLE_TWIN("_ptsz"), __VA_ARGS__)
#define CU_BLOCKING(name, version, ...) \
    __HEDDLE_ENTRY(name, name, version, __HEDDLE_TWIN("_ptds"), __VA_ARGS__)
#include "heddle/driver/functions.def"

#define CU_VARIANT(name, version, first, end, ...) \
    __HEDDLE_ENTRY(__##name##version, name, version, , __VA_ARGS__)
#define CU_QUEUED_VARIANT(name, version, first, end, ...) \
    __HEDDLE_ENTRY(__##name##version, name, version, __HEDDLE_TWIN("_ptsz"), __VA_ARGS__)
#include "heddle/driver/variants.def"

#ifdef __cplusplus
}
#endif

#include "heddle/driver/older.h"

#endif
