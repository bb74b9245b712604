// The built-in variables: threadIdx, blockIdx, blockDim, gridDim and warpSize.
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __CUDA__

#include "heddle/device/common.h"

// Each variable is an empty object whose members read a special register.
#define __HEDDLE_AXIS(sreg, axis)                          \
    __declspec(property(get = read_##axis)) unsigned axis; \
    static __HEDDLE_DEVICE_FN unsigned read_##axis()       \
    {                                                      \
        return __nvvm_read_ptx_sreg_##sreg##_##axis();     \
    }

#define __HEDDLE_BUILTIN_VARIABLE(name, sreg)     \
    struct __heddle_##name {                      \
        __HEDDLE_AXIS(sreg, x)                    \
        __HEDDLE_AXIS(sreg, y)                    \
        __HEDDLE_AXIS(sreg, z)                    \
        __HEDDLE_DEVICE_FN operator uint3() const \
        {                                         \
            return {x, y, z};                     \
        }                                         \
        __HEDDLE_DEVICE_FN operator dim3() const  \
        {                                         \
            return {x, y, z};                     \
        }                                         \
    };                                            \
    constexpr __heddle_##name name = {}

__HEDDLE_BUILTIN_VARIABLE(threadIdx, tid);
__HEDDLE_BUILTIN_VARIABLE(blockIdx, ctaid);
__HEDDLE_BUILTIN_VARIABLE(blockDim, ntid);
__HEDDLE_BUILTIN_VARIABLE(gridDim, nctaid);
constexpr int warpSize = 32;

#undef __HEDDLE_BUILTIN_VARIABLE
#undef __HEDDLE_AXIS

#else

// Declarations alone, for editors and for host compilers that read a kernel's header.
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#endif
#endif
