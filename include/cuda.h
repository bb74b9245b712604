// The CUDA driver API. Its entry points are the rows of heddle/driver/functions.def.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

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

// A name binds to the symbol of its current version, which can also be called directly.
#define __HEDDLE_DECLARE(name, symbol, ...) \
    CUresult name(__HEDDLE_PARAMETERS(__VA_ARGS__)) __asm__(symbol);
#define __HEDDLE_DECLARE_VERSION(name, ...)
#define __HEDDLE_DECLARE_VERSION_v2(name, ...) CUresult name(__HEDDLE_PARAMETERS(__VA_ARGS__));
#define __HEDDLE_DECLARE_VERSION_v3 __HEDDLE_DECLARE_VERSION_v2
#define __HEDDLE_DECLARE_VERSION_v4 __HEDDLE_DECLARE_VERSION_v2
#define CU_CALL(name, version, ...)                     \
    __HEDDLE_DECLARE(name, #name #version, __VA_ARGS__) \
    __HEDDLE_DECLARE_VERSION##version(name##version, __VA_ARGS__)
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CU_QUEUED(name, version, ...)                           \
    __HEDDLE_DECLARE(name, #name #version "_ptsz", __VA_ARGS__) \
    __HEDDLE_DECLARE_VERSION##version(name##version, __VA_ARGS__)
#define CU_BLOCKING(name, version, ...)                         \
    __HEDDLE_DECLARE(name, #name #version "_ptds", __VA_ARGS__) \
    __HEDDLE_DECLARE_VERSION##version(name##version, __VA_ARGS__)
#endif
#include "heddle/driver/functions.def"

#ifdef __cplusplus
}
#endif

#endif
