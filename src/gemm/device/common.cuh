// What all the kernels use: address spaces, element types, and the order between launches.
#pragma once

#include "gemm/arguments.h"

#include <type_traits>

#define GEMM_INLINE __device__ __forceinline__
// For lambdas. Behind a call, the sums would have to leave their registers.
#define INLINED __attribute__((always_inline))
#define UNROLLED(...) _Pragma("unroll") for (__VA_ARGS__)
#define ROLLED(...) _Pragma("unroll 1") for (__VA_ARGS__)

// Line tables would double the text.
#define GEMM_KERNEL(...) \
    extern "C" __global__ __attribute__((nodebug)) void __launch_bounds__(__VA_ARGS__)

// The copy engine reads the maps where the launch put them. Taking a parameter's address would make
// a copy, since Clang 19 lacks __grid_constant__.
#define GEMM_FIRST_PARAMETER(kernel, address) \
    asm("mov.u64 %0, " #kernel "_param_0; cvta.param.u64 %0, %0;" : "=l"(address))

namespace gemm
{

constexpr int WARP = 32;
constexpr bool IS_HOPPER = __CUDA_ARCH_LIST__ == 900;

using Half = _Float16;
using Bfloat = __bf16;

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
template <class T> using InGlobal = __attribute__((address_space(1))) T;
template <class T> using InShared = __attribute__((address_space(3))) T;

using SharedAddress = uint32_t;

template <class T> GEMM_INLINE InGlobal<T> &global(CUdeviceptr address)
{
    return *(InGlobal<T> *)address;
}

template <class T> GEMM_INLINE InShared<T> &shared(SharedAddress address)
{
    return *(InShared<T> *)(uintptr_t)address;
}

GEMM_INLINE SharedAddress dynamic_shared_memory()
{
    extern __shared__ __align__(GEMM_CHUNK_BYTES) char gemm_memory[];
    return __cvta_generic_to_shared(gemm_memory);
}

GEMM_INLINE uint32_t lane()
{
    return threadIdx.x % WARP;
}

template <class T> constexpr cudaDataType TYPE_OF = CUDA_R_32F;
template <> constexpr cudaDataType TYPE_OF<double> = CUDA_R_64F;
template <> constexpr cudaDataType TYPE_OF<Half> = CUDA_R_16F;
template <> constexpr cudaDataType TYPE_OF<Bfloat> = CUDA_R_16BF;
template <> constexpr cudaDataType TYPE_OF<int8_t> = CUDA_R_8I;
template <> constexpr cudaDataType TYPE_OF<int32_t> = CUDA_R_32I;

template <GemmMath MATH>
using SumOf = std::conditional_t<MATH == GEMM_F64, double,
                                 std::conditional_t<MATH == GEMM_I8, int32_t, float>>;

// The types that a value may have in memory, of which an argument names one.
template <class First, class... Rest> struct OneOf {
    // Calls `action` with a zero of that type.
    template <class Action> static GEMM_INLINE void visit(cudaDataType type, Action action)
    {
        if constexpr (sizeof...(Rest) > 0)
            if (type != TYPE_OF<First>)
                return OneOf<Rest...>::visit(type, action);
        action(First());
    }
};

template <class T> GEMM_INLINE T value_of(const GemmScalar &scalar)
{
    if (!scalar.address)
        return T(scalar.value);
    if (std::is_same_v<T, float> && scalar.type == CUDA_R_16F)
        return T(global<Half>(scalar.address));
    return global<T>(scalar.address);
}

// Where matrix `index` of a batch begins.
GEMM_INLINE CUdeviceptr address_of(const GemmOperand &operand, uint32_t index, int element_bytes)
{
    const GemmMatrix &matrix = operand.matrix;
    return operand.is_pointer_array
               ? global<CUdeviceptr>(matrix.address + index * sizeof(CUdeviceptr))
               : matrix.address + index * matrix.stride * element_bytes;
}

// On Hopper a kernel may start before the one ahead of it has ended, which hides a launch's
// latency. It calls this before it touches global memory, and so lets the next one start too.
GEMM_INLINE void follow_previous_kernel()
{
    if constexpr (IS_HOPPER)
        asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
}

} // namespace gemm
