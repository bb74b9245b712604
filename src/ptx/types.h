// PTX's types and state spaces.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum PtxTypeClass {
    PTX_CLASS_NONE,
    PTX_CLASS_PREDICATE,
    PTX_CLASS_BITS,
    PTX_CLASS_UNSIGNED,
    PTX_CLASS_SIGNED,
    PTX_CLASS_FLOAT,
    PTX_CLASS_OPAQUE,
} PtxTypeClass;

// X(NAME, spelling, class, bits, the type of each half of a packed pair)
#define PTX_TYPES(X)                           \
    X(PRED, "pred", PREDICATE, 1, PRED)        \
    X(B1, "b1", BITS, 1, B1)                   \
    X(B8, "b8", BITS, 8, B8)                   \
    X(B16, "b16", BITS, 16, B16)               \
    X(B32, "b32", BITS, 32, B32)               \
    X(B64, "b64", BITS, 64, B64)               \
    X(B128, "b128", BITS, 128, B128)           \
    X(U2, "u2", UNSIGNED, 2, U2)               \
    X(U4, "u4", UNSIGNED, 4, U4)               \
    X(U8, "u8", UNSIGNED, 8, U8)               \
    X(U16, "u16", UNSIGNED, 16, U16)           \
    X(U32, "u32", UNSIGNED, 32, U32)           \
    X(U64, "u64", UNSIGNED, 64, U64)           \
    X(U16X2, "u16x2", UNSIGNED, 32, U16)       \
    X(S2, "s2", SIGNED, 2, S2)                 \
    X(S4, "s4", SIGNED, 4, S4)                 \
    X(S8, "s8", SIGNED, 8, S8)                 \
    X(S16, "s16", SIGNED, 16, S16)             \
    X(S32, "s32", SIGNED, 32, S32)             \
    X(S64, "s64", SIGNED, 64, S64)             \
    X(S16X2, "s16x2", SIGNED, 32, S16)         \
    X(F16, "f16", FLOAT, 16, F16)              \
    X(F16X2, "f16x2", FLOAT, 32, F16)          \
    X(BF16, "bf16", FLOAT, 16, BF16)           \
    X(BF16X2, "bf16x2", FLOAT, 32, BF16)       \
    X(TF32, "tf32", FLOAT, 32, TF32)           \
    X(F32, "f32", FLOAT, 32, F32)              \
    X(F64, "f64", FLOAT, 64, F64)              \
    X(TEXREF, "texref", OPAQUE, 64, TEXREF)    \
    X(SURFREF, "surfref", OPAQUE, 64, SURFREF) \
    X(SAMPLERREF, "samplerref", OPAQUE, 64, SAMPLERREF)

typedef enum __attribute__((packed)) PtxType {
    PTX_NO_TYPE,
#define X(name, ...) PTX_##name,
    PTX_TYPES(X)
#undef X
        PTX_TYPE_COUNT
} PtxType;

typedef struct PtxTypeInfo {
    const char *name;
    PtxTypeClass type_class;
    uint8_t bits;
    PtxType element;
} PtxTypeInfo;

extern const PtxTypeInfo ptx_types[PTX_TYPE_COUNT];

static inline unsigned ptx_bits(PtxType type)
{
    return ptx_types[type].bits;
}

static inline bool ptx_is_signed(PtxType type)
{
    return ptx_types[type].type_class == PTX_CLASS_SIGNED;
}

static inline bool ptx_is_float(PtxType type)
{
    return ptx_types[type].type_class == PTX_CLASS_FLOAT;
}

static inline bool ptx_is_packed(PtxType type)
{
    return ptx_types[type].element != type;
}

typedef enum __attribute__((packed)) PtxSpace {
    PTX_SPACE_GENERIC,
    PTX_SPACE_GLOBAL,
    PTX_SPACE_CONST,
    PTX_SPACE_SHARED,
    PTX_SPACE_LOCAL,
    PTX_SPACE_PARAM,
    PTX_SPACE_REG,
} PtxSpace;

extern const char *const ptx_space_names[];
