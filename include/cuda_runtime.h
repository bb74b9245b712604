// The CUDA runtime API, with the overloads that C++ adds to it.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#pragma GCC system_header

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
extern "C++" {
#include "heddle/runtime/overloads.h"
#include "surface_functions.h"
#include "texture_fetch_functions.h"
}
#endif

#endif
