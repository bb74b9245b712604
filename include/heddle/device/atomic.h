// Atomic functions, each for the device, for the block (_block) and for the system (_system).
//
// All are relaxed. The device's forms are LLVM atomics, so that the compiler can tell shared memory
// from global. The others are asm, since LLVM drops or mistranslates their scopes.
#ifndef HEDDLE_DEVICE_ATOMIC_H
#define HEDDLE_DEVICE_ATOMIC_H

#include "../../vector_types.h"
#include "common.h"

#define __HEDDLE_SCOPED_ATOMIC(Value, name, scope, operation, reg) \
    __HEDDLE_OVERLOAD Value name(Value *address, Value value)      \
    {                                                              \
        Value old;                                                 \
        asm volatile("atom" scope "." operation " %0, [%1], %2;"   \
                     : "=" reg(old)                                \
                     : "l"(address), reg(value)                    \
                     : "memory");                                  \
        return old;                                                \
    }

#define __HEDDLE_ATOMIC(Value, name, operation, reg, result)            \
    __HEDDLE_OVERLOAD Value name(Value *address, Value value)           \
    {                                                                   \
        return result;                                                  \
    }                                                                   \
    __HEDDLE_SCOPED_ATOMIC(Value, name##_block, ".cta", operation, reg) \
    __HEDDLE_SCOPED_ATOMIC(Value, name##_system, ".sys", operation, reg)

#define __HEDDLE_FETCH(operation) \
    __scoped_atomic_##operation(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

#define __HEDDLE_INTEGER_ATOMICS(Value, sign, bits, reg)                                \
    __HEDDLE_ATOMIC(Value, atomicMin, "min." sign bits, reg, __HEDDLE_FETCH(fetch_min)) \
    __HEDDLE_ATOMIC(Value, atomicMax, "max." sign bits, reg, __HEDDLE_FETCH(fetch_max)) \
    __HEDDLE_ATOMIC(Value, atomicAnd, "and.b" bits, reg, __HEDDLE_FETCH(fetch_and))     \
    __HEDDLE_ATOMIC(Value, atomicOr, "or.b" bits, reg, __HEDDLE_FETCH(fetch_or))        \
    __HEDDLE_ATOMIC(Value, atomicXor, "xor.b" bits, reg, __HEDDLE_FETCH(fetch_xor))     \
    __HEDDLE_ATOMIC(Value, atomicAdd, "add.u" bits, reg, __HEDDLE_FETCH(fetch_add))     \
    __HEDDLE_ATOMIC(Value, atomicExch, "exch.b" bits, reg, __HEDDLE_FETCH(exchange_n))

__HEDDLE_INTEGER_ATOMICS(int, "s", "32", "r")
__HEDDLE_INTEGER_ATOMICS(unsigned, "u", "32", "r")
__HEDDLE_INTEGER_ATOMICS(long long, "s", "64", "l")
__HEDDLE_INTEGER_ATOMICS(unsigned long long, "u", "64", "l")
__HEDDLE_ATOMIC(unsigned, atomicInc, "inc.u32", "r", __nvvm_atom_inc_gen_ui(address, value))
__HEDDLE_ATOMIC(unsigned, atomicDec, "dec.u32", "r", __nvvm_atom_dec_gen_ui(address, value))
__HEDDLE_ATOMIC(float, atomicAdd, "add.f32", "f", __HEDDLE_FETCH(fetch_add))
__HEDDLE_ATOMIC(double, atomicAdd, "add.f64", "d", __HEDDLE_FETCH(fetch_add))
__HEDDLE_ATOMIC(float, atomicExch, "exch.b32", "f",
                __heddle::bit_cast<float>(atomicExch(reinterpret_cast<int *>(address),
                                                     __heddle::bit_cast<int>(value))))

#define __HEDDLE_SCOPED_CAS(Value, name, scope, bits, reg)                    \
    __HEDDLE_OVERLOAD Value name(Value *address, Value expected, Value value) \
    {                                                                         \
        Value old;                                                            \
        asm volatile("atom" scope ".cas.b" bits " %0, [%1], %2, %3;"          \
                     : "=" reg(old)                                           \
                     : "l"(address), reg(expected), reg(value)                \
                     : "memory");                                             \
        return old;                                                           \
    }

#define __HEDDLE_CAS(Value, bits, reg)                                                         \
    __HEDDLE_OVERLOAD Value atomicCAS(Value *address, Value expected, Value value)             \
    {                                                                                          \
        __scoped_atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, \
                                           __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);           \
        return expected;                                                                       \
    }                                                                                          \
    __HEDDLE_SCOPED_CAS(Value, atomicCAS_block, ".cta", bits, reg)                             \
    __HEDDLE_SCOPED_CAS(Value, atomicCAS_system, ".sys", bits, reg)

__HEDDLE_CAS(int, "32", "r")
__HEDDLE_CAS(unsigned, "32", "r")
__HEDDLE_CAS(unsigned long long, "64", "l")
// LLVM would widen this one to a loop over the neighbouring bytes.
__HEDDLE_SCOPED_CAS(unsigned short, atomicCAS, "", "16", "h")

// The forms made of atomicAdd. A vector's elements are atomic one by one, as CUDA defines them.
#define __HEDDLE_DERIVED_ATOMICS(sub, add)                                                       \
    __HEDDLE_OVERLOAD int sub(int *address, int value)                                           \
    {                                                                                            \
        return add(address, int(-unsigned(value)));                                              \
    }                                                                                            \
    __HEDDLE_OVERLOAD unsigned sub(unsigned *address, unsigned value)                            \
    {                                                                                            \
        return add(address, -value);                                                             \
    }                                                                                            \
    __HEDDLE_OVERLOAD float2 add(float2 *address, float2 value)                                  \
    {                                                                                            \
        return {add(&address->x, value.x), add(&address->y, value.y)};                           \
    }                                                                                            \
    __HEDDLE_OVERLOAD float4 add(float4 *address, float4 value)                                  \
    {                                                                                            \
        return {add(&address->x, value.x), add(&address->y, value.y), add(&address->z, value.z), \
                add(&address->w, value.w)};                                                      \
    }

__HEDDLE_DERIVED_ATOMICS(atomicSub, atomicAdd)
__HEDDLE_DERIVED_ATOMICS(atomicSub_block, atomicAdd_block)
__HEDDLE_DERIVED_ATOMICS(atomicSub_system, atomicAdd_system)

#undef __HEDDLE_DERIVED_ATOMICS
#undef __HEDDLE_CAS
#undef __HEDDLE_SCOPED_CAS
#undef __HEDDLE_INTEGER_ATOMICS
#undef __HEDDLE_FETCH
#undef __HEDDLE_ATOMIC
#undef __HEDDLE_SCOPED_ATOMIC

#endif
