// Address spaces, and loads and stores with cache hints.
#ifndef HEDDLE_DEVICE_MEMORY_H
#define HEDDLE_DEVICE_MEMORY_H

#include "common.h"

// `number` is LLVM's for the space.
#define __HEDDLE_ADDRESS_SPACE(Name, name, ptx_name, number)                                \
    __HEDDLE_DEVICE_FN unsigned __is##Name(const void *pointer)                             \
    {                                                                                       \
        return __nvvm_isspacep_##ptx_name(pointer);                                         \
    }                                                                                       \
    __HEDDLE_DEVICE_FN __SIZE_TYPE__ __cvta_generic_to_##name(const void *pointer)          \
    {                                                                                       \
        return (__SIZE_TYPE__)(const __attribute__((address_space(number))) void *)pointer; \
    }                                                                                       \
    __HEDDLE_DEVICE_FN void *__cvta_##name##_to_generic(__SIZE_TYPE__ address)              \
    {                                                                                       \
        return (void *)(__attribute__((address_space(number))) void *)address;              \
    }

__HEDDLE_ADDRESS_SPACE(Global, global, global, 1)
__HEDDLE_ADDRESS_SPACE(Shared, shared, shared, 3)
__HEDDLE_ADDRESS_SPACE(Constant, constant, const, 4)
__HEDDLE_ADDRESS_SPACE(Local, local, local, 5)
#undef __HEDDLE_ADDRESS_SPACE

__HEDDLE_DEVICE_FN unsigned __isGridConstant(const void *pointer)
{
    unsigned result;
    asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
        : "=r"(result)
        : "l"(pointer));
    return result;
}

namespace __heddle
{

// An access is chosen by its size alone: every type that takes hints is aligned to its size.
template <int size> struct Access;

#define __HEDDLE_LOAD(hint, type, operands, address, ...)                    \
    __HEDDLE_DEVICE_FN void load_##hint(const void *pointer)                 \
    {                                                                        \
        asm volatile("ld.global." #hint type " " operands ", [" address "];" \
                     : __VA_ARGS__                                           \
                     : "l"(pointer)                                          \
                     : "memory");                                            \
    }

#define __HEDDLE_STORE(hint, type, operands, address, ...)                                  \
    __HEDDLE_DEVICE_FN void store_##hint(void *pointer) const                               \
    {                                                                                       \
        asm volatile("st.global." #hint type " [" address "], " operands ";" ::__VA_ARGS__, \
                     "l"(pointer)                                                           \
                     : "memory");                                                           \
    }

#define __HEDDLE_ONE(reg) reg(bits)
#define __HEDDLE_FOUR(reg) reg(bits.x), reg(bits.y), reg(bits.z), reg(bits.w)

#define __HEDDLE_ACCESS(size, Bits, Stored, ldg, type, operands, address, EACH, reg) \
    template <> struct Access<size> {                                                \
        Bits bits;                                                                   \
        __HEDDLE_DEVICE_FN void load_g(const void *pointer)                          \
        {                                                                            \
            bits = __nvvm_ldg_##ldg(static_cast<const Stored *>(pointer));           \
        }                                                                            \
        __HEDDLE_LOAD(ca, type, operands, address, EACH("=" reg))                    \
        __HEDDLE_LOAD(cg, type, operands, address, EACH("=" reg))                    \
        __HEDDLE_LOAD(cs, type, operands, address, EACH("=" reg))                    \
        __HEDDLE_LOAD(lu, type, operands, address, EACH("=" reg))                    \
        __HEDDLE_LOAD(cv, type, operands, address, EACH("=" reg))                    \
        __HEDDLE_STORE(wb, type, operands, address, EACH(reg))                       \
        __HEDDLE_STORE(cg, type, operands, address, EACH(reg))                       \
        __HEDDLE_STORE(cs, type, operands, address, EACH(reg))                       \
        __HEDDLE_STORE(wt, type, operands, address, EACH(reg))                       \
    }

using Word4 = unsigned __attribute__((ext_vector_type(4)));

__HEDDLE_ACCESS(1, unsigned short, unsigned char, uc, ".u8", "%0", "%1", __HEDDLE_ONE, "h");
__HEDDLE_ACCESS(2, unsigned short, unsigned short, us, ".b16", "%0", "%1", __HEDDLE_ONE, "h");
__HEDDLE_ACCESS(4, unsigned, unsigned, ui, ".b32", "%0", "%1", __HEDDLE_ONE, "r");
__HEDDLE_ACCESS(8, unsigned long long, unsigned long long, ull, ".b64", "%0", "%1", __HEDDLE_ONE,
                "l");
__HEDDLE_ACCESS(16, Word4, Word4, ui4, ".v4.b32", "{%0, %1, %2, %3}", "%4", __HEDDLE_FOUR, "r");

#undef __HEDDLE_ACCESS
#undef __HEDDLE_FOUR
#undef __HEDDLE_ONE
#undef __HEDDLE_STORE
#undef __HEDDLE_LOAD

template <class Value>
using IfAccessible = EnableIf<sizeof(Value) <= 16 && alignof(Value) == sizeof(Value), Value>;

} // namespace __heddle

// Any type will do whose alignment allows one access.
#define __HEDDLE_HINTED_LOAD(hint)                                                 \
    template <class Value, class = __heddle::IfAccessible<Value>>                  \
    __HEDDLE_DEVICE_FN Value __ld##hint(const Value *pointer)                      \
    {                                                                              \
        __heddle::Access<sizeof(Value)> access;                                    \
        access.load_##hint(pointer);                                               \
        Value value;                                                               \
        __builtin_memcpy(static_cast<void *>(&value), &access.bits, sizeof value); \
        return value;                                                              \
    }

#define __HEDDLE_HINTED_STORE(hint)                                                         \
    template <class Value>                                                                  \
    __HEDDLE_DEVICE_FN void __st##hint(Value *pointer, __heddle::IfAccessible<Value> value) \
    {                                                                                       \
        __heddle::Access<sizeof(Value)> access = {};                                        \
        __builtin_memcpy(&access.bits, &value, sizeof value);                               \
        access.store_##hint(pointer);                                                       \
    }

__HEDDLE_HINTED_LOAD(g)
__HEDDLE_HINTED_LOAD(ca)
__HEDDLE_HINTED_LOAD(cg)
__HEDDLE_HINTED_LOAD(cs)
__HEDDLE_HINTED_LOAD(lu)
__HEDDLE_HINTED_LOAD(cv)
__HEDDLE_HINTED_STORE(wb)
__HEDDLE_HINTED_STORE(cg)
__HEDDLE_HINTED_STORE(cs)
__HEDDLE_HINTED_STORE(wt)

#undef __HEDDLE_HINTED_STORE
#undef __HEDDLE_HINTED_LOAD

#endif
